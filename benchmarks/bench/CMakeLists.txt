file(GLOB bench_sources CONFIGURE_DEPENDS *.cpp)
tessera_add_program(tessera_bench tessera-bench ${bench_sources})
