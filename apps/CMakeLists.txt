find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TBB REQUIRED)

add_custom_target(tessera_programs)

# A program: options in, library calls out. It has no instruction-set flags, so it can report a CPU that lacks them.
function(tessera_add_program target name)
    add_executable(${target} ${ARGN})
    tessera_configure_target(${target})
    tessera_mark_cold(${target})
    add_dependencies(tessera_programs ${target})
    set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name})
    target_link_libraries(${target} PRIVATE tessera_program)
endfunction()

add_library(tessera_program STATIC common/program.cpp common/scene_options.cpp common/standard_input.cpp common/threads.cpp)
tessera_configure_target(tessera_program)
tessera_mark_cold(tessera_program)
target_include_directories(tessera_program PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>)
target_compile_definitions(tessera_program PUBLIC $<BUILD_INTERFACE:TESSERA_VERSION="${PROJECT_VERSION}">)
target_link_libraries(tessera_program PUBLIC Tessera::tessera TBB::tbb
    $<BUILD_INTERFACE:CLI11::CLI11> $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
tessera_add_program(tessera_cli tessera ${cli_sources})

add_subdirectory(view)
