#include <filesystem>
#include <string>

#include <tessera/io/scene_file.hpp>

#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

namespace tessera {
namespace {

Scene scene_with_lights(const std::string& lights) {
    return parse_scene(R"({"objects": [], "ground": {"height": -1, "opacity": 0.5}, "lights": [)" + lights +
                       "]}");
}

}  // namespace

TEST_CASE("every law and shadow setting is read, and survives saving") {
    const Scene scene = scene_with_lights(R"(
        {"type": "spot", "falloff": {"start": 1, "end": 3}, "cone": {"power": 16}, "beam": 0.25},
        {"type": "spot", "falloff": {"range": 10}, "cone": {"angle": 30}, "specular": [1, 0, 0]},
        {"type": "hemisphere", "sky": [0, 0, 1], "ground": [1, 0, 0], "up": [0, 0, 1]},
        {"type": "directional", "shadow": {"disc_radius": 5, "disc_taps": 12, "cascades": 3, "normal_offset": 0,
                                           "bias": {"constant": 1, "slope": 2, "clamp": 3}, "receiver_plane": false}})");
    const std::vector<Light> lights = {
        {.type = LightType::spot, .falloff = LinearFalloff{1, 3}, .cone = CosineCone{16}, .beam = 0.25f},
        {.type = LightType::spot,
         .falloff = PowerFalloff{10, 2},
         .cone = AngleCone{30, 3},
         .specular = glm::vec3(1, 0, 0)},
        {.type = LightType::hemisphere, .sky = {0, 0, 1}, .ground = {1, 0, 0}, .up = {0, 0, 1}},
        {.shadow = ShadowSettings{2048, 3, 5, 12, 3, 0, {1, 2, 3}, false}}};
    CHECK(scene.lights == lights);
    CHECK(scene.ground == Ground{-1.0f, 0.5f});

    const test::ScratchFolder folder;
    save_scene(scene, folder / "saved.json");
    CHECK(load_scene(folder / "saved.json").lights == lights);
    CHECK(load_scene(folder / "saved.json").ground == scene.ground);
}

TEST_CASE("keys that do not suit a light are refused by name") {
    const auto refuses = [](const std::string& members, const char* cause) {
        CHECK_THROWS_WITH(scene_with_lights("{" + members + "}"), ContainsSubstring(cause));
    };
    refuses(R"("type": "point", "falloff": {"start": 3, "end": 1})", "start must not exceed end");
    refuses(R"("type": "point", "falloff": {"end": 3, "range": 1})", "falloff.range");
    refuses(R"("type": "point", "falloff": {"range": 3}, "attenuation": [1, 0, 0])", "falloff");
    refuses(R"("type": "point", "falloff": 3)", "lights[0].falloff");
    refuses(R"("type": "spot", "cone": {"power": 3}, "outer": 20)", "outer");
    refuses(R"("type": "point", "beam": 1)", "only for spot lights");
    refuses(R"("type": "point", "shadow": {"cascades": 2})", "cascades");
    refuses(R"("type": "hemisphere", "shadow": true)", "lights[0].shadow");
}

}  // namespace tessera
