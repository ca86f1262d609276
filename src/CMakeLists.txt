find_package(glm REQUIRED)
find_package(hwy REQUIRED)
find_package(TBB REQUIRED)

# shaders_cpp/ is included as <tessera/shaders/...>, in the build tree as after an install.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/tessera)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/shaders_cpp ${PROJECT_BINARY_DIR}/include/tessera/shaders SYMBOLIC)
set(TESSERA_INCLUDE_DIRS ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include)

add_library(tessera error.cpp)
add_library(Tessera::tessera ALIAS tessera)
tessera_configure_target(tessera)
target_include_directories(tessera PUBLIC "$<BUILD_INTERFACE:${TESSERA_INCLUDE_DIRS}>")
target_link_libraries(tessera PUBLIC glm::glm PRIVATE TBB::tbb)

# For code that writes shaders: the same library, with the flags that lane types need.
add_library(tessera_for_shaders INTERFACE)
add_library(Tessera::pipeline ALIAS tessera_for_shaders)
set_target_properties(tessera_for_shaders PROPERTIES EXPORT_NAME pipeline)
target_link_libraries(tessera_for_shaders INTERFACE tessera hwy::hwy)
target_compile_definitions(tessera_for_shaders INTERFACE ${TESSERA_ISA_MACRO})
target_compile_options(tessera_for_shaders INTERFACE ${TESSERA_ISA_FLAGS} -ffp-contract=off -Wno-psabi)

# A layer's vector code lives in its lanes/ folder, unless the whole layer is vector code.
tessera_add_part(data FOLDERS simd image geometry scene)
tessera_add_part(data_lanes LANES FOLDERS simd/lanes image/lanes scene/lanes)
tessera_add_part(pipeline LANES FOLDERS pipeline)
tessera_add_part(shaders LANES FOLDERS ../shaders_cpp ../shaders_cpp/models)
tessera_add_part(render LANES FOLDERS render)

if(TESSERA_BUILD_IO)
    add_subdirectory(io)
    add_subdirectory(batch)
endif()
