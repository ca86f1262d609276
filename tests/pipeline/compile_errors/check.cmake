execute_process(COMMAND ${CMAKE_COMMAND} --build ${BUILD_FOLDER} --target shader_mistakes
    OUTPUT_VARIABLE output ERROR_VARIABLE output)
foreach(advice "Use select" "declare the varying as Dual<Vec2>" "A fragment function is" "Varyings hold lane values")
    if(NOT output MATCHES "error[^\n]*${advice}")
        message(FATAL_ERROR "No compile error says '${advice}':\n${output}")
    endif()
endforeach()
