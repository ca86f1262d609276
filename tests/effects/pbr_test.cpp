#include <random>

#include <tessera/shaders/microfacets.hpp>

#include "effects/pbr_reference.hpp"

using namespace tessera;
using namespace tessera::test;

TEST_CASE("pbr under a light is glTF's BRDF, plain and brushed") {
    std::mt19937 random(1);
    const auto unit = [&] { return float(random() % 1001) / 1000; };
    for (int i = 0; i < 200; ++i) {
        Material material{.model = Shading::pbr, .albedo = {unit(), unit(), unit()}};
        material.metallic = i % 4 < 2 ? 1 : unit();
        material.roughness = 0.08f + 0.92f * unit();
        material.model = Pbr{.anisotropy = i % 2 == 0 ? 0 : unit(), .anisotropy_rotation = 360 * unit()};
        // Towards grazing, a matte base gets less than in glTF: see the furnace below.
        const glm::dvec2 view{unit() * (material.metallic == 1 ? 1.5 : 0.5), unit() * 7.0};
        const glm::dvec2 light =
            i % 5 == 0 ? view + glm::dvec2(0.01, exact_pi) : glm::dvec2{unit() * 1.5, unit() * 7.0};
        const glm::dvec3 v = polar(view.x, view.y);
        const glm::dvec3 l = polar(light.x, light.y);
        const glm::dvec3 expected = reference_pbr(material, l, v);
        CAPTURE(i);
        CHECK(largest_difference(lit_floor(material, l, v), expected) < 0.002 * (1 + glm::length(expected)));
    }
}

TEST_CASE("an anisotropy map turns and scales the factor") {
    Material mapped{.model = Shading::pbr, .metallic = 1, .roughness = 0.3f};
    Material plain = mapped;
    mapped.model =
        Pbr{.anisotropy = 0.8f, .anisotropy_rotation = 20, .anisotropy_map = flat_map({0.8f, 0.9f, 0.5f, 1})};
    plain.model = Pbr{.anisotropy = 0.4f, .anisotropy_rotation = 20 + glm::degrees(std::atan2(0.8f, 0.6f))};
    const glm::dvec3 l = polar(0.6, 1);
    const glm::dvec3 v = polar(0.3, 3);
    CHECK(largest_difference(lit_floor(mapped, l, v), reference_pbr(plain, l, v)) < 1e-3);
}

TEST_CASE("a clear coat reads its three maps, and dims the base and its glow") {
    Material material{
        .model = Shading::pbr, .albedo = {0.8f, 0.1f, 0.1f}, .emission = {0, 0.2f, 0.4f}, .metallic = 1};
    material.model = Pbr{.clearcoat = 0.9f,
                         .clearcoat_map = flat_map({0.5f, 0, 0, 1}),
                         .clearcoat_roughness = 0.8f,
                         .clearcoat_roughness_map = flat_map({0, 0.5f, 0, 1}),
                         .clearcoat_normal_map = flat_map({0.6f, 0.55f, 1, 1})};
    const glm::dvec3 n = glm::normalize(glm::dvec3(0.2, 1, -0.1));
    for (const double tilt : {0.1, 0.7, 1.2}) {
        const glm::dvec3 v = polar(tilt, 0.5);
        const glm::dvec3 l = polar(0.5, 4);
        const glm::dvec3 coat(exact_pi * reference_lobe(n, l, v, 0.4) * glm::dot(n, l));
        const glm::dvec3 expected = glm::mix(reference_pbr(material, l, v) + glm::dvec3(material.emission),
                                             coat, 0.45 * reference_fresnel(0.04, glm::dot(n, v)));
        CHECK(largest_difference(lit_floor(material, l, v), expected) < 1e-4);
    }
}

TEST_CASE("an occlusion map dims ambient light alone, whether or not it shares a texture") {
    Material material{
        .model = Shading::pbr, .occlusion_map = flat_map({0.2f, 1, 1, 1}), .occlusion_strength = 0.5f};
    material.metallic_roughness_map = GENERATE(true, false) ? material.occlusion_map : flat_map(glm::vec4(1));
    Scene scene = floor_seen_from(floor_normal, material);
    scene.ambient = glm::vec3(0.5f);
    scene.lights = {Light{}};
    CHECK(center_light(scene).x ==
          Approx(reference_pbr(material, floor_normal, floor_normal).x + 0.5 * 0.8 * 0.6).margin(1e-3));
}

TEST_CASE("the lobe's table is its integral") {
    for (const double roughness : {0.3, 0.55, 1.0}) {
        for (const double tilt : {0.0, 0.9, 1.35}) {
            const glm::dvec3 v = polar(tilt, 0);
            const glm::dvec3 expected = integral_over_sphere([&](const glm::dvec3& l) {
                const double grazing = reference_fresnel(0, glm::dot(v, glm::normalize(l + v)));
                return glm::dvec3(1 - grazing, grazing, 0) * reference_lobe(floor_normal, l, v, roughness) *
                       l.y;
            });
            const LobeAlbedo found = lobe_albedo(v.y, roughness);
            CAPTURE(roughness, tilt);
            CHECK(largest_difference({found.scale[0], found.bias[0], 0}, expected) < 0.006);
        }
    }
}

TEST_CASE("white pbr never gains energy in a furnace of lights, and vanishes in a white environment") {
    Material material{.model = Shading::pbr, .albedo = glm::vec3(1)};
    material.metallic = GENERATE(0.0f, 0.5f, 1.0f);
    material.roughness = GENERATE(0.35f, 0.6f, 1.0f);
    const float anisotropy = GENERATE(0.0f, 0.8f);
    const float clearcoat = GENERATE(0.0f, 1.0f);
    material.model = Pbr{.anisotropy = anisotropy, .clearcoat = clearcoat, .clearcoat_roughness = 0.4f};
    static const auto white = panorama_of([](const glm::dvec3&) { return glm::dvec3(1); }, 8);
    static const std::vector<Light> lights = furnace_lights();
    for (const double tilt : {0.0, 1.0, 1.4, 1.52}) {
        CAPTURE(material.metallic, material.roughness, anisotropy, clearcoat, tilt);
        Scene scene = floor_seen_from(polar(tilt, 0.7), material);
        scene.environment = {.map = white, .sky = false};
        CHECK(center_light(scene).x == Approx(1).margin(1e-3));
        scene.environment.reset();
        scene.lights = lights;
        const double reflected = center_light(scene).x;
        CHECK(reflected < 1.005);  // The lights are only so fine.
        CHECK(reflected > (material.metallic == 0 && clearcoat == 0 ? 0.75 : 0.25));
    }
}

TEST_CASE("pbr has no NaN or black pixel at grazing angles or zero roughness") {
    Material material{.model = Shading::pbr, .roughness = 0};
    material.metallic = GENERATE(0.0f, 1.0f);
    const float anisotropy = GENERATE(0.0f, 1.0f);
    const float clearcoat = GENERATE(0.0f, 1.0f);
    material.model = Pbr{.anisotropy = anisotropy, .clearcoat = clearcoat};
    // Along the outline, this turns normals away from the eye.
    if (GENERATE(false, true)) material.normal_map = flat_map({0.9f, 0.5f, 0.7f, 1});
    MeshData sphere = make_sphere(1, 12);
    if (GENERATE(false, true)) sphere.uvs.clear();

    Scene scene = dark_scene();
    scene.samples = 4;
    scene.background = glm::vec4(1);
    scene.camera = {.position = glm::vec3(0, 0, 3), .target = glm::vec3(0), .lens = Orthographic{2.1f}};
    scene.lights = {{.direction = {0, 0, 1}}, {.direction = {0, 0, -1}}, {.direction = {1, 0, 0}}};
    scene.environment.emplace();
    scene.objects = {shape(sphere, material)};
    const Image image = light_of(scene);
    CHECK(std::ranges::all_of(image.pixels<float>(),
                              [](float value) { return value > 0.01f && std::isfinite(value); }));
}
