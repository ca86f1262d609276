find_package(assimp QUIET)

tessera_add_program(tessera_load_bench tessera-load-bench main.cpp sample_files.cpp)
if(assimp_FOUND)
    target_link_libraries(tessera_load_bench PRIVATE assimp::assimp)
    target_compile_definitions(tessera_load_bench PRIVATE TESSERA_HAS_ASSIMP)
endif()
