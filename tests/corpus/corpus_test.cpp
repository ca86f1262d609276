// Public sample models, from the folder that TESSERA_CORPUS names.
#include <algorithm>
#include <cstdlib>
#include <iostream>

#include <tessera/io/model_file.hpp>
#include <tessera/io/scene_file.hpp>
#include <tessera/render/renderer.hpp>
#include <tessera/scene/pose.hpp>

#include "support/catch.hpp"
#include "support/file_content.hpp"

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

TEST_CASE("every sample model in the corpus draws, at rest and in each of its variants and clips") {
    const std::vector<std::filesystem::path> files = corpus_models();
    REQUIRE(!files.empty());
    Renderer renderer;
    for (const std::filesystem::path& file : files) {
        INFO(file);
        Scene scene = load_scene(file, {.strict = true});
        scene.background = glm::vec4(0);
        check_picture(renderer, scene);

        Object& object = scene.objects.at(0);
        for (const Variant& variant : object.model->variants) {
            INFO("variant " << variant.name);
            object.variant = variant.name;
            check_picture(renderer, scene);
        }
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

TEST_CASE("generated tangents are those that other programs have stored in MikkTSpace") {
    const std::vector<std::filesystem::path> files = corpus_models();
    const std::string name =
        GENERATE("NormalTangentMirrorTest.glb", "AnisotropyStrengthTest.glb", "AlphaBlendModeTest.glb");
    INFO(name);
    const auto file = std::ranges::find_if(files, [&](const auto& path) { return path.filename() == name; });
    REQUIRE(file != files.end());
    std::string bytes = test::content_of(*file);
    for (std::size_t at = 0; (at = bytes.find("\"TANGENT\"", at)) != std::string::npos;) bytes[at + 1] = '_';
    const auto stored = load_model(*file, {.images = ImageDecoding::when_seen});
    const auto generated =
        parse_model(std::as_bytes(std::span(bytes)), name, {.images = ImageDecoding::when_seen});

    std::size_t corners = 0, close = 0;
    for (std::size_t part = 0; part < stored->parts.size(); ++part) {
        if (!generated->parts[part].generated_tangents) continue;
        const Mesh &expected = stored->parts[part].mesh, &found = generated->parts[part].mesh;
        for (std::size_t i = 0; i < expected.indices().size(); ++i, ++corners)
            close += glm::distance(expected.tangents()[expected.indices()[i]],
                                   found.tangents()[found.indices()[i]]) < 0.01f;
    }
    REQUIRE(corners > 0);
    CHECK(double(close) / double(corners) > 0.999);
}
