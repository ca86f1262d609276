find_package(PkgConfig REQUIRED)
find_package(FastFloat REQUIRED)
find_package(Iconv REQUIRED)
pkg_check_modules(IMAGE_CODECS REQUIRED IMPORTED_TARGET GLOBAL libturbojpeg libwebp zlib)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
find_path(TINYOBJLOADER_INCLUDE_DIR tiny_obj_loader.h REQUIRED)

tessera_add_part(io FOLDERS . polygons obj stl ply LINK PkgConfig::IMAGE_CODECS Iconv::Iconv)
target_link_libraries(tessera_io PRIVATE FastFloat::fast_float)
target_include_directories(tessera_io SYSTEM PRIVATE ${STB_INCLUDE_DIR} ${TINYOBJLOADER_INCLUDE_DIR})

# These bring their own libraries.
include(gltf/part.cmake OPTIONAL)
include(scene/part.cmake OPTIONAL)
include(data/part.cmake)
