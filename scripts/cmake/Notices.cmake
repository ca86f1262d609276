# Installs the copyright notice of each library that scripts/build names. Many are wholly headers or static, and the
# rest have inline code, so all are counted as compiled in. The notices are those of the Debian packages.
file(READ ${PROJECT_SOURCE_DIR}/scripts/build build_script)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scripts/build)
string(REGEX MATCHALL "[a-z0-9.+-]+-dev" library_packages "${build_script}")

foreach(package ${library_packages})
    # A package's folder may be a link to another's.
    file(REAL_PATH /usr/share/doc/${package}/copyright notice)
    install(FILES ${notice} DESTINATION ${CMAKE_INSTALL_DATAROOTDIR}/doc/tessera/third-party
            RENAME ${package}.copyright OPTIONAL)
endforeach()
