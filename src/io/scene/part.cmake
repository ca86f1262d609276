find_package(nlohmann_json REQUIRED)
tessera_add_part(scene_files COLD FOLDERS scene)
target_link_libraries(tessera_scene_files PRIVATE nlohmann_json::nlohmann_json)
