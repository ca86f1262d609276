// A user's shading model is a value like the built-in ones.
#include <numbers>

#include <tessera/tessera.hpp>

#include "../examples/oren_nayar.hpp"
#include "shading/bumpy_floor.hpp"
#include "support/scratch_folder.hpp"

namespace tessera::testing {
namespace {

using example::OrenNayar;

Vec3 shade_by_lights_alone(const Surface& surface, const Lighting& lighting) {
    return sum_over_lights(surface, lighting, [](const LightSample& light) { return light.n_dot_l; }) *
               surface.albedo +
           glow_and_ambient(surface, lighting);
}

struct HalfToon : Toon {
    Vec3 operator()(const Surface& surface, const Lighting& lighting) const {
        return Toon::operator()(surface, lighting) * 0.5f;
    }
};

Scene ball_of(const Material& material) {
    return {.objects = {object_of(make_sphere(), material)}, .width = 48, .height = 48};
}

bool same_pixels(const Image& a, const Image& b) {
    return std::ranges::equal(a.pixels<std::byte>(), b.pixels<std::byte>());
}

Scene scene_with(const std::string& material, const std::string& top = "") {
    return parse_scene(R"({"size": [48, 48], )" + top +
                           R"("objects": [{"model": "meshes/coarse_ball.ply", "material": {)" + material +
                           "}}]}",
                       TESSERA_SOURCE_DIR "/assets", {.models = {OrenNayar{}}});
}

float sigma_in_use(const Scene& scene) { return Stage(scene).batches()[0].model->get<OrenNayar>()->sigma; }

}  // namespace

TEST_CASE("a user's model gets the automatic lights, whatever model it replaces") {
    Scene scene = ball_of({.model = Shading::pbr});
    scene.objects[0].material.set(&Material::model, shade_by_lights_alone);
    // With no highlight, Blinn-Phong is the same formula.
    CHECK(compare_images(render(scene), render(ball_of({}))).max_difference <= 1);
}

TEST_CASE("the example's Oren-Nayar model follows the paper's formula") {
    const double sigma = GENERATE(0.0, 0.3, 1.0);
    const glm::dvec3 to_light = glm::normalize(glm::dvec3(0.5, 1, 0.2));
    Material material = white_matte();
    material.model = OrenNayar{.sigma = float(sigma)};
    const Scene scene = floor_scene(material, {{.intensity = 0.8f, .direction = -to_light}}, bumpy_floor());
    CHECK(levels_off(scene, [&](glm::dvec3 p) {
              const glm::dvec3 n = dome_normal(p);
              const glm::dvec3 to_eye = glm::normalize(glm::dvec3(floor_eye) - p);
              const double incident = std::acos(glm::dot(n, to_light));
              const double seen = std::acos(std::min(glm::dot(n, to_eye), 1.0));
              if (incident > 1.5 || seen < 1e-3) return left_out;
              const auto along_surface = [&](glm::dvec3 v) { return glm::normalize(v - n * glm::dot(n, v)); };
              const double a = 1 - 0.5 * sigma * sigma / (sigma * sigma + 0.33);
              const double b = 0.45 * sigma * sigma / (sigma * sigma + 0.09);
              return glm::dvec3(
                  0.8 * std::cos(incident) *
                  (a + b * std::max(glm::dot(along_surface(to_light), along_surface(to_eye)), 0.0) *
                           std::sin(std::max(incident, seen)) * std::tan(std::min(incident, seen))));
          }) < 1);
}

TEST_CASE("a scene file chooses a user's model and sets its parameters") {
    CHECK(sigma_in_use(scene_with(R"("shading": "oren-nayar")")) == 0.5f);
    CHECK(sigma_in_use(scene_with(R"("shading": "oren-nayar", "sigma": 0.25)")) == 0.25f);
    CHECK(sigma_in_use(scene_with(R"("sigma": 0.25)", R"("shading": "oren-nayar", )")) == 0.25f);
    CHECK(sigma_in_use(scene_with("", R"("shading": {"name": "oren-nayar", "sigma": 0.75}, )")) == 0.75f);
    CHECK_THROWS_WITH(scene_with(R"("sigma": 2)"),
                      ContainsSubstring("sigma") && ContainsSubstring("from 0 to 1"));
    CHECK_THROWS_WITH(scene_with(R"("sigmma": 1)"), ContainsSubstring("did you mean \"sigma\""));
    CHECK_THROWS_WITH(parse_scene(R"({"shading": "oren-nayar", "objects": []})"),
                      ContainsSubstring("oren-nayar"));
}

TEST_CASE("a scene with a user's model is saved, and draws the same again") {
    const test::ScratchFolder folder;
    Scene scene = scene_with("");
    if (GENERATE(false, true)) {
        scene.objects[0].material.set(&Material::model, OrenNayar{.sigma = 0.9f});
    } else {
        scene.shading = OrenNayar{};
        scene.objects[0].material.set(&OrenNayar::sigma, 0.9f);
    }
    save_scene(scene, folder / "saved.json");
    const Scene again = load_scene(folder / "saved.json", {.models = {OrenNayar{}}});
    CHECK(sigma_in_use(again) == 0.9f);
    CHECK(same_pixels(render(again), render(scene)));

    scene.objects[0].material.set(&Material::model, shade_by_lights_alone);
    CHECK_THROWS_WITH(save_scene(scene, folder / "saved.json"), ContainsSubstring("no `name`"));
}

TEST_CASE("pbr's layers are saved, with an attenuation distance that has no end") {
    const test::ScratchFolder folder;
    const Pbr layers{
        .ior = 2, .sheen_color = {1, 0.5f, 0}, .iridescence = 0.5f, .diffuse_transmission = 0.25f};
    Scene scene = scene_with("");
    scene.objects[0].material.set(&Material::model, layers);
    save_scene(scene, folder / "saved.json");
    CHECK(*load_scene(folder / "saved.json").objects[0].material.find(&Material::model)->get<Pbr>() ==
          layers);
}

TEST_CASE("a model that derives from a built-in has its own formula") {
    const Material half{.model = HalfToon{{.bands = 3}}, .albedo = glm::vec3(0.8f)};
    const Material dark{.model = Toon{.bands = 3}, .albedo = glm::vec3(0.4f)};
    CHECK(compare_images(render(ball_of(half)), render(ball_of(dark))).max_difference <= 1);
}

TEST_CASE("models need names of their own to be chosen by") {
    const std::vector<ShadingModel> twice{OrenNayar{}, OrenNayar{}};
    CHECK(named_models(std::span(twice).first(1)).back().name() == "oren-nayar");
    CHECK_THROWS_WITH(named_models(twice), ContainsSubstring("two shading models"));
    CHECK_THROWS_WITH(ShadingModel(Shading{"velvet"}), ContainsSubstring("velvet"));
}

TEST_CASE("choosing a model by name keeps its parameters, and choosing a value replaces them") {
    const auto coat_of = [](const Scene& scene) {
        return Stage(scene).batches()[0].model->get<Pbr>()->clearcoat;
    };
    Scene scene = ball_of({.model = Pbr{.clearcoat = 0.5f}});
    scene.shading = Shading::pbr;
    CHECK(coat_of(scene) == 0.5f);
    scene.objects[0].material.set(&Material::model, Shading::pbr);
    CHECK(coat_of(scene) == 0.5f);
    scene.objects[0].material.set(&Material::model, Pbr{});
    CHECK(coat_of(scene) == 0);
    scene.objects[0].material.set(&Pbr::clearcoat, 0.25f).set(&Toon::bands, 7);
    CHECK(coat_of(scene) == 0.25f);
}

TEST_CASE("numbers from C++ are held to the rules of scene files") {
    constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    const auto refusal = [](const Scene& scene) {
        try {
            std::ignore = render(scene);
        } catch (const Error& error) {
            CHECK(error.kind() == ErrorKind::misuse);
            return std::string(error.what());
        }
        return std::string("it was drawn");
    };
    CHECK_THAT(refusal(ball_of({.roughness = nan})),
               ContainsSubstring("roughness") && ContainsSubstring("from 0 to 1"));
    CHECK_THAT(refusal(ball_of({.albedo = {1, -1, 1}})),
               ContainsSubstring("albedo") && ContainsSubstring("object 0"));
    CHECK_THAT(refusal(ball_of({.uv_transform = {.rotate = nan}})), ContainsSubstring("rotate"));
    CHECK_THROWS_WITH(ShadingModel(Toon{.bands = 0}), ContainsSubstring("toon_bands"));

    Scene scene = ball_of({.model = OrenNayar{}});
    SECTION("a parameter") {
        scene.objects[0].material.set(&OrenNayar::sigma, nan);
        CHECK_THAT(refusal(scene), ContainsSubstring("sigma"));
    }
    SECTION("an instance's colour") {
        scene.objects[0].instances.emplace(2).back().material.set(&Material::albedo, glm::vec3(-1));
        CHECK_THAT(refusal(scene), ContainsSubstring("albedo"));
    }
    SECTION("a light") {
        scene.lights = {Light{.intensity = nan}};
        CHECK_THAT(refusal(scene), ContainsSubstring("light 0") && ContainsSubstring("intensity"));
    }
}

}  // namespace tessera::testing
