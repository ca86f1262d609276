// What glTF and its extensions ask of materials, beyond the formulas in pbr_test.cpp.
#include "effects/effect_scenes.hpp"

namespace tessera::test {

TEST_CASE("unlit colours are the same beside a physically based surface, which is still tone-mapped") {
    const AlphaMode alpha = GENERATE(AlphaMode::opaque, AlphaMode::blend);
    const Object unlit = shape(
        make_sphere(), {.model = Shading::unlit, .albedo = {1, 0.9f, 0.03f}, .opacity = 0.6f, .alpha = alpha},
        {-2, 0, 0});
    const Object glowing = shape(make_sphere(), {.model = Shading::pbr, .emission = {3, 1, 0.5f}}, {2, 0, 0});
    Scene scene{.width = 32, .height = 16, .samples = GENERATE(1, 4, 8), .exposure = GENERATE(0.0f, -1.0f)};
    scene.camera = {.position = glm::vec3(0, 0, 5), .target = glm::vec3(0), .lens = Orthographic{4}};
    const auto picture_of = [&](std::vector<Object> objects) {
        scene.objects = std::move(objects);
        return render(scene);
    };
    const Image left = picture_of({unlit});
    const Image right = picture_of({glowing});
    const Image both = picture_of({unlit, glowing});
    double worst = 0;
    for (int y = 0; y < 16; ++y) {
        for (int x = 0; x < 32; ++x)
            worst = std::max(worst, largest_difference(both.at(x, y), (x < 16 ? left : right).at(x, y)));
    }
    CHECK(worst <= 1);

    scene.tone_mapping = ToneMapping::neutral;
    CHECK(render(scene).at(8, 8) != left.at(8, 8));
}

TEST_CASE("the sky is tone-mapped whether or not something is unlit") {
    Scene scene{.width = 16, .height = 16};
    scene.camera = {.position = glm::vec3(0, 0, 9), .target = glm::vec3(0)};
    scene.environment = {.map = panorama_of([](const glm::dvec3&) { return glm::dvec3(2, 1, 0.5); }, 16)};
    scene.objects = {shape(make_box(), {.model = Shading::pbr})};
    const Rgba8 sky = render(scene).at(0, 0);
    scene.objects.push_back(shape(make_sphere(), {.model = Shading::unlit}));
    CHECK(render(scene).at(0, 0) == sky);
}

TEST_CASE("a clear coat shines where the base faces away from the light") {
    const glm::vec3 to_eye = polar(0.8, 0);
    Material material{.model = Pbr{.clearcoat = 1, .clearcoat_roughness = 0.3f},
                      .albedo = glm::vec3(0),
                      .fresnel_r0 = glm::vec3(0)};
    const auto shine = [&] {
        Scene scene = floor_seen_from(to_eye, material);
        scene.lights = {{.direction = to_eye * glm::vec3(1, -1, 1)}};
        return center_light(scene).y;
    };
    const double over_flat_base = shine();
    material.normal_map = flat_map({0.97f, 0.5f, 0.67f, 1});
    CHECK(over_flat_base > 0.5);
    CHECK(shine() == Approx(over_flat_base).epsilon(0.01));
}

TEST_CASE("anisotropy follows the normal map's coordinates, whichever its own map uses") {
    Pbr layers{.anisotropy = 1, .anisotropy_map = flat_map({1, 0.5f, 1, 1})};
    Material material{
        .model = layers, .normal_map = flat_map({0.5f, 0.5f, 1, 1}), .metallic = 1, .roughness = 0.3f};
    MeshData floor = make_plane(20);
    floor.tangents.clear();
    for (const glm::vec2& uv : floor.uvs) floor.second_uvs.emplace_back(uv.y, -uv.x);
    const auto shine = [&] {
        Scene scene = floor_seen_from(polar(0.1, 0), material);
        scene.objects = {shape(floor, material)};
        scene.lights = {{.direction = -polar(0.8, 0)}};
        return center_light(scene).y;
    };
    const double along_first_set = shine();
    layers.anisotropy_map.uv_set = 1;
    material.model = layers;
    CHECK(shine() == Approx(along_first_set));
    material.normal_map.uv_set = 1;
    CHECK(shine() < along_first_set / 10);
}

TEST_CASE("lines and points without normals show their colour plus their glow") {
    const MeshData mesh{.positions = {{0, 0, 0}, {0, 0, 0.1f}, {-1, 0, 0}, {1, 0, 0}},
                        .topology = GENERATE(Topology::lines, Topology::points)};
    Material material{.model = Shading::pbr, .albedo = {0.1f, 0.2f, 0}, .emission = {0.5f, 0, 0.25f}};
    Scene scene = dark_scene(9);
    scene.camera = {.position = glm::vec3(0, 0, 5), .target = glm::vec3(0)};
    scene.objects = {shape(mesh, material)};
    CHECK(largest_difference(center_light(scene), {0.6, 0.2, 0.25}) < 1e-6);
    material.model = Shading::unlit;
    scene.objects = {shape(mesh, material)};
    CHECK(largest_difference(center_light(scene), {0.1, 0.2, 0}) < 1e-6);
}

}  // namespace tessera::test
