find_package(nlohmann_json REQUIRED)

# These layers join the renderer to the files, which do not know each other.
tessera_add_part(headless COLD FOLDERS . ../regression)
tessera_add_part(data_sets COLD FOLDERS data_sets)
target_link_libraries(tessera_data_sets PRIVATE nlohmann_json::nlohmann_json)
