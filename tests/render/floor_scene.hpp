// A floor seen from straight above, so that each pixel's point and light can be worked out by hand.
#pragma once

#include <functional>

#include <tessera/error.hpp>
#include <tessera/geometry/shapes.hpp>
#include <tessera/geometry/transform.hpp>
#include <tessera/render/renderer.hpp>

#include "support/catch.hpp"
#include "support/random.hpp"
#include "support/reference.hpp"

namespace tessera::testing {

inline constexpr int floor_pixels = 64;
inline constexpr glm::vec3 floor_eye(0, 2, 0);

inline Object object_of(const MeshData& data, const Material& material = {},
                        const glm::mat4& transform = glm::mat4(1)) {
    return {.model = make_model(Mesh(data), material), .transform = transform};
}

/// The picture shows x and z from -2 to 2, with +Z downwards: exactly the default mesh, and its texture.
inline Scene floor_scene(const Material& material, std::vector<Light> lights,
                         const MeshData& mesh = make_plane(4)) {
    Scene scene;
    scene.objects = {object_of(mesh, material)};
    scene.camera = Camera{floor_eye, glm::vec3(0), {0, 0, -1}, Perspective{90}};
    scene.lights = std::move(lights);
    scene.width = scene.height = floor_pixels;
    scene.samples = 1;
    return scene;
}

/// Shadow maps leave out the open parts of a lone flat mesh. With two copies of it they hold it all.
inline void draw_floor_twice(Scene& scene) { scene.objects[0].instances.emplace(2); }

/// The worst difference, in 8-bit levels, from the linear colour expected at each point of the floor.
/// Points where the expected red is negative are left out.
inline double levels_off(const Scene& scene, const std::function<glm::dvec3(glm::dvec3 point)>& expected) {
    const Image image = render(scene);
    WorstError error;
    for (int y = 0; y < floor_pixels; ++y) {
        for (int x = 0; x < floor_pixels; ++x) {
            const glm::dvec2 at = (glm::dvec2(x, y) + 0.5) * (4.0 / floor_pixels) - 2.0;
            const glm::dvec3 color = expected({at.x, 0, at.y});
            if (color.r < 0) continue;
            for (int c = 0; c < 3; ++c)
                error.add(image.at(x, y)[c], 255 * exact_srgb(std::min(color[c], 1.0)));
        }
    }
    return error.value;
}

/// Nearest-filtered linear colours, side by side.
inline TextureMap map_of(const std::vector<glm::vec4>& texels) {
    Image image(int(texels.size()), 1, PixelFormat::rgba32f);
    std::ranges::copy(texels, image.pixels<glm::vec4>().begin());
    return {std::make_shared<Texture>(image), Sampler::nearest()};
}

}  // namespace tessera::testing
