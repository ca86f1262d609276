find_package(PkgConfig REQUIRED)
find_package(FastFloat REQUIRED)
find_package(Iconv REQUIRED)
pkg_check_modules(IMAGE_CODECS REQUIRED IMPORTED_TARGET GLOBAL
    libisal libjpeg libtiff-4>=4.5 libwebp libwebpmux libzstd OpenEXR>=3.1 zlib)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)

tessera_add_part(io FOLDERS . data polygons obj stl ply LINK PkgConfig::IMAGE_CODECS Iconv::Iconv)
target_link_libraries(tessera_io PRIVATE FastFloat::fast_float)

tessera_add_part(io_codecs FOLDERS codecs codecs/gpu LINK PkgConfig::IMAGE_CODECS)
target_include_directories(tessera_io_codecs SYSTEM PRIVATE ${STB_INCLUDE_DIR})

find_package(GIF 5.1 REQUIRED)
tessera_add_part(io_encoders FOLDERS encoders LINK PkgConfig::IMAGE_CODECS GIF::GIF)

find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)

tessera_add_part(io_gltf FOLDERS gltf LINK draco::draco meshoptimizer::meshoptimizer)
target_link_libraries(tessera_io_gltf PRIVATE nlohmann_json::nlohmann_json)
# Most of this part is JSON handling, which -O3 makes slower to compile and no faster.
target_compile_options(tessera_io_gltf PRIVATE $<$<CONFIG:Release>:-O2>)

pkg_check_modules(XML_LIBRARY REQUIRED IMPORTED_TARGET GLOBAL expat)
tessera_add_part(io_formats FOLDERS archives imported off three_mf
    LINK PkgConfig::XML_LIBRARY PkgConfig::IMAGE_CODECS ${CMAKE_DL_LIBS})
target_link_libraries(tessera_io_formats PRIVATE FastFloat::fast_float)
target_compile_options(tessera_io_formats PRIVATE $<$<CONFIG:Release>:-O2>)

include(GNUInstallDirs)
set(TESSERA_IMPORTER_FOLDER ${CMAKE_INSTALL_LIBDIR}/tessera CACHE INTERNAL "Where tessera-import is installed")
file(RELATIVE_PATH importer_from_programs ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/tessera)
target_compile_definitions(tessera_io_formats PRIVATE TESSERA_IMPORTER_FROM_PROGRAMS="${importer_from_programs}")
if(TESSERA_USE_ASSIMP)
    pkg_check_modules(ASSIMP IMPORTED_TARGET assimp>=5.2)
    if(ASSIMP_FOUND)
        add_subdirectory(assimp)
    else()
        message(STATUS "Without assimp, FBX, COLLADA and 3DS models will be refused")
    endif()
endif()

tessera_add_part(scene_files COLD FOLDERS scene)
target_link_libraries(tessera_scene_files PRIVATE nlohmann_json::nlohmann_json)
tessera_add_part(camera_files COLD FOLDERS cameras frames)
target_link_libraries(tessera_camera_files PRIVATE nlohmann_json::nlohmann_json)
