# Run by cpack. A package travels, so it may not take its instruction set from the machine that built it.
if(CPACK_GENERATOR STREQUAL "DEB" AND NOT CPACK_TESSERA_ISA MATCHES "^(AVX2|NEON)$")
    message(FATAL_ERROR "The .deb is for AVX2 or NEON, but this build is for ${CPACK_TESSERA_ISA}: run scripts/make-deb")
endif()
