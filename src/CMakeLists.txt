find_package(glm REQUIRED)
find_package(hwy REQUIRED)
find_package(TBB REQUIRED)

# shaders_cpp/ is included as <tessera/shaders/...>, in the build tree as after an install.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/tessera)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/shaders_cpp ${PROJECT_BINARY_DIR}/include/tessera/shaders SYMBOLIC)
set(TESSERA_INCLUDE_DIRS ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include)

add_library(tessera cpu_quota.cpp error.cpp fields.cpp)
add_library(Tessera::tessera ALIAS tessera)
tessera_configure_target(tessera)
if(BUILD_SHARED_LIBS)
    target_link_options(tessera PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/packaging/exports.map)
endif()
target_include_directories(tessera PUBLIC "$<BUILD_INTERFACE:${TESSERA_INCLUDE_DIRS}>")
target_link_libraries(tessera PUBLIC glm::glm PRIVATE TBB::tbb)

set_target_properties(tessera PROPERTIES
    TESSERA_INSTRUCTION_SETS "${TESSERA_INSTRUCTION_SETS}" EXPORT_PROPERTIES TESSERA_INSTRUCTION_SETS)

# What lane code needs under every instruction set. Without HWY_DISABLE_PCLMUL_AES, Highway silently falls back to SSSE3.
set(TESSERA_LANE_FLAGS -DTESSERA_LANES -DHWY_DISABLE_PCLMUL_AES -DHWY_COMPILE_ONLY_STATIC -ffp-contract=off -Wno-psabi)
add_library(tessera_lanes INTERFACE)
add_library(Tessera::lanes ALIAS tessera_lanes)
set_target_properties(tessera_lanes PROPERTIES EXPORT_NAME lanes)
target_link_libraries(tessera_lanes INTERFACE hwy::hwy)
target_compile_options(tessera_lanes INTERFACE ${TESSERA_LANE_FLAGS})
target_link_libraries(tessera PRIVATE hwy::hwy)

# For shaders that are compiled once, for the least of the library's sets.
list(GET TESSERA_INSTRUCTION_SETS 0 least_set)
tessera_flags_for(${least_set} least_flags)
add_library(tessera_for_shaders INTERFACE)
add_library(Tessera::pipeline ALIAS tessera_for_shaders)
set_target_properties(tessera_for_shaders PROPERTIES EXPORT_NAME pipeline)
target_link_libraries(tessera_for_shaders INTERFACE tessera tessera_lanes)
target_compile_options(tessera_for_shaders INTERFACE ${least_flags})

# A layer's vector code lives in its lanes/ folder, unless nearly all of it is. Then the rest is in plain/.
tessera_add_part(data FOLDERS simd image geometry pipeline/plain ../shaders_cpp/plain scene)
tessera_add_part(render_facade COLD FOLDERS render/facade)
tessera_add_part(lens FOLDERS render/lens render/annotations)
tessera_add_part(data_lanes LANES FOLDERS simd/lanes image/lanes scene/lanes)
tessera_add_part(pipeline LANES FOLDERS pipeline)
tessera_add_part(shaders LANES FOLDERS ../shaders_cpp ../shaders_cpp/detail ../shaders_cpp/detail/pbr
    ../shaders_cpp/models)
# It names models that other files define, which would clash with their definitions in one unity batch.
set_source_files_properties(../shaders_cpp/built_in_models.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
if(TESSERA_BUILD_FUZZERS)
    # Readers name shading models but never run them, and instrumenting them takes many minutes.
    list(GET TESSERA_INSTRUCTION_SETS 0 fuzzed_set)
    target_compile_options(tessera_shaders_${fuzzed_set} PRIVATE -fno-sanitize=all)
endif()
tessera_add_part(photo LANES FOLDERS photo)
tessera_add_part(render LANES FOLDERS render)
tessera_add_part(glass LANES FOLDERS render/glass)
tessera_add_part(lens_lanes LANES FOLDERS render/lens/lanes)
tessera_join_instruction_sets(tessera lanes
    tessera_data_lanes tessera_pipeline tessera_shaders tessera_photo
    tessera_render tessera_glass tessera_lens_lanes)

if(TESSERA_BUILD_IO)
    add_subdirectory(io)
    add_subdirectory(batch)
endif()
