# One failing compile must give each mistake its own advice. Compilers differ in the order they report them.
# The file is not named .cpp, so that scripts/lint leaves it alone.
add_library(shader_mistakes OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/compile_errors/mistakes.cxx)
target_link_libraries(shader_mistakes PRIVATE Tessera::pipeline)
set_target_properties(shader_mistakes PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF OPTIMIZE_DEPENDENCIES ON)
add_test(NAME compile_errors COMMAND ${CMAKE_COMMAND} -DBUILD_FOLDER=${PROJECT_BINARY_DIR}
    -P ${CMAKE_CURRENT_LIST_DIR}/compile_errors/check.cmake)
