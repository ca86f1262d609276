#include <cstdlib>

#include <tessera/scene/pose.hpp>

#include "gltf_file.hpp"
#include "support/catch.hpp"

using namespace tessera;
using namespace tessera::test;

TEST_CASE("every sample model in the corpus loads, and can be posed through each of its clips") {
    const char* corpus = std::getenv("TESSERA_CORPUS");  // NOLINT(concurrency-mt-unsafe): nothing sets it
    if (corpus == nullptr) {
        WARN("skipped: TESSERA_CORPUS is not set");
        return;
    }
    int models = 0;
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(std::filesystem::path(corpus) / "data/gltf")) {
        if (entry.path().extension() != ".gltf" && entry.path().extension() != ".glb") continue;
        INFO(entry.path());
        ++models;
        const auto model = load_model(entry.path());
        const std::size_t parts = pose_model(*model).parts.size();
        CHECK(parts > 0);
        for (std::size_t clip = 0; clip < model->clips.size(); ++clip) {
            const Pose pose = pose_model(*model, clip, model->clips[clip].duration() * 0.4f);
            CHECK(pose.parts.size() == parts);
            for (const PosedPart& part : pose.parts) CHECK(!part.mesh->bounds().empty());
        }
    }
    CHECK(models > 0);
}
