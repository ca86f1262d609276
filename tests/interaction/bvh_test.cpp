#include <cmath>
#include <random>

#include <glm/geometric.hpp>

#include <tessera/geometry/bvh.hpp>
#include <tessera/geometry/shapes.hpp>

#include "support/catch.hpp"

using namespace tessera;

namespace {

glm::vec3 random_point(std::mt19937& random) {
    std::uniform_real_distribution<float> value(-1, 1);
    return glm::vec3{value(random), value(random), value(random)};
}

/// Tries every triangle, by solving for the point in its plane.
std::optional<RayHit> closest_of_all(const std::vector<glm::vec3>& corners, const Ray& ray) {
    std::optional<RayHit> closest;
    for (std::uint32_t i = 0; i < corners.size() / 3; ++i) {
        const glm::dvec3 a = corners[i * 3], b = corners[i * 3 + 1], c = corners[i * 3 + 2];
        const glm::dvec3 x =
            glm::inverse(glm::dmat3(b - a, c - a, -glm::dvec3(ray.direction))) * (glm::dvec3(ray.origin) - a);
        if (x.x < 0 || x.y < 0 || x.x + x.y > 1 || x.z < ray.min_distance || x.z > ray.max_distance) continue;
        if (!closest || x.z < closest->distance) closest = {float(x.z), i, {1 - x.x - x.y, x.x, x.y}};
    }
    return closest;
}

}  // namespace

TEST_CASE("A BVH finds what trying every triangle finds") {
    std::mt19937 random(1);
    MeshData soup;
    for (int i = 0; i < 5000; ++i) {
        const glm::vec3 center = random_point(random);
        for (int corner = 0; corner < 3; ++corner)
            soup.positions.push_back(center + random_point(random) * 0.1f);
    }
    const Bvh bvh{Mesh(soup)};
    int hits = 0;
    for (int i = 0; i < 300; ++i) {
        const Ray ray{random_point(random), random_point(random), 0.05f, 0.6f};
        const auto expected = closest_of_all(soup.positions, ray), found = bvh.closest_hit(ray);
        REQUIRE(found.has_value() == expected.has_value());
        REQUIRE(bvh.any_hit(ray) == expected.has_value());
        if (!found) continue;
        ++hits;
        CHECK(found->triangle == expected->triangle);
        CHECK(std::abs(found->distance - expected->distance) < 1e-4f);
        CHECK(glm::distance(found->weights, expected->weights) < 1e-3f);
    }
    CHECK(hits > 50);
    CHECK(hits < 290);
}

TEST_CASE("No ray slips through a vertex or an edge") {
    const Mesh plane(make_plane(2, 16));
    const Bvh bvh(plane);
    for (const glm::vec3& vertex : plane.positions()) {
        CHECK(bvh.any_hit({vertex + glm::vec3(0, 1, 0), {0, -1, 0}}));
        const glm::vec3 eye(0.3f, 1.7f, -0.9f);
        if (std::abs(vertex.x) < 1 && std::abs(vertex.z) < 1) CHECK(bvh.any_hit({eye, vertex - eye}));
    }
}

TEST_CASE("A ray can pass through the backs of triangles") {
    const Bvh box{Mesh(make_box())};
    for (int axis = 0; axis < 6; ++axis) {
        glm::vec3 direction(0);
        direction[axis % 3] = axis < 3 ? 1 : -1;
        CHECK(box.any_hit({glm::vec3(0), direction}));
        CHECK_FALSE(box.any_hit({glm::vec3(0), direction}, RaySides::front));
        CHECK(box.closest_hit({direction * -3.0f, direction}, RaySides::front).value().distance == 2);
    }
}

TEST_CASE("Of coincident triangles the first is hit, and those that are not finite never") {
    MeshData stack{.positions = {{NAN, 0, 1}, {1, 0, 1}, {0, 1, 1}}};
    for (int i = 0; i < 1000; ++i)
        stack.positions.insert(stack.positions.end(), {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}});
    const Bvh bvh{Mesh(stack)};
    CHECK(bvh.closest_hit({{0.2f, 0.2f, 2}, {0, 0, -1}}).value().triangle == 1);
    CHECK_FALSE(bvh.any_hit({{0.2f, 0.2f, 2}, glm::vec3(0)}));
    CHECK_FALSE(bvh.any_hit({{0.2f, NAN, 2}, {0, 0, -1}}));
    stack.topology = Topology::points;
    CHECK_FALSE(Bvh(Mesh(stack)).any_hit({{0, 0, 2}, {0, 0, -1}}));
}
