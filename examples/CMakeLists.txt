# A project of its own, built against an installed Tessera:
#
#     cmake -S examples -B build/examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build/examples
cmake_minimum_required(VERSION 3.22)
project(TesseraExamples LANGUAGES CXX)

# Shaders are compiled into your program, and are only fast when it is optimised.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

find_package(Tessera REQUIRED)

add_executable(picture picture.cpp)
target_link_libraries(picture PRIVATE Tessera::tessera)

# Code with its own shaders links Tessera::pipeline, which adds the instruction set's compiler flags.
add_executable(custom_shader custom_shader.cpp)
target_link_libraries(custom_shader PRIVATE Tessera::pipeline)

add_executable(two_passes two_passes.cpp)
target_link_libraries(two_passes PRIVATE Tessera::pipeline)
