# The tests compress their own samples.
target_link_libraries(io_tests PRIVATE PkgConfig::IMAGE_CODECS)
if(TARGET tessera_importer)
    target_compile_definitions(io_tests PRIVATE TESSERA_HAS_ASSIMP)
endif()
