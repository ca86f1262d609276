// Public sample models, from the folder that TESSERA_CORPUS names.
#include <algorithm>
#include <cstdlib>
#include <iostream>

#include <tessera/io/scene_file.hpp>
#include <tessera/render/renderer.hpp>
#include <tessera/scene/pose.hpp>

#include "support/catch.hpp"

using namespace tessera;

namespace {

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread runs yet
std::vector<std::filesystem::path> corpus_models() {
    const char* corpus = std::getenv("TESSERA_CORPUS");
    if (corpus == nullptr) {
        std::cout << "skipped: TESSERA_CORPUS is not set\n";
        std::exit(TESSERA_SKIPPED_STATUS);
    }
    std::vector<std::filesystem::path> models;
    for (const char* folder : {"data/gltf", "data/ktx2"}) {
        for (const auto& entry :
             std::filesystem::recursive_directory_iterator(std::filesystem::path(corpus) / folder)) {
            if (entry.path().extension() == ".gltf" || entry.path().extension() == ".glb")
                models.push_back(entry);
        }
    }
    return models;
}
// NOLINTEND(concurrency-mt-unsafe)

/// The model shows, some of it is lit, and no pixel is NaN, infinite or negative.
void check_picture(Renderer& renderer, const Scene& scene) {
    Image picture(96, 96, PixelFormat::rgba32f);
    renderer.render(scene, {.color = picture.view()});
    const auto count = [&](const auto& holds) {
        return std::ranges::count_if(picture.pixels<glm::vec4>(), holds);
    };
    const auto is_sound = [](float channel) { return channel >= 0 && std::isfinite(channel); };
    CHECK(count([](const glm::vec4& pixel) { return pixel.a > 0; }) >= 50);
    CHECK(count([](const glm::vec4& pixel) { return pixel.a > 0 && pixel.r + pixel.g + pixel.b > 0.03f; }) >=
          20);
    CHECK(std::ranges::all_of(picture.pixels<float>(), is_sound));
}

}  // namespace

TEST_CASE("every sample model in the corpus draws, at rest and in each of its clips") {
    const std::vector<std::filesystem::path> files = corpus_models();
    REQUIRE(!files.empty());
    Renderer renderer;
    for (const std::filesystem::path& file : files) {
        INFO(file);
        // An extension that is not drawn is the only fault that these files may have.
        const auto on_warning = [](const std::string& warning) {
            if (warning.find("optional glTF extension") == std::string::npos) throw Error(warning);
        };
        Scene scene = load_scene(file, {.on_warning = on_warning});
        scene.background = glm::vec4(0);
        check_picture(renderer, scene);

        Object& object = scene.objects.at(0);
        const std::size_t parts = pose_model(*object.model).parts.size();
        for (std::size_t clip = 0; clip < object.model->clips.size(); ++clip) {
            INFO("clip " << clip);
            object.clip = clip;
            object.time = object.model->clips[clip].duration() * 0.4f;
            const Pose pose = pose_model(*object.model, clip, *object.time);
            CHECK(pose.parts.size() == parts);
            for (const PosedPart& part : pose.parts) CHECK(!part.mesh->bounds().empty());
            check_picture(renderer, scene);
        }
    }
}
