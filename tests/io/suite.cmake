# The tests compress their own samples.
target_link_libraries(io_tests PRIVATE PkgConfig::IMAGE_CODECS)
