// Small scenes, rendered to linear floats.
#pragma once

#include <functional>
#include <numbers>

#include <tessera/error.hpp>
#include <tessera/geometry/shapes.hpp>
#include <tessera/geometry/transform.hpp>
#include <tessera/render/renderer.hpp>
#include <tessera/shaders/models/pbr.hpp>

#include "support/catch.hpp"

namespace tessera::test {

inline constexpr double exact_pi = std::numbers::pi;

inline Object shape(MeshData mesh, const Material& material = {}, const glm::vec3& position = {0, 0, 0}) {
    return {.model = make_model(Mesh(std::move(mesh)), material), .transform = make_transform(position)};
}

/// No light, no tone mapping and one sample.
inline Scene dark_scene(int size = 64) {
    Scene scene{.background = {0, 0, 0, 1}, .width = size, .height = size, .samples = 1};
    scene.lights.emplace();
    scene.tone_mapping = ToneMapping::none;
    return scene;
}

/// One pixel, which shows a point of a level floor from a direction. The tangent is +X.
inline Scene floor_seen_from(const glm::vec3& to_eye, const Material& material,
                             const glm::vec3& point = {0, 0, 0}) {
    Scene scene = dark_scene(1);
    scene.camera = {.position = point + to_eye, .target = point, .lens = Orthographic{0.01f}};
    scene.objects = {shape(make_plane(20), material)};
    return scene;
}

inline Image light_of(const Scene& scene, int threads = 0) {
    Image image(scene.width, scene.height, PixelFormat::rgba32f);
    Renderer(threads).render(scene, {.color = image.view()});
    return image;
}

inline glm::dvec3 center_light(const Scene& scene) {
    return light_of(scene).at<glm::vec4>(scene.width / 2, scene.height / 2);
}

inline double largest_difference(const glm::dvec3& a, const glm::dvec3& b) {
    const glm::dvec3 apart = glm::abs(a - b);
    return std::isfinite(apart.x + apart.y + apart.z) ? std::max({apart.x, apart.y, apart.z}) : INFINITY;
}

/// Radians from +Y, and around it from +X towards +Z.
inline glm::dvec3 polar(double tilt, double around) {
    return {std::sin(tilt) * std::cos(around), std::cos(tilt), std::sin(tilt) * std::sin(around)};
}

using LightField = std::function<glm::dvec3(const glm::dvec3& direction)>;

inline std::shared_ptr<const CubeMap> panorama_of(const LightField& light, int width = 256) {
    Image image(width, width / 2, PixelFormat::rgba32f);
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < width; ++x) {
            const glm::dvec3 direction =
                polar((y + 0.5) / image.height() * exact_pi, ((x + 0.5) / width + 0.25) * 2 * exact_pi);
            image.at<glm::vec4>(x, y) = {light(direction), 1};
        }
    }
    return std::make_shared<const CubeMap>(CubeMap::from_panorama(Texture(image)));
}

/// Light whose colour tells its direction.
inline glm::dvec3 compass(const glm::dvec3& direction) { return glm::normalize(direction) * 0.5 + 0.5; }

inline glm::dvec3 integral_over_sphere(const LightField& function, int rings = 200) {
    glm::dvec3 sum(0);
    const double step = exact_pi / rings;
    for (int ring = 0; ring < rings; ++ring) {
        const double tilt = (ring + 0.5) * step;
        for (int i = 0; i < 2 * rings; ++i) sum += function(polar(tilt, (i + 0.5) * step)) * std::sin(tilt);
    }
    return sum * step * step;
}

inline TextureMap flat_map(const glm::vec4& value) {
    Image image(1, 1, PixelFormat::rgba32f);
    image.at<glm::vec4>(0, 0) = value;
    return {std::make_shared<const Texture>(image)};
}

}  // namespace tessera::test
