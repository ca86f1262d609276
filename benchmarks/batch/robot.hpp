// A robot arm as a simulator would draw it: one mesh for each link, and a new transform for each in every
// pose.
#pragma once

#include <cstddef>
#include <vector>

#include <tessera/geometry/shapes.hpp>
#include <tessera/geometry/transform.hpp>
#include <tessera/scene/scene.hpp>

namespace tessera::bench {

inline constexpr int robot_links = 20;
inline constexpr float robot_link_length = 0.1f;

/// About 22,000 triangles, at 128 x 128 in Blinn-Phong with one sample.
inline Scene make_robot() {
    Scene scene{.lights = {{{.direction = {-0.4f, -1, -0.6f}}}},
                .ambient = glm::vec3(0.2f),
                .width = 128,
                .height = 128,
                .samples = 1};
    for (int link = 0; link < robot_links; ++link) {
        MeshData shape = make_sphere(0.14f, 33 + link % 2);
        for (glm::vec3& position : shape.positions) position.y += robot_link_length / 2;
        Material paint;
        paint.albedo = link % 2 == 0 ? glm::vec3(0.8f, 0.3f, 0.05f) : glm::vec3(0.6f);
        scene.objects.push_back({.model = make_model(Mesh(std::move(shape)), paint)});
    }
    return scene;
}

inline void pose_robot(std::size_t pose, Scene& scene) {
    glm::mat4 joint(1);
    for (std::size_t link = 0; link < scene.objects.size(); ++link) {
        const auto degrees = [&](std::size_t step) {
            return float((pose * step + link * link * 7) % 61) - 30;
        };
        joint *= glm::mat4(make_transform(glm::vec3(0), glm::vec3(degrees(3), 0, degrees(5))));
        scene.objects[link].transform = joint;
        joint[3] += joint[1] * robot_link_length;
    }
}

inline std::vector<Camera> robot_cameras() {
    return {{.position = glm::vec3(0, 1.1f, 3), .target = glm::vec3(0, 0.9f, 0)},
            {.position = glm::vec3(2.2f, 2.2f, -1), .target = glm::vec3(0, 0.9f, 0)}};
}

}  // namespace tessera::bench
