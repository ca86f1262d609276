#include <tessera/scene/baked_occlusion.hpp>

#include "effect_scenes.hpp"

using namespace tessera;
using namespace tessera::test;

namespace {

/// Its pixels are the share of ambient light that arrives.
Scene white_floor(float scale = 1) {
    Scene scene = dark_scene(161);
    scene.background = glm::vec4(1);
    scene.ambient = glm::vec3(1);
    scene.camera = {.position = glm::vec3(1, 2, 5) * scale, .target = glm::vec3(0)};
    scene.objects = {shape(make_plane(6 * scale, 12), {.albedo = glm::vec3(1)})};
    return scene;
}

/// A wall that stands along the X axis, facing +Z.
Object wall(float scale = 1) {
    return shape(make_box(glm::vec3(6, 4, 1) * scale), {.albedo = glm::vec3(1)},
                 glm::vec3(0, 1, -0.5f) * scale);
}

/// The estimator that docs/effects.md gives, for a floor `gap` radii before a wall, seen at 45 degrees.
double reference_ssao(double gap) {
    double sum = 0;
    constexpr int steps = 200;
    for (int ring = 0; ring < steps; ++ring) {
        for (int arm = 0; arm < steps; ++arm) {
            const glm::dvec3 on_screen =
                polar(exact_pi / 2, (arm + 0.5) / steps * 2 * exact_pi) * ((ring + 0.5) / steps / 2);
            const double height = on_screen.z * std::sqrt(2.0) - gap;
            const double apart = on_screen.x * on_screen.x + gap * gap + height * height;
            if (height > 0) sum += std::max(height * height / apart - 0.02, 0.0) * std::max(1 - apart, 0.0);
        }
    }
    return 1 - 3 * sum / (steps * steps);
}

std::span<const BakedOcclusion> baked_values(const Object& object) {
    return object.model->parts[0].mesh.attribute<BakedOcclusion>();
}

}  // namespace

TEST_CASE("a flat floor gets no SSAO at any scale") {
    const float scale = GENERATE(0.001f, 1.0f, 1000.0f);
    Scene scene = white_floor(scale);
    scene.camera->position->y = GENERATE(0.2f, 2.0f, 20.0f) * scale;
    if (GENERATE(false, true)) scene.camera->lens = Orthographic{7 * scale};
    scene.samples = 4;
    const Image without = light_of(scene);
    scene.ssao = {.half_resolution = GENERATE(false, true)};
    CHECK(light_of(scene) == without);
}

TEST_CASE("SSAO darkens a crease as its formula says, at any scale") {
    const float scale = GENERATE(0.001f, 1.0f, 1000.0f);
    Scene scene = white_floor(scale);
    scene.objects.push_back(wall(scale));
    scene.ssao = {.radius = 2 * scale, .samples = 64, .half_resolution = GENERATE(false, true)};
    const bool parallel = GENERATE(false, true);
    for (const float gap : {0.2f, 0.4f, 1.3f}) {
        const glm::vec3 point(0, 0, gap * scale);
        scene.camera = {.position = point + glm::vec3(0, 40, 40) * scale,
                        .target = point,
                        .lens = parallel ? Lens(Orthographic{4.2f * scale}) : Lens(Perspective{4.3f})};
        CAPTURE(scale, gap, parallel);
        CHECK(center_light(scene).x == Approx(reference_ssao(gap / 2)).margin(0.02));
    }
}

TEST_CASE("SSAO leaves direct light alone, and does not bleed across a depth edge") {
    Scene scene = white_floor();
    scene.objects.push_back(wall());
    scene.ssao = {.radius = 1};
    const float crease = float(center_light(scene).x);
    CHECK(crease < 0.8f);

    // A red card, far in front of the crease.
    scene.objects.push_back(shape(make_box({0.2f, 0.4f, 0.001f}), {.albedo = {1, 0, 0}}, {0.5f, 1, 2.5f}));
    const Image image = light_of(scene);
    float darkest_on_card = 2;
    for (const glm::vec4& pixel : image.pixels<glm::vec4>()) {
        if (pixel.g == 0) darkest_on_card = std::min(darkest_on_card, pixel.r);
    }
    CHECK(darkest_on_card == Approx(1).margin(0.01));

    scene.ambient.reset();
    scene.lights = {{.direction = {0, -1, -1}}};
    const Image with = light_of(scene);
    scene.ssao.reset();
    CHECK(light_of(scene) == with);
}

TEST_CASE("baked occlusion is the cosine-weighted share of the sky that a ball hides") {
    const float scale = GENERATE(0.001f, 1.0f, 1000.0f);
    Scene scene = white_floor(scale);
    const glm::vec3 center(0, 1.5f * scale, 0);
    scene.objects.push_back(shape(make_sphere(scale), {}, center));
    scene.baked_ao = {.distance = 10 * scale, .rays = 512};
    bake_occlusion(scene);
    const auto positions = scene.objects[0].model->parts[0].mesh.positions();
    REQUIRE(baked_values(scene.objects[0]).size() == positions.size());
    double worst = 0;
    for (std::size_t i = 0; i < positions.size(); ++i) {
        const double away = glm::distance(positions[i], center) / scale;
        worst = std::max(
            worst, std::abs(baked_values(scene.objects[0])[i].visibility - (1 - 1.5 / std::pow(away, 3))));
    }
    CHECK(worst < 0.015);

    scene.objects[1].visible = false;
    CHECK(center_light(scene).x == Approx(1 - 1 / 2.25).margin(0.01));
    scene.baked_ao.reset();
    bake_occlusion(scene);
    CHECK(center_light(scene).x == 1);
}

TEST_CASE("baked occlusion reaches only so far, and a mesh with many copies occludes only itself") {
    Scene scene = white_floor();
    scene.objects.push_back(shape(make_torus(), {}, {0, 1, 0}));
    scene.objects[1].instances = {{}, {make_transform({0, 0.7f, 0})}};
    scene.baked_ao = {.distance = 0.6f};
    bake_occlusion(scene);
    CHECK(std::ranges::min(baked_values(scene.objects[0]), {}, &BakedOcclusion::visibility).visibility == 1);
    CHECK(std::ranges::min(baked_values(scene.objects[1]), {}, &BakedOcclusion::visibility).visibility >
          0.9f);
    scene.baked_ao->distance = 3;
    bake_occlusion(scene);
    CHECK(std::ranges::min(baked_values(scene.objects[0]), {}, &BakedOcclusion::visibility).visibility <
          0.8f);
    CHECK(std::ranges::min(baked_values(scene.objects[1]), {}, &BakedOcclusion::visibility).visibility <
          0.8f);
}
