# A user's project, which scripts/check-packaging builds outside the checkout.
cmake_minimum_required(VERSION 3.22)
project(Consumer LANGUAGES CXX)

if(TESSERA_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(Tessera GIT_REPOSITORY ${TESSERA_GIT_URL} GIT_TAG ${TESSERA_GIT_TAG})
    FetchContent_MakeAvailable(Tessera)
else()
    # As the manual of 0.1 shows it, which must go on working.
    find_package(Tessera 0.1 REQUIRED)
endif()

get_target_property(flags Tessera::tessera INTERFACE_COMPILE_OPTIONS)
get_target_property(macros Tessera::tessera INTERFACE_COMPILE_DEFINITIONS)
if(flags OR macros)
    message(FATAL_ERROR "Tessera::tessera must put no compiler flags on its users: ${flags} ${macros}")
endif()

add_executable(render_model render_model.cpp)
target_link_libraries(render_model PRIVATE Tessera::tessera)

add_executable(use_lanes use_lanes.cpp)
target_link_libraries(use_lanes PRIVATE Tessera::pipeline)

# Shaders for every instruction set, called from a file that has none.
add_executable(every_set every_set.cpp)
tessera_add_shaders(every_set every_set_shaders.cpp)

# Shaders for the least set alone, in a library that would otherwise choose the best.
add_executable(released_manual released_manual.cpp)
target_link_libraries(released_manual PRIVATE Tessera::pipeline)

# Two files that pass a lane value, compiled for different sets. This must not link.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    add_executable(mixed_sets EXCLUDE_FROM_ALL mixed_sets_caller.cpp every_set_shaders.cpp)
    target_link_libraries(mixed_sets PRIVATE Tessera::pipeline)
    set_source_files_properties(mixed_sets_caller.cpp PROPERTIES COMPILE_OPTIONS -march=x86-64-v4)
endif()
