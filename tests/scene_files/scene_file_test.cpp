#include <bit>
#include <random>
#include <set>

#include <tessera/error.hpp>
#include <tessera/geometry/shapes.hpp>
#include <tessera/io/scene_file.hpp>

#include "support/catch.hpp"
#include "support/file_content.hpp"
#include "support/scratch_folder.hpp"

using namespace tessera;

namespace {

std::filesystem::path fixtures() { return TESSERA_SOURCE_DIR "/tests/scene_files/fixtures"; }

void check_version_1_settings(const Scene& scene) {
    CHECK(glm::ivec3(scene.width, scene.height, scene.samples) == glm::ivec3(160, 120, 8));
    CHECK(scene.shading == Shading::blinn_phong);
    CHECK(scene.tone_mapping == ToneMapping::neutral);
    CHECK(scene.background == glm::vec4(0.1f, 0.2f, 0.3f, 1));
    CHECK(scene.ambient == glm::vec3(0.05f, 0.06f, 0.07f));
    CHECK(scene.time == 0.5f);
    CHECK(scene.camera ==
          Camera{glm::vec3(1, 3, 9), glm::vec3(0, 0.5f, 0), {0.1f, 1, 0}, Perspective{50}, 0.1f, 60});
    const std::vector<Light> lights = {
        {.color = {1, 0.9f, 0.8f},
         .intensity = 0.7f,
         .direction = {-1, -2, -3},
         .shadow = {{.size = 256, .pcf = 5}}},
        {.type = LightType::point,
         .space = LightSpace::camera,
         .position = {0, 1, 0},
         .falloff = Attenuation{1, 0.5f, 0.25f}},
        {.type = LightType::spot,
         .position = {0, 4, 4},
         .falloff = InverseSquare{12},
         .direction = {0, -1, -1},
         .cone = CutoffCone{20, 30}},
    };
    CHECK(scene.lights == lights);
}

void check_version_1_material(const MaterialOverride& changes) {
    Material material;
    changes.apply_to(material);
    CHECK(material.albedo == glm::vec3(1, 0.5f, 0.25f));
    CHECK(material.specular == glm::vec3(0.2f));
    CHECK(material.fresnel_r0 == glm::vec3(0.05f));
    CHECK(glm::vec3(material.shininess, material.roughness, material.metallic) == glm::vec3(64, 0.3f, 1));
    CHECK(material.uv_transform == UvTransform{{0.5f, 0}, {2, 2}, 30});
    CHECK(material.alpha == AlphaMode::mask);
    CHECK(material.model == Shading::pbr);
    CHECK(material.albedo_map.texture->format() == PixelFormat::rgba15);
    CHECK(material.normal_map.texture->format() == PixelFormat::rgba8);
    CHECK(material.normal_map.sampler == Sampler{.magnify = Filter::nearest, .wrap_u = Wrap::clamp});
    CHECK(changes.find(&Material::opacity) == nullptr);
}

void check_version_1(const Scene& scene) {
    check_version_1_settings(scene);
    REQUIRE(scene.objects.size() == 4);

    const Object& wall = scene.objects[0];
    CHECK(wall.name == "wall");
    CHECK(wall.cull == Cull::back);
    CHECK(wall.id == 7U);
    // Scaled to (2, 3, 4), turned about X to (2, -4, 3), about Y to (3, -4, -2), then moved.
    CHECK(wall.transform * glm::dvec4(1) == glm::dvec4(4, -2, 1, 1));
    check_version_1_material(wall.material);

    const Object& copies = scene.objects[1];
    CHECK(copies.transform[3] == glm::dvec4(-2, 0, 0, 1));
    REQUIRE(copies.instances->size() == 2);
    CHECK(copies.instances->at(0).id == 20U);
    CHECK(copies.instances->at(1).transform[1].y == 0.5f);
    CHECK_FALSE(copies.instances->at(1).visible);

    CHECK(scene.objects[2].clip == 1U);
    CHECK(scene.objects[2].time == 0.25f);
    CHECK(scene.objects[2].node_ids.at("flag") == 99);
    CHECK(scene.objects[3].model->source_up == UpAxis::z);
    CHECK(scene.objects[3].transform[3] == glm::dvec4(0, -1, 0, 1));
}

}  // namespace

TEST_CASE("A version 1 file keeps its meaning") {
    check_version_1(load_scene(fixtures() / "version-1.json"));
}

TEST_CASE("A saved scene reads back the same, wherever its folder is moved") {
    const test::ScratchFolder folder;
    std::filesystem::create_directories(folder / "before/scenes");
    std::filesystem::copy(fixtures(), folder / "before/models");
    const Scene scene = load_scene(folder / "before/models/version-1.json");
    save_scene(scene, folder / "before/scenes/saved.json");
    std::filesystem::rename(folder / "before", folder / "after");

    const Scene again = load_scene(folder / "after/scenes/saved.json");
    check_version_1(again);
    CHECK(again.objects[1].instances->at(0).transform == scene.objects[1].instances->at(0).transform);
    save_scene(again, folder / "after/scenes/again.json");
    CHECK(test::content_of(folder / "after/scenes/again.json") ==
          test::content_of(folder / "after/scenes/saved.json"));
}

TEST_CASE("Every float survives saving to the bit") {
    std::mt19937 random(1);
    std::vector<float> values = {-0.f, 7.038531e-26f, std::numeric_limits<float>::max(), 1e-45f};
    while (values.size() < 2000) {
        const auto value = std::bit_cast<float>(std::uint32_t(random()));
        if (std::isfinite(value)) values.push_back(value);
    }
    Scene scene;
    scene.lights.emplace();
    for (const float value : values)
        scene.lights->push_back(
            {.type = LightType::spot, .position = {value / 3.0, 1, 1}, .direction = {value, 1, 1}});

    const test::ScratchFolder folder;
    save_scene(scene, folder / "floats.json");
    const Scene again = load_scene(folder / "floats.json");
    for (std::size_t i = 0; i < values.size(); ++i) {
        REQUIRE(again.lights->at(i).position.x == values[i] / 3.0);
        REQUIRE(std::bit_cast<std::uint32_t>(again.lights->at(i).direction.x) ==
                std::bit_cast<std::uint32_t>(values[i]));
    }
}

TEST_CASE("An empty list or camera is not the same as none, before or after saving") {
    const test::ScratchFolder folder;
    save_scene(
        parse_scene(R"({"camera": {}, "lights": [], "objects": [{"model": "quad.obj", "instances": []}]})",
                    fixtures()),
        folder / "empty.json");
    const Scene scene = load_scene(folder / "empty.json");
    CHECK(scene.camera == Camera{});
    CHECK(scene.lights == std::vector<Light>());
    CHECK(scene.objects.at(0).instances.value().empty());
    CHECK_FALSE(parse_scene(R"({"objects": []})").lights.has_value());
}

TEST_CASE("A scene that no file can describe is not saved") {
    test::ScratchFolder folder;
    const auto file = folder.write("scene.json", "earlier");
    const Scene in_memory{.objects = {{.model = make_model(Mesh(make_box()))}}};
    CHECK_THROWS_WITH(save_scene(in_memory, file),
                      ContainsSubstring("scene.json") && ContainsSubstring("from a file"));
    CHECK_THROWS_WITH(save_scene({.time = std::nanf("")}, file), ContainsSubstring("not finite"));
    CHECK(test::content_of(folder / "scene.json") == "earlier");
}

TEST_CASE("Each model and texture is loaded once for each way of reading it") {
    std::multiset<std::string> files;
    float done = 0;
    const Scene scene = load_scene(fixtures() / "version-1.json",
                                   {.on_progress = [&](float share) { done = share; },
                                    .on_file = [&](const auto& file) { files.insert(file.filename()); }});
    CHECK(files == std::multiset<std::string>{"version-1.json", "quad.obj", "quad.obj", "flag.gltf",
                                              "tiles.png", "tiles.png"});
    CHECK(done == Approx(1));
    CHECK(scene.objects[0].model == scene.objects[1].model);
    CHECK(scene.objects[0].material.find(&Material::albedo_map)->texture ==
          scene.objects[1].instances->at(0).material.find(&Material::albedo_map)->texture);
}

TEST_CASE("A file from Windows reads the same") {
    const Scene scene = parse_scene(
        "\xEF\xBB\xBF{\r\n\"objects\": [{\"model\": \"..\\\\fixtures\\\\quad.obj\"}]}\r\n", fixtures());
    CHECK(scene.objects.at(0).model->parts.at(0).mesh.primitive_count() == 2);
}

TEST_CASE("A model's warnings reach the caller, or stop a strict load") {
    test::ScratchFolder folder;
    folder.write("model.obj", "mtllib gone.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    const auto file = folder.write("scene.json", R"({"objects": [{"model": "model.obj"}]})");
    std::string warnings;
    std::ignore = load_scene(file, {.on_warning = [&](const std::string& warning) { warnings += warning; }});
    CHECK_THAT(warnings, ContainsSubstring("gone.mtl"));
    CHECK_THROWS_WITH(load_scene(file, {.strict = true}),
                      ContainsSubstring("objects[0].model") && ContainsSubstring("gone.mtl"));
}

TEST_CASE("One key can be set, leaving the rest") {
    Scene scene = load_scene(fixtures() / "version-1.json");
    set_scene_key(scene, "camera.position", "-1,2, 3");
    set_scene_key(scene, "shading", "unlit");
    set_scene_key(scene, "lights", "null");
    CHECK(scene.camera->position == glm::dvec3(-1, 2, 3));
    CHECK(scene.camera->far == 60.f);
    CHECK(scene.shading == Shading::unlit);
    CHECK_FALSE(scene.lights.has_value());
    CHECK(scene.objects.size() == 4);
    CHECK_THROWS_WITH(set_scene_key(scene, "camera.fov", "30"), ContainsSubstring("fov_y"));
    CHECK_THROWS_WITH(set_scene_key(scene, "time", "nan"), ContainsSubstring("expected a number"));
}

TEST_CASE("Several keys are judged together, and a fault names its origin") {
    Scene scene{.camera = Camera{.position = glm::vec3(0, 0, 4), .target = glm::vec3(0), .far = 2}};
    const auto set = [&](const std::vector<SceneSetting>& settings) { set_scene_keys(scene, settings); };
    set({{"", "camera.position", "0,0,0"},
         {"", "camera.near", "3"},
         {"", "camera.target", ".5, +1, 04"},
         {"", "camera.far", "9"}});
    CHECK(scene.camera ==
          Camera{.position = glm::vec3(0), .target = glm::vec3(0.5f, 1, 4), .near = 3, .far = 9});

    CHECK_THROWS_WITH(set({{"--time", "time", "1"}, {"--samples", "samples", "3"}}),
                      "--samples: samples must be 1, 4 or 8");
    CHECK_FALSE(scene.time.has_value());
    CHECK_THROWS_WITH(set({{"--far", "camera.far", "1"}}), "camera: far must be beyond near");
}

TEST_CASE("Turning on what is on keeps its settings") {
    Scene scene = parse_scene(R"({"objects": [], "ground": {"opacity": 0.5}, "ssao": {"samples": 3}})");
    set_scene_key(scene, "ground", "true");
    set_scene_key(scene, "ssao", "true");
    CHECK(scene.ground.value().opacity == 0.5f);
    CHECK(scene.ssao.value().samples == 3);
    set_scene_key(scene, "ground", "false");
    CHECK_FALSE(scene.ground.has_value());
}
