find_package(PkgConfig REQUIRED)
find_package(FastFloat REQUIRED)
find_package(Iconv REQUIRED)
pkg_check_modules(IMAGE_CODECS REQUIRED IMPORTED_TARGET GLOBAL libturbojpeg libwebp zlib)
find_path(STB_INCLUDE_DIR stb_image.h PATH_SUFFIXES stb REQUIRED)
find_path(TINYOBJLOADER_INCLUDE_DIR tiny_obj_loader.h REQUIRED)

tessera_add_part(io FOLDERS . polygons obj stl ply LINK PkgConfig::IMAGE_CODECS Iconv::Iconv)
target_link_libraries(tessera_io PRIVATE FastFloat::fast_float)
target_include_directories(tessera_io SYSTEM PRIVATE ${STB_INCLUDE_DIR} ${TINYOBJLOADER_INCLUDE_DIR})

find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_path(TINYGLTF_INCLUDE_DIR tiny_gltf.h REQUIRED)

tessera_add_part(io_gltf FOLDERS gltf LINK draco::draco meshoptimizer::meshoptimizer)
target_link_libraries(tessera_io_gltf PRIVATE nlohmann_json::nlohmann_json)
target_include_directories(tessera_io_gltf SYSTEM PRIVATE ${TINYGLTF_INCLUDE_DIR})
# Most of this part is JSON handling, which -O3 makes slower to compile and no faster.
target_compile_options(tessera_io_gltf PRIVATE $<$<CONFIG:Release>:-O2>)
# tinygltf is compiled here, in a namespace of its own. Debian's libdraco exports a copy with other struct
# layouts, as do many host programs, and whichever the linker met first would crash the others.
target_compile_definitions(tessera_io_gltf PRIVATE tinygltf=tessera_tinygltf
    TINYGLTF_NO_FS TINYGLTF_NO_STB_IMAGE TINYGLTF_NO_STB_IMAGE_WRITE TINYGLTF_NO_INCLUDE_JSON)

tessera_add_part(scene_files COLD FOLDERS scene)
target_link_libraries(tessera_scene_files PRIVATE nlohmann_json::nlohmann_json)

find_package(tinyexr REQUIRED)
tessera_add_part(data_files FOLDERS data LINK tinyexr::tinyexr)
