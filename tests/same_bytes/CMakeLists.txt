# Run by scripts/same-bytes. It reads no model files, so it cross-compiles without their libraries.
add_executable(same_bytes main.cpp scenes.cpp)
tessera_configure_target(same_bytes)
tessera_mark_cold(same_bytes)
target_link_libraries(same_bytes PRIVATE Tessera::tessera)
set_target_properties(same_bytes PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
