// Scenes whose time goes into pixels.
#include <glm/geometric.hpp>

#include <tessera/shaders/studio.hpp>

#include "props.hpp"
#include "stress.hpp"

namespace tessera::bench::stress {
namespace {

/// Four leaves, which cover about half of the card.
TextureMap leaf_card() {
    return props::paint(256, [](int x, int y) {
        const glm::vec2 p = (glm::vec2(x % 128, y % 128) - 63.5f) / 64.0f;
        const bool is_leaf = std::abs(p.x) < 0.8f * (1 - p.y * p.y);
        return Rgba8(50 + x / 4, std::abs(p.x) < 0.04f ? 190 : 120 + y / 6, 40, is_leaf ? 255 : 0);
    });
}

}  // namespace

/// 600 large slabs in one mesh and in no order, about 40 deep at each pixel.
Scene overdraw() {
    Scene scene = props::sunlit({0, 0, 16}, {0, 0, 0}, props::Shadows::no);
    props::Dice dice;
    const MeshData slab = make_box({8, 8, 0.3f});
    MeshData heap;
    for (int i = 0; i < 600; ++i) props::append(heap, slab, dice.tumbled({-13, -8, -16}, {13, 8, 0}));
    Material material = props::glossy(glm::vec3(1));
    material.albedo_map =
        props::paint(512, [](int x, int y) { return Rgba8(120 + x / 4, 90 + y % 64, 80, 255); });
    scene.objects = {props::solid(std::move(heap), material)};
    return scene;
}

/// A wood of 144 trees, each of 200 cut-out cards that cast shadows.
Scene foliage() {
    constexpr int side = 12;
    Scene scene = props::sunlit({3, 9, 30}, {0, 2, 6}, props::Shadows::yes);
    props::Dice dice;
    MeshData crown;
    for (int i = 0; i < 200; ++i)
        props::append(crown, make_plane(0.8f), dice.tumbled({-1.2f, 2, -1.2f}, {1.2f, 4.5f, 1.2f}));
    Object leaves = props::solid(
        std::move(crown), {.albedo = glm::vec3(1), .albedo_map = leaf_card(), .alpha = AlphaMode::mask});
    leaves.cull = Cull::none;
    leaves.instances.emplace();
    for (int i = 0; i < side * side; ++i) {
        const glm::vec3 place = props::grid_place(i, side) * 4.0f + dice.within({-1, 0, -1}, {1, 0, 1});
        leaves.instances->push_back({make_transform(place, {0, dice.between(0, 360), 0})});
    }
    Object trunks = props::solid(props::make_tube(0.15f, 3, 8, 1), {.albedo = {0.25f, 0.15f, 0.08f}});
    trunks.instances = leaves.instances;
    scene.objects = {props::tiled_floor(56), leaves, trunks};
    return scene;
}

/// Eight tinted panes, each over about half of the picture.
Scene glass() {
    Scene scene = props::table_top();
    props::Dice dice;
    for (int i = 0; i < 8; ++i) {
        Material tinted = props::glossy(dice.color());
        tinted.alpha = AlphaMode::blend;
        tinted.opacity = 0.15f;
        const glm::vec3 place(dice.between(-1.2f, 2), 1.6f, 1.3f + 0.2f * float(i));
        scene.objects.push_back(props::solid(make_plane(3.2f), tinted, make_transform(place, {90, 0, 0})));
    }
    return scene;
}

/// A wall of 24 textures of 2048 x 2048, each turned and seen at one to two texels a pixel.
Scene large_textures() {
    Scene scene = props::sunlit({0.6f, 0.3f, 5}, {0, 0, 0}, props::Shadows::no);
    props::Dice dice;
    for (int i = 0; i < 24; ++i) {
        Material material = props::glossy(glm::vec3(1));
        const glm::ivec3 hue = dice.color() * 160.0f;
        material.albedo_map =
            props::paint(2048, [&](int x, int y) { return Rgba8(hue + (x ^ y) % 64 + x * y % 31, 255); });
        MeshData panel = make_plane(1);
        const glm::mat2 turn(make_transform(glm::vec3(0), {0, 0, dice.between(0, 360)}, glm::vec3(0.22f)));
        for (glm::vec2& uv : panel.uvs) uv = turn * uv;
        const glm::vec3 place = (glm::vec3(glm::ivec3(i % 6, i / 6, 0)) - glm::vec3(2.5f, 1.5f, 0));
        scene.objects.push_back(props::solid(std::move(panel), material, make_transform(place, {90, 0, 0})));
    }
    return scene;
}

/// Physically based balls and rings with three maps each,
/// under an environment that shows as the sky, and a sun.
Scene image_based_light() {
    Scene scene = props::sunlit({1, 3.5f, 9.5f}, {0, 0.6f, 0}, props::Shadows::yes);
    scene.ambient.reset();
    scene.shading = Shading::pbr;
    scene.environment = Environment{.map = std::make_shared<const CubeMap>(make_studio())};
    scene.objects = {props::tiled_floor(14)};
    const auto ridges = [](int x, int y) {
        return Rgba8(96 + std::abs(x % 64 - 32) * 2, 96 + std::abs(y % 64 - 32) * 2, 245, 255);
    };
    const auto wear = [](int x, int y) { return Rgba8(255, 150 + (x ^ y) % 100, 255, 255); };
    Material material{.albedo_map = props::paint(
                          1024, [](int x, int y) { return Rgba8(glm::ivec3(200 + (x ^ y) % 50), 255); }),
                      .normal_map = props::paint(1024, ridges, PixelFormat::rgba8),
                      .metallic_roughness_map = props::paint(1024, wear, PixelFormat::rgba8)};
    props::Dice dice;
    for (int i = 0; i < 16; ++i) {
        material.albedo = dice.color();
        material.metallic = i % 3 == 0 ? 0 : 1;
        material.roughness = dice.between(0.15f, 0.9f);
        const glm::vec3 place = props::grid_place(i, 4) * 2.6f + glm::vec3(0, 1, 0);
        scene.objects.push_back(props::solid(i % 2 == 0 ? make_sphere() : make_torus(0.8f), material,
                                             make_transform(place, {50, 0, 0})));
    }
    return scene;
}

/// 64 x 64 with four samples, as for a data set: the fixed costs of a frame.
Scene thumbnail() {
    Scene scene = props::table_top();
    scene.width = scene.height = 64;
    scene.samples = 4;
    scene.lights->front().shadow->size = 256;
    return scene;
}

Scene ultra_hd() {
    Scene scene = props::table_top();
    scene.width = 3840;
    scene.height = 2160;
    return scene;
}

}  // namespace tessera::bench::stress
