find_package(tinyexr REQUIRED)
tessera_add_part(data_files FOLDERS data LINK tinyexr::tinyexr)
