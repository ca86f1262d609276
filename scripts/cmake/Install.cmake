# What `cmake --install` copies, and the files through which CMake and pkg-config find it.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(packaging ${PROJECT_SOURCE_DIR}/packaging)
set(generated ${PROJECT_BINARY_DIR}/packaging)
set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/Tessera)

# Before 1.0, each minor version may break the one before.
set_target_properties(tessera PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
write_basic_package_version_file(${generated}/TesseraConfigVersion.cmake COMPATIBILITY SameMinorVersion)

install(TARGETS tessera tessera_for_shaders EXPORT TesseraTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/tessera TYPE INCLUDE)
install(DIRECTORY shaders_cpp/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/tessera/shaders FILES_MATCHING PATTERN *.hpp)

get_target_property(TESSERA_LIBRARY_TYPE tessera TYPE)
configure_file(${packaging}/TesseraConfig.cmake.in ${generated}/TesseraConfig.cmake @ONLY)
install(EXPORT TesseraTargets NAMESPACE Tessera:: DESTINATION ${cmake_folder})
install(FILES ${generated}/TesseraConfig.cmake ${generated}/TesseraConfigVersion.cmake DESTINATION ${cmake_folder})

# The .pc files find the prefix from their own place, so it may be chosen at install time.
file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(TESSERA_LIBRARY_TYPE STREQUAL "STATIC_LIBRARY")
    set(pc_dependencies "-ltbb -lhwy")
    if(TESSERA_BUILD_IO)
        string(APPEND pc_dependencies " -ldraco -lmeshoptimizer -ltinyexr -lturbojpeg -lwebp -lz")
    endif()
endif()
get_target_property(pc_shader_flags tessera_for_shaders INTERFACE_COMPILE_OPTIONS)
list(JOIN pc_shader_flags " " pc_shader_flags)
foreach(name tessera tessera-pipeline)
    configure_file(${packaging}/${name}.pc.in ${generated}/${name}.pc @ONLY)
    install(FILES ${generated}/${name}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

if(TESSERA_BUILD_APPS)
    set(programs tessera_cli tessera_bench)
    if(TARGET tessera_view)
        list(APPEND programs tessera_view)
        install(FILES ${packaging}/tessera-view.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
    endif()
    if(BUILD_SHARED_LIBS)
        file(RELATIVE_PATH library_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
        set_property(TARGET ${programs} APPEND PROPERTY INSTALL_RPATH $ORIGIN/${library_folder})
    endif()
    install(TARGETS ${programs})
    install(FILES ${packaging}/tessera.thumbnailer DESTINATION ${CMAKE_INSTALL_DATADIR}/thumbnailers)

    configure_file(${packaging}/tessera.1.in ${generated}/tessera.1 @ONLY)
    file(ARCHIVE_CREATE OUTPUT ${generated}/tessera.1.gz PATHS ${generated}/tessera.1 FORMAT raw COMPRESSION GZip)
    foreach(program ${programs})
        get_target_property(name ${program} OUTPUT_NAME)
        install(FILES ${generated}/tessera.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 RENAME ${name}.1.gz)
    endforeach()
endif()

set(doc_folder ${CMAKE_INSTALL_DATAROOTDIR}/doc/tessera)
install(FILES README.md CHANGELOG.md DESTINATION ${doc_folder})
install(FILES LICENSE DESTINATION ${doc_folder} RENAME copyright)
install(DIRECTORY docs DESTINATION ${doc_folder})
