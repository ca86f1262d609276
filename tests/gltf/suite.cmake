# The tests compress their own samples.
find_package(draco REQUIRED)
find_package(meshoptimizer REQUIRED)
target_link_libraries(gltf_tests PRIVATE draco::draco meshoptimizer::meshoptimizer PkgConfig::IMAGE_CODECS)
