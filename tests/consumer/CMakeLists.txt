# A user's project, which scripts/check-packaging builds outside the checkout.
cmake_minimum_required(VERSION 3.22)
project(Consumer LANGUAGES CXX)

if(TESSERA_GIT_URL)
    include(FetchContent)
    FetchContent_Declare(Tessera GIT_REPOSITORY ${TESSERA_GIT_URL} GIT_TAG ${TESSERA_GIT_TAG})
    FetchContent_MakeAvailable(Tessera)
else()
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
