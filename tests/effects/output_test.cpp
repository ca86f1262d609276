#include <random>

#include <tessera/io/image_file.hpp>
#include <tessera/io/scene_file.hpp>
#include <tessera/pipeline/pipeline.hpp>

#include "effect_scenes.hpp"
#include "support/scratch_folder.hpp"

using namespace tessera;
using namespace tessera::test;

namespace {

glm::dvec3 reference_neutral(glm::dvec3 color) {
    const double least = std::min({color.r, color.g, color.b});
    color -= least < 0.08 ? least - 6.25 * least * least : 0.04;
    const double peak = std::max({color.r, color.g, color.b});
    if (peak < 0.76) return color;
    const double new_peak = 1 - 0.24 * 0.24 / (peak + 0.24 - 0.76);
    return glm::mix(color * new_peak / peak, glm::dvec3(new_peak), 1 - 1 / (0.15 * (peak - new_peak) + 1));
}

glm::dvec3 reference_aces(const glm::dvec3& color) {
    const glm::dvec3 v =
        color / 0.6 *
        glm::dmat3(0.59719, 0.35458, 0.04823, 0.076, 0.90834, 0.01566, 0.0284, 0.13383, 0.83777);
    const glm::dvec3 curved =
        (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081);
    return glm::clamp(curved * glm::dmat3(1.60475, -0.53108, -0.07367, -0.10208, 1.10813, -0.00605, -0.00327,
                                          -0.07276, 1.07602),
                      0.0, 1.0);
}

constexpr const char* every_effect = R"({
  "size": [97, 61], "shading": "pbr", "tone_mapping": "aces", "exposure": 0.5, "anisotropic_filtering": 8,
  "environment": {"image": ["a.png", "a.png", "b.png", "a.png", "b.png", "a.png"], "intensity": 2, "rotate": 30,
                  "sky": true, "sky_blur": 0.2, "box": {"min": [-5, -5, -5], "max": [5, 5, 5]}},
  "probes": [{"position": [0, 1, 1], "size": 12, "radius": 2, "hide": ["back"], "dynamic": true}],
  "ssao": {"radius": 0.5, "strength": 2, "samples": 5, "half_resolution": false},
  "baked_ao": {"rays": 16, "distance": 2},
  "objects": [{"model": "quad.obj", "material": {"albedo_map": "a.png", "metallic": 0.5}},
              {"model": "quad.obj", "name": "back", "rotate": [90, 0, 0],
               "material": {"shading": "blinn-phong", "reflection": 0.7}}]})";

void write_assets(ScratchFolder& folder) {
    std::mt19937 random(7);
    for (const char* name : {"a.png", "b.png"}) {
        Image image(16, 16);
        for (std::uint8_t& byte : image.pixels<std::uint8_t>()) byte = std::uint8_t(random());
        save_png(image, folder / name);
    }
    folder.write("quad.obj",
                 "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nvt 0 0\nvt 9 0\nvt 9 9\nvt 0 9\nf 4/4 3/3 2/2 1/1\n");
}

}  // namespace

TEST_CASE("exposure and the tone curves follow their formulas, and leave the background alone") {
    const glm::dvec3 light =
        GENERATE(glm::dvec3(0), glm::dvec3(0.02, 0.01, 0.3), glm::dvec3(0.18), glm::dvec3(9, 2, 0.1));
    Scene scene = floor_seen_from({0, 1, 0}, {.model = Shading::unlit, .albedo = light});
    scene.exposure = GENERATE(0.0f, -1.5f, 2.0f);
    const glm::dvec3 exposed = light * std::exp2(double(scene.exposure));
    CHECK(largest_difference(center_light(scene), exposed) < 1e-4);
    scene.tone_mapping = ToneMapping::neutral;
    CHECK(largest_difference(center_light(scene), reference_neutral(exposed)) < 1e-5);
    scene.tone_mapping = ToneMapping::aces;
    CHECK(largest_difference(center_light(scene), reference_aces(exposed)) < 1e-5);

    scene.objects.clear();
    scene.background = {0.9f, 0.5f, 0.1f, 1};
    CHECK(center_light(scene) == glm::dvec3(scene.background));
}

TEST_CASE("post-processes run in order, with depth and normals, before tone mapping") {
    Scene scene = floor_seen_from({0, 3, 4}, {.model = Shading::unlit, .albedo = glm::vec3(3)});
    scene.tone_mapping = ToneMapping::neutral;
    const PostProcess mix_in_data = [](Pass& pass, const FrameTextures& frame) {
        pass.fill([&](const Pixel& pixel) {
            const auto read = [&](const Texture& texture) { return fetch(texture, pixel.x(), pixel.y()); };
            return Vec4(read(frame.color).x * 0.5f, read(frame.depth).x, read(frame.normals).y, 1);
        });
    };
    scene.post_processes = {mix_in_data, mix_in_data, mix_in_data};
    CHECK(largest_difference(center_light(scene), reference_neutral({3.0 / 8, 5, 1})) < 1e-4);

    const ScratchFolder folder;
    scene.objects.clear();
    CHECK_THROWS_WITH(save_scene(scene, folder / "scene.json"), ContainsSubstring("post-process"));
}

TEST_CASE("anisotropic filtering keeps stripes that run away from the eye") {
    Image stripes(64, 64);
    for (int i = 0; i < 64 * 64; ++i) stripes.at(i % 64, i / 64) = Rgba8(i % 8 < 4 ? 255 : 0);
    Scene scene = dark_scene();
    scene.camera = {.position = glm::vec3(0, 1, 8), .target = glm::vec3(0), .lens = Orthographic{2}};
    scene.objects = {shape(make_plane(), {.model = Shading::unlit,
                                          .albedo = glm::vec3(1),
                                          .albedo_map = {std::make_shared<const Texture>(stripes)}})};
    const auto contrast = [&] {
        const Image image = light_of(scene);
        return image.at<glm::vec4>(33, 32).r - image.at<glm::vec4>(37, 32).r;
    };
    CHECK(contrast() == Approx(0).margin(0.01));
    scene.anisotropic_filtering = 16;
    CHECK(contrast() == Approx(1).margin(0.01));
    scene.anisotropic_filtering = 17;
    CHECK_THROWS_AS(render(scene), Error);
}

TEST_CASE("shuffling transparent objects leaves the image unchanged") {
    std::mt19937 random(5);
    const auto unit = [&] { return float(random() % 1001) / 1000; };
    Scene scene{.width = 96, .height = 96, .samples = GENERATE(1, 4)};
    scene.objects = {shape(make_plane(3))};
    for (int i = 0; i < 12; ++i) {
        const Material glass{.model = i % 2 == 0 ? Shading::pbr : Shading::blinn_phong,
                             .albedo = {unit(), unit(), unit()},
                             .opacity = 0.2f + 0.6f * unit(),
                             .alpha = AlphaMode::blend};
        scene.objects.push_back(shape(i % 3 == 0 ? make_torus(1, 0.3f, 16) : make_sphere(0.8f, 16), glass,
                                      {unit(), unit(), unit()}));
    }
    const Image first = light_of(scene);
    for (int round = 0; round < 4; ++round) {
        std::ranges::shuffle(scene.objects, random);
        CHECK(light_of(scene) == first);
    }
}

TEST_CASE("every effect is saved and read back, and is the same on any number of threads") {
    ScratchFolder folder;
    write_assets(folder);
    Scene scene = parse_scene(every_effect, folder.path());
    const Image first = light_of(scene, 1);
    CHECK(light_of(scene, 3) == first);
    save_scene(scene, folder / "saved.json");
    CHECK(light_of(load_scene(folder / "saved.json")) == first);

    const std::vector<std::pair<const char*, const char*>> changes = {{"environment.rotate", "0"},
                                                                      {"environment.sky_blur", "0"},
                                                                      {"environment.box", "null"},
                                                                      {"environment.sky", "false"},
                                                                      {"probes", "[]"},
                                                                      {"ssao.samples", "9"},
                                                                      {"ssao", "false"},
                                                                      {"baked_ao", "false"},
                                                                      {"anisotropic_filtering", "1"},
                                                                      {"exposure", "0"},
                                                                      {"environment", "studio"},
                                                                      {"environment", "none"}};
    Image before = first;
    for (const auto& change : changes) {
        set_scene_key(scene, change.first, change.second);
        CAPTURE(change.first);
        const Image after = light_of(scene);
        CHECK(after != before);
        before = after;
    }
}

TEST_CASE("bad effect keys are refused by name") {
    ScratchFolder folder;
    write_assets(folder);
    save_png(Image(4, 2), folder / "wide.png");
    const std::vector<std::pair<std::string, std::string>> cases = {
        {R"("environment": "missing.hdr")", "missing.hdr"},
        {R"("environment": ["a.png"])", "six images"},
        {R"("environment": ["a.png", "a.png", "a.png", "a.png", "a.png", "wide.png"])",
         "square images of one size"},
        {R"("environment": {"box": {"min": [0, 0, 0], "max": [1, 0, 1]}})", "above its min"},
        {R"("probes": [{"position": [0, 0, 0], "size": 5000}])", "probes[0].size"},
        {R"("ssao": {"radius": 0})", "ssao.radius"},
        {R"("baked_ao": {"ray": 8})", "did you mean \"rays\""},
    };
    for (const auto& bad : cases)
        CHECK_THROWS_WITH(parse_scene("{\"objects\": [], " + bad.first + "}", folder.path()),
                          ContainsSubstring(bad.second));
}
