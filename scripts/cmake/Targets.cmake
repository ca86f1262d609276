# Settings that every target of the project shares, and that never reach its users.
function(tessera_configure_target target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    # Contraction is off so that only explicit fused multiply-adds fuse, on every compiler.
    # Position-independent code would otherwise keep GCC from inlining any function that has linkage.
    target_compile_options(${target} PRIVATE
        -ffp-contract=off -fno-math-errno -fno-semantic-interposition
        -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wnon-virtual-dtor
        -Woverloaded-virtual -Wimplicit-fallthrough -Wno-missing-field-initializers -Wno-psabi
        $<$<BOOL:${TESSERA_WERROR}>:-Werror>)
endfunction()

# For code that no frame or large file spends its time in: it is compiled for a quick build instead.
function(tessera_mark_cold target)
    target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:${TESSERA_COLD_OPTIMIZATION}>)
endfunction()

function(tessera_add_objects target)
    add_library(${target} OBJECT ${ARGN})
    tessera_configure_target(${target})
    target_include_directories(${target} PRIVATE ${TESSERA_INCLUDE_DIRS} ${PROJECT_SOURCE_DIR}/src)
    # Only what the installed headers declare, between their visibility pragmas, is exported.
    set_target_properties(${target} PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
    list(JOIN TESSERA_INSTRUCTION_SETS , sets)
    target_compile_definitions(${target} PRIVATE TESSERA_BUILT_SETS=${sets})
    target_link_libraries(${target} PRIVATE glm::glm TBB::tbb)
endfunction()

# Compiles the .cpp files under FOLDERS into the library, as the object library tessera_<name>, which runs on any CPU.
# A part marked LANES is compiled once for each instruction set instead, as tessera_<name>_<set>.
function(tessera_add_part name)
    cmake_parse_arguments(PART "LANES;COLD" "" "FOLDERS;LINK" ${ARGN})
    list(TRANSFORM PART_FOLDERS APPEND /*.cpp)
    file(GLOB sources CONFIGURE_DEPENDS ${PART_FOLDERS})
    if(PART_LANES)
        foreach(set ${TESSERA_INSTRUCTION_SETS})
            tessera_add_objects(tessera_${name}_${set} ${sources})
            tessera_compile_for(tessera_${name}_${set} ${set})
            target_link_libraries(tessera_${name}_${set} PRIVATE Tessera::lanes ${PART_LINK})
            if(TESSERA_SANITIZE)
                # These take the address of every lane value, which keeps it out of registers and slows a frame many
                # times over. AddressSanitizer still checks each access.
                target_compile_options(tessera_${name}_${set} PRIVATE
                    -fno-sanitize=null,alignment,object-size,pointer-overflow)
            endif()
        endforeach()
    else()
        tessera_add_objects(tessera_${name} ${sources})
        target_link_libraries(tessera_${name} PRIVATE ${PART_LINK})
        if(PART_COLD)
            tessera_mark_cold(tessera_${name})
        endif()
        target_sources(tessera PRIVATE $<TARGET_OBJECTS:tessera_${name}>)
    endif()
    target_link_libraries(tessera PRIVATE ${PART_LINK})
endfunction()
