find_package(Catch2 REQUIRED)
find_package(TBB REQUIRED)

add_library(test_main STATIC support/main.cpp)
tessera_configure_target(test_main)
tessera_mark_cold(test_main)
target_include_directories(test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_main PUBLIC
    TESSERA_CATCH_VERSION=${Catch2_VERSION_MAJOR} TESSERA_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_main PUBLIC Catch2::Catch2 TBB::tbb)

# The suites' own shaders are compiled once, for the best set that this machine can run.
include(CheckCXXSourceRuns)
list(GET TESSERA_INSTRUCTION_SETS 0 tested_set)
if("avx512" IN_LIST TESSERA_INSTRUCTION_SETS AND NOT CMAKE_CROSSCOMPILING)
    check_cxx_source_runs("int main() { return !__builtin_cpu_supports(\"avx512vl\"); }" TESSERA_HOST_HAS_AVX512)
    if(TESSERA_HOST_HAS_AVX512)
        set(tested_set avx512)
    endif()
endif()
tessera_flags_for(${tested_set} tested_flags)

# Each folder of *_test.cpp files is one program, <folder>_tests, and one CTest test.
file(GLOB test_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM test_files REPLACE "/.*" "" OUTPUT_VARIABLE suites)
list(REMOVE_DUPLICATES suites)
foreach(suite ${suites})
    file(GLOB sources CONFIGURE_DEPENDS ${suite}/*.cpp)
    add_executable(${suite}_tests ${sources})
    tessera_configure_target(${suite}_tests)
    target_link_libraries(${suite}_tests PRIVATE test_main Tessera::tessera Tessera::lanes)
    target_compile_options(${suite}_tests PRIVATE ${tested_flags})
    tessera_mark_cold(${suite}_tests)
    set_target_properties(${suite}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
    add_test(NAME ${suite} COMMAND ${suite}_tests)
    include(${suite}/suite.cmake OPTIONAL)
endforeach()

# Other builds compile these. Naming them here puts them in the compilation database, for clangd and scripts/lint.
file(GLOB_RECURSE outside_sources CONFIGURE_DEPENDS ../examples/*.cpp consumer/*.cpp fuzz/*.cpp)
list(FILTER outside_sources EXCLUDE REGEX /CMakeFiles/)
add_library(outside_sources OBJECT EXCLUDE_FROM_ALL ${outside_sources})
tessera_configure_target(outside_sources)
set_target_properties(outside_sources PROPERTIES UNITY_BUILD OFF)
target_compile_definitions(outside_sources PRIVATE TESSERA_FUZZ_TARGET="obj")
target_include_directories(outside_sources PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(outside_sources PRIVATE test_main Tessera::pipeline)

add_test(NAME tutorial_listings COMMAND ${CMAKE_COMMAND} -DPAGE=docs/tutorial.md -DSOURCE=examples/tutorial.cpp
    -P tests/docs/listings.cmake WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})

if(TESSERA_BUILD_APPS)
    add_subdirectory(cli)
    add_subdirectory(golden)
endif()
