// Scenes whose time goes into primitives and draws.
#include <glm/geometric.hpp>

#include <tessera/simd/portable_math.hpp>

#include "props.hpp"
#include "stress.hpp"

namespace tessera::bench::stress {

/// A tangle of 2,000 rods in one mesh: triangles hundreds of pixels long and about one wide, at every angle.
Scene thin_triangles() {
    Scene scene = props::sunlit({0, 2, 14}, {0, 0, 0}, props::Shadows::no);
    props::Dice dice;
    const MeshData rod = props::make_tube(0.012f, 7, 8, 1);
    MeshData rods;
    for (int i = 0; i < 2000; ++i) props::append(rods, rod, dice.tumbled({-7, -3, -4}, {7, 3, 2}));
    scene.objects = {props::solid(std::move(rods), props::glossy({0.8f, 0.65f, 0.3f}))};
    return scene;
}

/// Like a scan: one lumpy ball of 2 million triangles, most of them smaller than a pixel.
Scene subpixel_triangles() {
    Scene scene = props::sunlit({0, 1, 3.3f}, {0, 0, 0}, props::Shadows::no);
    MeshData ball = make_sphere(1, 1414);
    for (glm::vec3& p : ball.positions)
        p *= 1 + 0.04f * portable::sin(p.x * 17) * portable::sin(p.y * 19) * portable::sin(p.z * 13);
    ball.normals.clear();
    scene.objects = {props::solid(std::move(ball), props::glossy({0.75f, 0.6f, 0.5f}))};
    return scene;
}

/// A belt of 100,000 boxes, each with a colour of its own.
Scene many_instances() {
    Scene scene = props::sunlit({0, 60, 130}, {0, -10, 0}, props::Shadows::no);
    props::Dice dice;
    Object boxes = props::solid(make_box(glm::vec3(0.45f)), props::glossy(glm::vec3(1)));
    for (ObjectInstance& box : boxes.instances.emplace(100'000)) {
        box.transform = dice.tumbled({-90, -5, -90}, {90, 5, 70});
        box.material.set(&Material::albedo, dice.color());
    }
    scene.objects.push_back(std::move(boxes));
    return scene;
}

/// Like a CAD assembly: 10,000 objects that share neither mesh nor material.
Scene many_draws() {
    constexpr int side = 100;
    Scene scene = props::sunlit({0, 55, 85}, {0, 0, 8}, props::Shadows::no);
    props::Dice dice;
    for (int i = 0; i < side * side; ++i) {
        const glm::vec3 size = dice.within({0.4f, 0.4f, 0.4f}, {0.9f, 2, 0.9f});
        MeshData shape = i % 2 == 0 ? make_box(size) : make_sphere(size.x / 2, 10);
        scene.objects.push_back(props::solid(std::move(shape), props::glossy(dice.color()),
                                             make_transform(props::grid_place(i, side))));
    }
    return scene;
}

/// 2,000 streamlines of 100 segments each. At 720p, lines are one pixel wide.
Scene lines() {
    constexpr int segments = 100;
    Scene scene = props::sunlit({0, 5, 15}, {0, 0, 0}, props::Shadows::no);
    scene.width = 1280;
    scene.height = 720;
    props::Dice dice;
    MeshData flow{.topology = Topology::lines};
    for (int line = 0; line < 2000; ++line) {
        glm::vec3 p = dice.within({-7, -3, -4}, {7, 3, 4});
        for (int step = 0; step <= segments; ++step) {
            const auto index = std::uint32_t(flow.positions.size());
            if (step > 0) flow.indices.insert(flow.indices.end(), {index - 1, index});
            const glm::vec3 velocity(portable::sin(p.z) + portable::cos(p.y),
                                     portable::sin(p.x) + portable::cos(p.z),
                                     portable::sin(p.y) + portable::cos(p.x));
            flow.positions.push_back(p);
            flow.colors.emplace_back(velocity / 4.0f + 0.5f, 1);
            p += velocity * 0.04f;
        }
    }
    scene.objects = {props::solid(std::move(flow), {.albedo = glm::vec3(1)})};
    return scene;
}

/// A survey of hills: a million coloured points in no order. At 720p, points are two pixels wide.
Scene points() {
    Scene scene = props::sunlit({0, 7, 13}, {0, -1, 0}, props::Shadows::no);
    scene.width = 1280;
    scene.height = 720;
    props::Dice dice;
    MeshData cloud{.topology = Topology::points};
    for (int i = 0; i < 1'000'000; ++i) {
        glm::vec3 p = dice.within({-9, 0, -9}, {9, 0.03f, 6});
        p.y += portable::sin(p.x * 0.8f) * portable::cos(p.z * 0.9f);
        cloud.positions.push_back(p);
        cloud.colors.emplace_back(0.4f + 0.35f * p.y, 0.45f, 0.3f - 0.25f * p.y, 1);
    }
    scene.objects = {props::solid(std::move(cloud), {.albedo = glm::vec3(1)})};
    return scene;
}

}  // namespace tessera::bench::stress
