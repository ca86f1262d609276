// Glass before a glowing wall, seen along -Z, so that each pixel can be worked out by hand.
#pragma once

#include <tessera/shaders/lighting.hpp>
#include <tessera/shaders/models/pbr.hpp>

#include "render/floor_scene.hpp"

namespace tessera::testing {

inline constexpr int glass_pixels = 64;
inline constexpr float wall_z = -3;
/// What one boundary of index 1.5 lets through head-on.
inline constexpr double head_on = 0.96;

/// Its colour tells where a ray has landed: red rises with x, green with y, and blue with x again.
struct PlaceAsColor {
    static constexpr ModelNeeds needs{.lights = false};

    Vec3 operator()(const Surface& surface, const Lighting& /*lighting*/) const {
        return Vec3(surface.position.x, surface.position.y, surface.position.x) * 0.05f + 0.5f;
    }
};

inline Material glass(Pbr layers = {}, const glm::vec3& tint = glm::vec3(1), float roughness = 0) {
    if (layers.transmission == 0) layers.transmission = 1;
    return {.model = layers, .albedo = tint, .roughness = roughness};
}

inline Material glowing(const glm::vec3& color) { return {.model = Shading::unlit, .albedo = color}; }

/// A square that faces the camera.
inline Object pane(const Material& material, const glm::vec3& center, float size = 2) {
    return object_of(make_plane(size), material, make_transform(center, {90, 0, 0}));
}

inline Object wall(const Material& material = glowing(glm::vec3(1))) {
    return pane(material, {0, 0, wall_z}, 20);
}

/// Without lights or tone mapping. The picture shows x and y from -2 to 2.
inline Scene glass_scene(std::vector<Object> objects) {
    Scene scene{.objects = std::move(objects), .width = glass_pixels, .height = glass_pixels, .samples = 1};
    scene.camera = Camera{glm::vec3(0, 0, 6), glm::vec3(0), {0, 1, 0}, Orthographic{4}};
    scene.lights.emplace();
    scene.tone_mapping = ToneMapping::none;
    return scene;
}

inline Image linear_picture(const Scene& scene) {
    Image image(scene.width, scene.height, PixelFormat::rgba32f);
    Renderer().render(scene, {.color = image.view()});
    return image;
}

inline glm::dvec3 color_at(const Image& image, int x = glass_pixels / 2, int y = glass_pixels / 2) {
    return image.at<glm::vec4>(x, y);
}

}  // namespace tessera::testing
