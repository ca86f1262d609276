# Compiles lane code once for each instruction set of the library, and joins the results into one object file that
# chooses among them at run time. Installed with the CMake package; docs/architecture.md explains how it works.

# tessera_add_shaders(<target> <source>...)
#
# Adds files that hold shaders to a target of the current folder, with that target's include paths and options.
# A function of theirs whose signature has no lane type, main() too, then runs in the best set that the CPU has.
function(tessera_add_shaders target)
    string(MD5 digest "${ARGN}")
    string(SUBSTRING ${digest} 0 6 digest)
    set(name ${target}_shaders_${digest})
    get_target_property(sets Tessera::tessera TESSERA_INSTRUCTION_SETS)
    foreach(set ${sets})
        add_library(${name}_${set} OBJECT EXCLUDE_FROM_ALL ${ARGN})
        target_include_directories(${name}_${set} PRIVATE $<TARGET_PROPERTY:${target},INCLUDE_DIRECTORIES>)
        target_compile_definitions(${name}_${set} PRIVATE $<TARGET_PROPERTY:${target},COMPILE_DEFINITIONS>)
        target_compile_options(${name}_${set} PRIVATE $<TARGET_PROPERTY:${target},COMPILE_OPTIONS>)
        target_link_libraries(${name}_${set} PRIVATE $<TARGET_PROPERTY:${target},LINK_LIBRARIES>)
        set_target_properties(${name}_${set} PROPERTIES POSITION_INDEPENDENT_CODE ON OPTIMIZE_DEPENDENCIES ON)
        tessera_compile_for(${name}_${set} ${set})
    endforeach()
    # As a property, this suits both forms of target_link_libraries.
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES Tessera::tessera Tessera::lanes)
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES
        $<LINK_ONLY:Tessera::tessera> $<LINK_ONLY:Tessera::lanes>)
    tessera_join_instruction_sets(${target} ${name} ${name})
endfunction()

# The compiler flags that choose a set: sse4, avx2, avx512 or neon.
function(tessera_flags_for set result)
    set(sse4 -march=x86-64-v2)
    set(avx2 -march=x86-64-v3)
    set(avx512 -march=x86-64-v4)
    # Highway 1.0 marks its functions +crypto, and GCC inlines them only into the same. Nothing uses those instructions.
    set(neon -march=armv8-a+crypto)
    set(${result} ${${set}} PARENT_SCOPE)
endfunction()

# Makes an object library one of those that tessera_join_instruction_sets takes.
function(tessera_compile_for objects set)
    tessera_flags_for(${set} flags)
    # The join edits machine code's symbols, which link-time optimisation would put off making.
    target_compile_options(${objects} PRIVATE ${flags} -fno-lto)
    set_target_properties(${objects} PROPERTIES INTERPROCEDURAL_OPTIMIZATION OFF)
    # GCC would copy a struct of lanes 16 bytes at a time, and reading it back 32 at a time then stalls.
    if(set STREQUAL "avx2" AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
        target_compile_options(${objects} PRIVATE -mmove-max=256 -mstore-max=256)
    endif()
    # One entry for each file is enough for editors and linters.
    get_target_property(sets Tessera::tessera TESSERA_INSTRUCTION_SETS)
    list(GET sets -1 best)
    if(NOT set STREQUAL best)
        set_target_properties(${objects} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    endif()
endfunction()

# Adds to `target` the object libraries <part>_<set>, for each part after `name` and each set.
function(tessera_join_instruction_sets target name)
    get_target_property(sets Tessera::tessera TESSERA_INSTRUCTION_SETS)
    set(libraries "")
    set(objects "")
    set(definitions "")
    foreach(set ${sets})
        list(TRANSFORM ARGN APPEND _${set} OUTPUT_VARIABLE own)
        list(APPEND libraries ${own})
        list(TRANSFORM own REPLACE ".+" "$<TARGET_OBJECTS:\\0>")
        list(APPEND objects ${own})
        list(JOIN own "$<SEMICOLON>" own)
        list(APPEND definitions "-DOBJECTS_${set}=${own}")
    endforeach()
    # Every 64-bit Arm processor has NEON, so there is nothing to choose.
    if(sets STREQUAL "neon")
        target_sources(${target} PRIVATE ${objects})
        return()
    endif()

    set(joined ${CMAKE_CURRENT_BINARY_DIR}/${name}/$<CONFIG>/joined.o)
    set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
    add_custom_command(OUTPUT ${joined}
        COMMAND ${CMAKE_COMMAND} -DOUTPUT=${joined} -DCOMPILER=${CMAKE_CXX_COMPILER} "-DSETS=${sets}" ${definitions}
                "-DINCLUDES=$<TARGET_PROPERTY:Tessera::tessera,INTERFACE_INCLUDE_DIRECTORIES>" -P ${here}/Join.cmake
        DEPENDS ${libraries} ${objects} ${here}/Join.cmake ${here}/entries.cpp.in ${here}/one_set.ld.in
        COMMENT "Joining the instruction sets of ${target}" VERBATIM)
    target_sources(${target} PRIVATE ${joined})
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
endfunction()
