#pragma once

#include <tessera/tessera.hpp>

namespace tessera::test {

inline Object placed(MeshData mesh, const glm::vec3& at, const glm::vec3& turn = glm::vec3(0)) {
    return {.model = make_model(Mesh(std::move(mesh))), .transform = make_transform(at, turn)};
}

/// A ball partly behind a box, a ring that the picture's edge cuts, and a floor.
inline Scene still_life() {
    return {.objects = {placed(make_sphere(0.7f, 48), {0.3f, 0.7f, -0.8f}),
                        placed(make_box({1, 1, 1}), {-0.3f, 0.51f, 0.4f}, {0, 25, 0}),
                        placed(make_torus(0.7f, 0.25f, 24), {2.5f, 0.8f, 0.3f}, {70, 10, 0}),
                        placed(make_plane(12), {0, 0, 0})},
            .camera = Camera{.position = glm::dvec3(0.2, 1.6, 4),
                             .target = glm::dvec3(0.1, 0.6, 0),
                             .lens = Intrinsics{90, 92, 49.3f, 36.1f}},
            .width = 100,
            .height = 75};
}

inline constexpr Distortion barrel{.k1 = -0.3, .k2 = 0.08, .p1 = 0.004, .p2 = -0.003, .s1 = 0.002};

inline void use_fisheye(Scene& scene, float fov_y) {
    scene.camera.value().lens = Perspective{fov_y};
    scene.camera.value().distortion = Distortion{.k1 = 0.02, .k2 = -0.001, .fisheye = true};
}

struct Drawn {
    Image color, depth, ids;

    Drawn(Renderer& renderer, const Scene& scene)
        : color(scene.width, scene.height),
          depth(scene.width, scene.height, PixelFormat::r32f),
          ids(scene.width, scene.height, PixelFormat::r32u) {
        renderer.render(scene, {.color = color.view(), .depth = depth.view(), .ids = ids.view()});
    }
};

inline Drawn draw(const Scene& scene) {
    Renderer renderer;
    return {renderer, scene};
}

}  // namespace tessera::test
