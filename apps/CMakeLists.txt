find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)

# A program: options in, library calls out. It has no instruction-set flags, so it can report a CPU that lacks them.
function(tessera_add_program target name)
    add_executable(${target} ${ARGN})
    tessera_configure_target(${target})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name})
    target_link_libraries(${target} PRIVATE tessera_program)
endfunction()

add_library(tessera_program STATIC common/program.cpp common/scene_options.cpp)
tessera_configure_target(tessera_program)
target_include_directories(tessera_program PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(tessera_program PUBLIC TESSERA_VERSION="${PROJECT_VERSION}")
target_link_libraries(tessera_program PUBLIC Tessera::tessera CLI11::CLI11 nlohmann_json::nlohmann_json TBB::tbb)
# Programs spend their time in the library, so they are compiled for a quick build instead.
target_compile_options(tessera_program INTERFACE $<$<NOT:$<CONFIG:Debug>>:-O1>)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
tessera_add_program(tessera_cli tessera ${cli_sources})
