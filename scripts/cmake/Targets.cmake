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

# Compiles the .cpp files under FOLDERS into the library, as the object library tessera_<name>.
# Parts marked LANES get the instruction set's flags; the others run on any CPU, and so can report a lack.
function(tessera_add_part name)
    cmake_parse_arguments(PART "LANES;COLD" "" "FOLDERS;LINK" ${ARGN})
    list(TRANSFORM PART_FOLDERS APPEND /*.cpp)
    file(GLOB sources CONFIGURE_DEPENDS ${PART_FOLDERS})
    if(NOT sources)
        return()
    endif()
    add_library(tessera_${name} OBJECT ${sources})
    tessera_configure_target(tessera_${name})
    target_include_directories(tessera_${name} PRIVATE ${TESSERA_INCLUDE_DIRS} ${PROJECT_SOURCE_DIR}/src)
    target_compile_definitions(tessera_${name} PRIVATE ${TESSERA_ISA_MACRO})
    target_link_libraries(tessera_${name} PRIVATE glm::glm TBB::tbb ${PART_LINK})
    if(PART_COLD)
        tessera_mark_cold(tessera_${name})
    endif()
    if(PART_LANES)
        target_compile_options(tessera_${name} PRIVATE ${TESSERA_ISA_FLAGS})
        if(TESSERA_SANITIZE)
            # These take the address of every lane value, which keeps it out of registers and slows a frame many times over.
            # AddressSanitizer still checks each access.
            target_compile_options(tessera_${name} PRIVATE -fno-sanitize=null,alignment,object-size,pointer-overflow)
        endif()
        target_link_libraries(tessera_${name} PRIVATE hwy::hwy)
        target_link_libraries(tessera PRIVATE hwy::hwy)
    endif()
    target_sources(tessera PRIVATE $<TARGET_OBJECTS:tessera_${name}>)
    target_link_libraries(tessera PRIVATE ${PART_LINK})
endfunction()
