if(NOT CMAKE_CXX_COMPILER_ID MATCHES Clang)
    message(FATAL_ERROR "TESSERA_BUILD_FUZZERS needs Clang: configure with CC=clang CXX=clang++")
endif()
find_package(TBB REQUIRED)

# The library without its renderer, which the fuzzers never call and which takes many minutes to instrument.
add_library(fuzzed_readers STATIC ${PROJECT_SOURCE_DIR}/src/cpu_quota.cpp ${PROJECT_SOURCE_DIR}/src/error.cpp
    ${PROJECT_SOURCE_DIR}/src/fields.cpp)
tessera_configure_target(fuzzed_readers)
target_include_directories(fuzzed_readers PUBLIC $<TARGET_PROPERTY:tessera,INCLUDE_DIRECTORIES>)
list(GET TESSERA_INSTRUCTION_SETS 0 set)
target_link_libraries(fuzzed_readers PRIVATE tessera_data tessera_data_lanes_${set} tessera_pipeline_${set} tessera_shaders_${set}
    tessera_io tessera_io_codecs tessera_io_formats tessera_io_gltf tessera_scene_files tessera_camera_files)

# One program for each folder of seeds.
add_custom_target(fuzzers)
foreach(target obj mtl stl ply gltf scene image ktx2 dds tiff off 3mf zip gz imported cameras colmap frames)
    add_executable(fuzz_${target} fuzz_target.cpp)
    tessera_configure_target(fuzz_${target})
    target_compile_definitions(fuzz_${target} PRIVATE TESSERA_FUZZ_TARGET="${target}")
    target_include_directories(fuzz_${target} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(fuzz_${target} PRIVATE fuzzed_readers TBB::tbb z)
    target_link_options(fuzz_${target} PRIVATE -fsanitize=fuzzer)
    add_dependencies(fuzzers fuzz_${target})
endforeach()
