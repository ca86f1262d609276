cmake_minimum_required(VERSION 3.22)
project(Tessera VERSION 0.1.0 DESCRIPTION "A fast, deterministic CPU rasterizer" LANGUAGES C CXX)

option(TESSERA_BUILD_APPS "Build the command line, the viewer and the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(TESSERA_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TESSERA_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(scripts/cmake/InstructionSet.cmake)
include(scripts/cmake/Targets.cmake)

add_subdirectory(src)
if(TESSERA_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
