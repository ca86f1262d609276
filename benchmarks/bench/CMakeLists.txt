add_library(tessera_bench_lanes OBJECT lanes/own_shader.cpp)
tessera_configure_target(tessera_bench_lanes)
target_link_libraries(tessera_bench_lanes PRIVATE Tessera::pipeline)

# The scenes, which the other benchmarks draw too.
file(GLOB suite_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER suite_sources EXCLUDE REGEX "/(main|measure)\\.cpp$")
add_library(tessera_bench_suite STATIC ${suite_sources} $<TARGET_OBJECTS:tessera_bench_lanes>)
tessera_configure_target(tessera_bench_suite)
tessera_mark_cold(tessera_bench_suite)
target_include_directories(tessera_bench_suite INTERFACE ..)
target_link_libraries(tessera_bench_suite PUBLIC Tessera::tessera)

tessera_add_program(tessera_bench tessera-bench main.cpp measure.cpp)
target_link_libraries(tessera_bench PRIVATE tessera_bench_suite)
