#pragma once

#include <tessera/shaders/lighting.hpp>

#include "effects/effect_scenes.hpp"

namespace tessera::test {

inline Scene dark_photo(int size) {
    Scene scene = dark_scene(size);
    scene.quality = Quality::photo;
    return scene;
}

/// So many samples in every pixel, and no filter.
inline Photo plain_samples(int count, int bounces = 6) {
    return {.noise = 0, .max_samples = count, .bounces = bounces, .denoise = false};
}

inline Environment even_sky(float light = 1) {
    static const auto map = panorama_of([](const glm::dvec3&) { return glm::dvec3(1); }, 8);
    return {.map = map, .intensity = light, .sky = true};
}

/// From straight above, with +X to the right and +Z downwards.
inline Camera from_above(float height_seen, const glm::dvec3& target = {0, 0, 0}) {
    return {.position = target + glm::dvec3(0, 9, 0),
            .target = target,
            .up = {0, 0, -1},
            .lens = Orthographic{height_seen}};
}

inline Material glowing(const glm::vec3& light) { return {.albedo = glm::vec3(0), .emission = light}; }

inline Material solid_glass(Pbr layers = {}) {
    layers.transmission = layers.thickness = 1;
    return {.model = layers, .albedo = glm::vec3(1), .roughness = 0};
}

inline glm::dvec4 mean_of(const Image& image) {
    glm::dvec4 sum(0);
    for (const glm::vec4& pixel : image.pixels<glm::vec4>()) sum += pixel;
    return sum / double(image.width() * image.height());
}

/// Draws a scene twice, to compare the two.
template <class Change>
std::array<Image, 2> before_and_after(Scene scene, Change change) {
    Image before = light_of(scene);
    change(scene);
    return {std::move(before), light_of(scene)};
}

}  // namespace tessera::test
