find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
                OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
if(NOT nanobind_ROOT)
    message(FATAL_ERROR "The Python package needs nanobind, which ${Python_EXECUTABLE} cannot import")
endif()
find_package(nanobind CONFIG REQUIRED)
find_package(glm REQUIRED)
find_package(hwy REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)

add_subdirectory(${PROJECT_SOURCE_DIR}/src/mujoco mujoco_renderer)

# For bindings/members.hpp.
foreach(count RANGE 1 64)
    list(APPEND members m${count})
    list(JOIN members ", " names)
    string(APPEND cases "if constexpr (count == ${count}) { const auto& [${names}] = value; return std::tie(${names}); }\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/include/python/members_by_count.inc CONTENT "${cases}")

file(GLOB sources CONFIGURE_DEPENDS bindings/*.cpp)
nanobind_add_module(tessera_python STABLE_ABI NB_SUPPRESS_WARNINGS NOMINSIZE ${sources})
# nanobind's own sources are not ours to lint.
get_target_property(nanobind_library tessera_python LINK_LIBRARIES)
set_target_properties(${nanobind_library} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
tessera_configure_target(tessera_python)
tessera_mark_cold(tessera_python)
target_include_directories(tessera_python PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(tessera_python PRIVATE TESSERA_VERSION="${PROJECT_VERSION}")
target_link_libraries(tessera_python PRIVATE tessera_mujoco tessera TBB::tbb nlohmann_json::nlohmann_json)
# The library's symbols stay inside the module, so another copy of it in the process cannot replace them.
target_link_options(tessera_python PRIVATE LINKER:--exclude-libs,ALL)

# The build folder holds the whole package, so PYTHONPATH=build/python runs it with no install.
set(package ${CMAKE_CURRENT_BINARY_DIR}/tessera)
set_target_properties(tessera_python PROPERTIES
    OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} UNITY_BUILD_BATCH_SIZE 10 INSTALL_RPATH_USE_LINK_PATH ON)
file(MAKE_DIRECTORY ${package})
file(GLOB python_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/tessera tessera/*.py tessera/py.typed)
foreach(name ${python_files})
    file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR}/tessera/${name} ${package}/${name} SYMBOLIC)
endforeach()

# The stub is written from the module itself, so it has every key that scene files have.
add_custom_command(TARGET tessera_python POST_BUILD
    COMMAND ${Python_EXECUTABLE} -B -m nanobind.stubgen --quiet --include-private -i ${CMAKE_CURRENT_BINARY_DIR}
            -m tessera._core -o ${package}/_core.pyi)

if(SKBUILD)
    install(TARGETS tessera_python LIBRARY DESTINATION tessera COMPONENT python)
    install(FILES ${package}/_core.pyi DESTINATION tessera COMPONENT python)
endif()

# The library looks for its helper program beside the module.
if(TARGET tessera_importer)
    add_custom_command(TARGET tessera_python POST_BUILD
        COMMAND ${CMAKE_COMMAND} -E create_symlink $<TARGET_FILE:tessera_importer> ${package}/tessera-import)
    if(SKBUILD)
        set_target_properties(tessera_importer PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
        install(TARGETS tessera_importer DESTINATION tessera COMPONENT python)
    endif()
endif()
