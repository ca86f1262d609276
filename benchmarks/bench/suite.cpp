#include "suite.hpp"

#include <tessera/geometry/shapes.hpp>
#include <tessera/geometry/transform.hpp>

#include "effect_scenes.hpp"
#include "light_scenes.hpp"
#include "stress.hpp"

namespace tessera::bench {
namespace {

TextureMap checker_map() {
    constexpr int size = 1024;
    Image image(size, size);
    for (int y = 0; y < size; ++y) {
        for (int x = 0; x < size; ++x) {
            image.at(x, y) =
                (x / 32 + y / 32) % 2 == 0 ? Rgba8(225, 220, 205, 255) : Rgba8(90, 110, 140, 255);
        }
    }
    return {std::make_shared<const Texture>(image)};
}

Object glossy(MeshData shape, const glm::vec3& albedo, const glm::vec3& position) {
    const Material material{.albedo = albedo, .specular = glm::vec3(0.25f), .shininess = 48};
    return {.model = make_model(Mesh(std::move(shape)), material),
            .transform = make_transform(position),
            .cull = Cull::back};
}

/// A textured floor under one shadowing light, at 1080p with one sample.
Scene stage(float floor_size, const glm::vec3& eye) {
    Scene scene{.ambient = glm::vec3(0.12f), .width = 1920, .height = 1080, .samples = 1};
    scene.camera = {.position = eye, .target = glm::vec3(0, 0.5f, 0)};
    scene.lights = {{.intensity = 0.9f, .direction = {-0.6f, -1, -0.3f}, .shadow = ShadowSettings{}}};
    scene.objects.push_back(glossy(make_plane(floor_size), glm::vec3(1), glm::vec3(0)));
    scene.objects.back().material.set(&Material::albedo_map, checker_map());
    return scene;
}

/// Few triangles: the time goes into shading.
Scene still_life() {
    Scene scene = stage(16, {3, 4, 6});
    scene.objects.push_back(glossy(make_sphere(), {0.8f, 0.15f, 0.1f}, {0, 1, 0}));
    scene.objects.push_back(glossy(make_torus(), {0.9f, 0.6f, 0.1f}, {2.4f, 0.35f, 0.5f}));
    scene.objects.push_back(glossy(make_box(glm::vec3(1.4f)), {0.15f, 0.5f, 0.3f}, {-2.4f, 0.7f, 0.5f}));
    scene.lights->push_back(
        {.type = LightType::point, .color = {1, 0.6f, 0.3f}, .intensity = 0.5f, .position = {2, 2, 3}});
    return scene;
}

Scene still_life_msaa() {
    Scene scene = still_life();
    scene.samples = 4;
    return scene;
}

/// 6.5 million small triangles: the time goes into geometry.
Scene crowd() {
    constexpr int side = 40;
    Scene scene = stage(130, {55, 40, 70});
    Object rings = glossy(make_torus(), {0.8f, 0.45f, 0.2f}, glm::vec3(0));
    rings.instances.emplace();
    for (int i = 0; i < side * side; ++i) {
        const glm::vec3 place(glm::ivec3(i % side, 0, i / side) - glm::ivec3(side / 2, 0, side / 2));
        rings.instances->push_back(
            {make_transform(place * 3.f + glm::vec3(0, 1.35f, 0), {90, float(i * 47), 0})});
    }
    scene.objects.push_back(std::move(rings));
    return scene;
}

}  // namespace

std::vector<SuiteEntry> suite() {
    std::vector<SuiteEntry> entries{
        {"still-life", still_life},
        {"still-life-msaa", still_life_msaa},
        {"crowd", crowd},
    };
    for (const SuiteEntry& entry : stress::entries()) entries.push_back(entry);
    return entries;
}

std::vector<SuiteEntry> whole_suite() {
    std::vector<SuiteEntry> all = suite();
    std::ranges::copy(light_entries(), std::back_inserter(all));
    std::ranges::copy(effect_entries(), std::back_inserter(all));
    return all;
}

}  // namespace tessera::bench
