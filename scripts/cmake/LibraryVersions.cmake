# Stops with a plain message if a library is too old, which would otherwise show as pages of compiler errors.
# A version given to find_package will not do, since several of these then refuse every newer major version too.
function(tessera_require_version package minimum)
    find_package(${package} QUIET)
    if(${package}_VERSION AND ${package}_VERSION VERSION_LESS minimum)
        message(FATAL_ERROR "Tessera needs ${package} ${minimum} or newer, and found ${${package}_VERSION} in ${${package}_DIR}")
    endif()
endfunction()

# A Highway too old to have a CMake package would be reported as missing.
function(tessera_require_highway minimum)
    find_package(hwy QUIET)
    find_package(PkgConfig QUIET)
    if(NOT hwy_FOUND AND PKG_CONFIG_FOUND)
        pkg_check_modules(OLD_HIGHWAY QUIET libhwy<${minimum})
        if(OLD_HIGHWAY_FOUND)
            message(FATAL_ERROR "Tessera needs Highway ${minimum} or newer, and found ${OLD_HIGHWAY_VERSION}")
        endif()
    endif()
    tessera_require_version(hwy ${minimum})
endfunction()

tessera_require_highway(1.0.2)  # 0.17 added MulFixedPoint15 and StoreInterleaved2, and 1.0.2 mended builds as C++20.
tessera_require_version(TBB 2021.1)  # The first oneTBB.
# Without a reason, the minimum is the oldest version that Tessera has been built with.
tessera_require_version(glm 0.9.9.8)
if(TESSERA_BUILD_IO)
    tessera_require_version(draco 1.5.5)
    tessera_require_version(FastFloat 3.9)
    tessera_require_version(meshoptimizer 0.18)
    tessera_require_version(nlohmann_json 3.11)
endif()
if(TESSERA_BUILD_APPS)
    tessera_require_version(CLI11 2.1)
endif()
