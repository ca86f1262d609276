find_package(PkgConfig REQUIRED)
find_package(FastFloat REQUIRED)
pkg_check_modules(IMAGE_CODECS REQUIRED IMPORTED_TARGET GLOBAL stb libwebp libdeflate)
pkg_check_modules(TINYOBJ REQUIRED IMPORTED_TARGET GLOBAL tinyobjloader_double)

tessera_add_part(io FOLDERS . obj stl ply LINK PkgConfig::IMAGE_CODECS PkgConfig::TINYOBJ)
target_link_libraries(tessera_io PRIVATE FastFloat::fast_float)

# These bring their own libraries.
include(gltf/part.cmake OPTIONAL)
include(scene/part.cmake OPTIONAL)
