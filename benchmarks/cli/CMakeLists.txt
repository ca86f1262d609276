tessera_add_program(tessera_cli_bench tessera-cli-bench main.cpp glb_file.cpp scene_files.cpp)
target_link_libraries(tessera_cli_bench PRIVATE tessera_bench_suite)
target_compile_definitions(tessera_cli_bench PRIVATE TESSERA_PROGRAM="$<TARGET_FILE:tessera_cli>")
add_dependencies(tessera_cli_bench tessera_cli)
