#include "render/floor_scene.hpp"

namespace tessera::testing {
namespace {

constexpr glm::dvec3 not_checked(-1);

/// A white floor, under a square that is above the camera and so shows only by its shadow.
Scene roofed_floor(const Light& light, const glm::vec3& roof_center, float roof_size,
                   const Material& roof = {}) {
    Material white;
    white.albedo = glm::vec3(1);
    Scene scene = floor_scene(white, {light});
    scene.objects.push_back(object_of(make_plane(roof_size), roof, make_transform(roof_center)));
    scene.ambient = glm::vec3(0.1f);
    return scene;
}

/// `lit` outside a square and ambient light inside, leaving out its soft edge.
glm::dvec3 around_square(const glm::dvec3& point, glm::dvec2 center, double half_side, double lit) {
    const double outside = std::max(std::abs(point.x - center.x), std::abs(point.z - center.y)) - half_side;
    return std::abs(outside) < 0.08 ? not_checked : glm::dvec3(0.1 + (outside > 0 ? lit : 0));
}

}  // namespace

TEST_CASE("a directional shadow falls where the geometry puts it, at any scale and place") {
    for (const float scale : {1e-4f, 1.0f, 1e4f}) {
        Scene scene =
            roofed_floor({.intensity = 0.7f, .direction = {1, -4, -0.5f}, .shadow = ShadowSettings{512}},
                         {-0.5f, 4, 0}, 1.5f);
        const glm::vec3 place = glm::vec3(100, -50, 20) * scale;
        for (Object& object : scene.objects)
            object.transform = make_transform(place, {}, glm::vec3(scale)) * glm::mat4(object.transform);
        scene.camera->position = place + floor_eye * scale;
        scene.camera->target = place;
        CAPTURE(scale);
        CHECK(levels_off(scene, [](glm::dvec3 p) {
                  return around_square(p, {0.5, -0.5}, 0.75, 0.7 * 4 / std::sqrt(17.25));
              }) < 1);
    }
}

TEST_CASE("a huge floor of any kind keeps the shadow of a small thing") {
    const Light sun{.intensity = 0.7f, .shadow = ShadowSettings{.size = 256, .cascades = GENERATE(1, 3)}};
    const auto scaled = [](const glm::vec3& scale, float height = 0, float turn = 0) {
        return make_transform({0, height, 0}, {0, turn, 0}, scale);
    };
    Scene scene = roofed_floor(sun, {0.5f, 3, 0}, 1);
    const Material white = scene.objects[0].model->materials[0];
    SECTION("turned") { scene.objects[0].transform = scaled(glm::vec3(2000), 0, 30); }
    SECTION("a thin box") {
        scene.objects[0] = object_of(make_box(glm::vec3(1)), white, scaled({5000, 1, 5000}, -0.5f));
    }
    SECTION("one on another") {
        scene.objects[0].transform = scaled(glm::vec3(20));
        scene.objects.push_back(object_of(make_plane(8000), white, scaled(glm::vec3(1), -1)));
    }
    SECTION("in one mesh with it") {
        MeshData both = make_plane(5000);
        const MeshData roof = make_plane(1);
        for (const std::uint32_t index : roof.indices)
            both.indices.push_back(index + std::uint32_t(both.positions.size()));
        for (const glm::vec3& corner : roof.positions)
            both.positions.push_back(corner + glm::vec3(0.5f, 3, 0));
        scene.objects = {object_of({.positions = both.positions, .indices = both.indices}, white)};
    }
    CHECK(levels_off(scene, [](glm::dvec3 p) { return around_square(p, {0.5, 0}, 0.5, 0.7); }) < 1);
}

TEST_CASE("a huge floor keeps the shadow of a small thing right under a lamp") {
    const Light lamp{.type = GENERATE(LightType::point, LightType::spot),
                     .intensity = 0.8f,
                     .position = {0, 2.5f, 0},
                     .falloff = Attenuation{1, 0, 0},
                     .cone = CutoffCone{55, 60},
                     .shadow = ShadowSettings{512}};
    Scene scene = roofed_floor(lamp, {0, 2.4f, 0}, 0.08f);
    scene.objects[0].transform = make_transform({}, {}, glm::vec3(5000));
    CHECK(levels_off(scene, [](glm::dvec3 p) {
              return around_square(p, {0, 0}, 1, 0.8 * 2.5 / glm::distance(p, glm::dvec3(0, 2.5, 0)));
          }) < 1);
}

TEST_CASE("an opacity map cuts out a shadow") {
    const Material roof{.opacity_map = map_of({glm::vec4(1), glm::vec4(0)}), .alpha = AlphaMode::mask};
    const Scene scene = roofed_floor({.intensity = 0.7f, .shadow = ShadowSettings{256}}, {0, 3, 0}, 6, roof);
    CHECK(levels_off(scene, [](glm::dvec3 p) { return around_square(p, {-10, 0}, 10, 0.7); }) < 1);
}

TEST_CASE("a spot light's shadow grows with distance") {
    const Light spot{.type = LightType::spot,
                     .intensity = 0.8f,
                     .position = {0, 6, 0},
                     .falloff = Attenuation{1, 0, 0},
                     .cone = CutoffCone{30, 35},
                     .shadow = ShadowSettings{512}};
    CHECK(levels_off(roofed_floor(spot, {0.25f, 3, 0}, 1), [](glm::dvec3 p) {
              return around_square(p, {0.5, 0}, 1, 0.8 * 6 / glm::distance(p, glm::dvec3(0, 6, 0)));
          }) < 1);
}

TEST_CASE("vertices that are lit outside the picture still get their shadow") {
    Scene scene = roofed_floor({.intensity = 0.7f, .shadow = ShadowSettings{256}}, {0, 3, 0}, 40);
    scene.objects[0].transform = make_transform({}, {}, glm::vec3(5));
    scene.shading = Shading::gouraud;
    scene.lights->front().shadow->cascades = GENERATE(1, 3);
    CHECK(levels_off(scene, [](glm::dvec3 /*point*/) { return glm::dvec3(0.1); }) < 1);
}

TEST_CASE("a penumbra is a linear ramp, pcf texels wide") {
    for (const int pcf : {1, 3, 4, 9}) {
        // The map spans the floor with 32 texels, and the roof's edge at x = 0 lies between two of them.
        const Scene scene =
            roofed_floor({.intensity = 0.8f, .shadow = ShadowSettings{32, pcf}}, {-1, 3, 0}, 2);
        CAPTURE(pcf);
        CHECK(levels_off(scene, [&](glm::dvec3 p) {
                  if (std::abs(p.z) > 0.3 || p.x < -1) return not_checked;
                  return glm::dvec3(0.1 + 0.8 * std::clamp(p.x * 8 / pcf + 0.5, 0.0, 1.0));
              }) < 1);
    }
}

TEST_CASE("a cut-out casts a cut-out shadow") {
    Material roof;
    roof.alpha = AlphaMode::mask;
    roof.albedo_map = map_of({glm::vec4(1), glm::vec4(0)});
    const Scene scene = roofed_floor({.intensity = 0.5f, .shadow = ShadowSettings{256}}, {0, 3, 0}, 5, roof);
    CHECK(levels_off(scene, [](glm::dvec3 p) { return around_square(p, {-5, 0}, 5, 0.5); }) < 1);
}

TEST_CASE("leaving the open floor out of a shadow map changes no pixel") {
    for (const LightType type : {LightType::directional, LightType::spot, LightType::point}) {
        for (const ShadowSettings& shadow :
             {ShadowSettings{128, 3}, {128, 9}, {.size = 128, .disc_radius = 6}}) {
            const glm::vec3 position(1, 2, 0.5f);
            Scene scene = floor_scene(
                {},
                {{.type = type, .position = position, .direction = -position, .cone = CutoffCone{50, 60}}});
            // It pokes through the floor.
            scene.objects.push_back(
                object_of(make_box({0.4f, 1, 0.4f}), {}, make_transform({0.3f, 0.2f, 0})));
            const Image unshadowed = render(scene);
            scene.lights->front().shadow = shadow;
            const Image shortened = render(scene);
            draw_floor_twice(scene);
            CAPTURE(int(type), shadow.pcf, shadow.disc_radius);
            CHECK(shortened != unshadowed);
            CHECK(shortened == render(scene));
        }
    }
}

TEST_CASE("a bare floor does not shadow itself under a light at any height") {
    for (const LightType type : {LightType::directional, LightType::spot}) {
        for (const float height : {0.3f, 2.0f, 20.0f}) {
            for (const int pcf : {1, 3, 9}) {
                const glm::vec3 position(4, height, 1);
                Scene scene = floor_scene({}, {{.type = type,
                                                .position = position,
                                                .direction = -position,
                                                .cone = CutoffCone{40, 50}}});
                draw_floor_twice(scene);
                const Image unshadowed = render(scene);
                scene.lights->front().shadow = ShadowSettings{256, pcf};
                CAPTURE(int(type), height, pcf);
                CHECK(render(scene) == unshadowed);
            }
        }
    }
}

}  // namespace tessera::testing
