execute_process(COMMAND ${CMAKE_COMMAND} --build ${BUILD_FOLDER} --target shader_mistakes
    OUTPUT_VARIABLE output ERROR_VARIABLE output)
foreach(advice "Use select" "declare the varying as Dual<Vec2>" "A fragment function is" "Varyings hold lane values"
    "Comparing vectors gives" "These vectors differ in size" "two vectors of the same size" "two vectors of size 3"
    "These sizes do not multiply" "This works element by element" "no lane vectors of integers" "use mod"
    "cannot become a plain number" "cannot take the value of a lane vector" "which a Float cannot hold"
    "This swizzle names a component" "cannot be assigned to" "There is no dFdx" "only a Dual has derivatives")
    if(NOT output MATCHES "error[^\n]*${advice}")
        message(FATAL_ERROR "No compile error says '${advice}':\n${output}")
    endif()
endforeach()
