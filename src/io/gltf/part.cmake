find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TinyGLTF REQUIRED)

tessera_add_part(io_gltf FOLDERS gltf LINK TinyGLTF::TinyGLTF draco::draco meshoptimizer::meshoptimizer)
target_link_libraries(tessera_io_gltf PRIVATE nlohmann_json::nlohmann_json)
