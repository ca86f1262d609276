# Run by tessera_join_instruction_sets, with GNU binutils. It links OBJECTS_<set>, for each of the SETS, into OUTPUT.
#
# A symbol whose mangled name holds its set's namespace cannot be confused with another, and is left alone. Of the rest:
# - Copies of inline functions and templates, such as std::vector's, become local. Otherwise the linker might keep an
#   AVX-512 copy for the whole program.
# - Functions that every set defines become NAME.<set>, and entries.cpp.in defines NAME as a jump to one of those.
cmake_minimum_required(VERSION 3.22)
cmake_path(GET OUTPUT PARENT_PATH folder)
file(MAKE_DIRECTORY ${folder})

function(run)
    execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${folder} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

function(write_lines file)
    list(JOIN ARGN "\n" text)
    file(WRITE ${folder}/${file} "${text}\n")
endfunction()

# The names on those of the `symbols`, lines of `objdump -t`, that match the pattern.
function(names_matching result pattern)
    list(FILTER symbols INCLUDE REGEX "^[0-9a-f]+ ${pattern}")
    list(TRANSFORM symbols REPLACE "^.* " "")
    set(${result} "${symbols}" PARENT_SCOPE)
endfunction()

foreach(tool ld.bfd objcopy objdump)
    execute_process(COMMAND ${COMPILER} -print-prog-name=${tool} OUTPUT_VARIABLE ${tool}
                    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()

foreach(set ${SETS})
    configure_file(${CMAKE_CURRENT_LIST_DIR}/one_set.ld.in ${folder}/${set}.ld @ONLY)
    run(${ld.bfd} -r -T ${set}.ld -o ${set}.o ${OBJECTS_${set}})
    run(${objdump} -t ${set}.o OUTPUT_FILE ${folder}/${set}.symbols)
    file(STRINGS ${folder}/${set}.symbols symbols REGEX "^[0-9a-f]+ (g|u| w)")

    # GCC's "unique" symbols may be defined only once outside a section group, and the link has dissolved the groups.
    names_matching(unique "u")
    write_lines(${set}.weak ${unique})
    run(${objcopy} --weaken-symbols=${set}.weak ${set}.o)

    list(FILTER symbols EXCLUDE REGEX "[0-9]${set}")
    # Constant tables can hold the addresses of functions. Type information and writable statics must stay shared.
    names_matching(copies "(u | w)..... \\.(text|rodata|data\\.rel\\.ro)")
    list(FILTER copies EXCLUDE REGEX "^_ZT[IS]")
    names_matching(variables "g.....O")
    write_lines(${set}.local ${copies} ${variables})
    names_matching(functions_${set} "g.....F")
    names_matching(hidden "g.....F.* \\.hidden ")
endforeach()

list(GET SETS 0 least)
list(GET SETS -1 best)
set(entries "")
set(entry_lines "")
foreach(name ${functions_${best}})
    if(name IN_LIST functions_${least})
        list(APPEND entries ${name})
        string(APPEND entry_lines "entry ${name}\n")
        if(name IN_LIST hidden)
            string(APPEND entry_lines ".hidden ${name}\n")
        endif()
    endif()
endforeach()

foreach(set ${SETS})
    list(TRANSFORM entries REPLACE ".+" "\\0 \\0.${set}" OUTPUT_VARIABLE renamed)
    write_lines(${set}.renamed ${renamed})
    run(${objcopy} --localize-symbols=${set}.local --redefine-syms=${set}.renamed ${set}.o)
endforeach()

configure_file(${CMAKE_CURRENT_LIST_DIR}/entries.cpp.in ${folder}/entries.cpp @ONLY)
list(TRANSFORM INCLUDES PREPEND -I)
list(REMOVE_ITEM INCLUDES -I)
run(${COMPILER} -std=c++20 -O1 -fPIC ${INCLUDES} -c entries.cpp -o entries.o)
list(TRANSFORM SETS APPEND .o OUTPUT_VARIABLE parts)
run(${ld.bfd} -r -o all.o entries.o ${parts})
run(${objcopy} --wildcard --localize-symbol=*.${least} --localize-symbol=*.${best} all.o ${OUTPUT})
