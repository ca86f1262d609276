file(GLOB lane_sources CONFIGURE_DEPENDS lanes/*.cpp)
add_library(tessera_bench_lanes STATIC)
tessera_add_shaders(tessera_bench_lanes ${lane_sources})
tessera_configure_target(tessera_bench_lanes)

# The scenes, which the other benchmarks draw too.
file(GLOB suite_sources CONFIGURE_DEPENDS *.cpp)
list(FILTER suite_sources EXCLUDE REGEX "/(main|measure)\\.cpp$")
add_library(tessera_bench_suite STATIC ${suite_sources})
tessera_configure_target(tessera_bench_suite)
tessera_mark_cold(tessera_bench_suite)
target_include_directories(tessera_bench_suite INTERFACE ..)
target_link_libraries(tessera_bench_suite PUBLIC Tessera::tessera PRIVATE tessera_bench_lanes)

tessera_add_program(tessera_bench tessera-bench main.cpp measure.cpp)
target_link_libraries(tessera_bench PRIVATE tessera_bench_suite)
