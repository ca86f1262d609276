# A project of its own, built against an installed Tessera:
#
#     cmake -S examples -B build/examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build/examples
cmake_minimum_required(VERSION 3.22)
project(TesseraExamples LANGUAGES CXX)

# Shaders are compiled into your program, and are only fast when it is optimised.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

find_package(Tessera REQUIRED OPTIONAL_COMPONENTS viewer)

add_executable(picture picture.cpp)
target_link_libraries(picture PRIVATE Tessera::tessera)

# Files that hold shaders are compiled for each instruction set, and the best one is chosen at run time.
foreach(example custom_shader oren_nayar tutorial two_passes)
    add_executable(${example})
    tessera_add_shaders(${example} ${example}.cpp)
endforeach()

foreach(technique deferred impostors mirror parallax shadow_volumes)
    add_executable(${technique})
    tessera_add_shaders(${technique} techniques/${technique}.cpp)
endforeach()

if(TARGET Tessera::viewer)
    add_executable(own_viewer)
    tessera_add_shaders(own_viewer own_viewer.cpp)
    target_link_libraries(own_viewer PRIVATE Tessera::viewer)
endif()
