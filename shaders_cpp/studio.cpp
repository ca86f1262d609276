#include <glm/geometric.hpp>

#include <tessera/shaders/studio.hpp>
#include <tessera/simd/lanes.hpp>

namespace tessera {
namespace {

/// A glowing rectangle that faces the centre of the studio, from a distance of 1.
class SoftBox {
public:
    SoftBox(const glm::vec3& towards, const glm::vec2& half_size, float radiance)
        : axis_(glm::normalize(towards)),
          across_(glm::normalize(glm::cross(axis_, glm::vec3(0, 1, 0)))),
          upwards_(glm::cross(across_, axis_)),
          half_size_(half_size),
          radiance_(radiance) {}

    [[nodiscard]] Float light_from(const Vec3& direction) const {
        constexpr float edge_width = 0.05f;
        const Float ahead = max(dot(direction, axis_), 1e-3f);
        const Vec2 from_center = abs(Vec2(dot(direction, across_), dot(direction, upwards_))) * (1 / ahead);
        const Vec2 inside = saturate((half_size_ - from_center) * (1 / edge_width));
        return square(inside.x * inside.y) * radiance_;
    }

private:
    glm::vec3 axis_, across_, upwards_;
    glm::vec2 half_size_;
    float radiance_;
};

}  // namespace

CubeMap make_studio() {
    // Placed for the automatic view, which looks from +X, +Y and +Z.
    const std::array boxes{
        SoftBox({-0.4f, 0.6f, 0.7f}, {0.4f, 0.3f}, 4.2f),    // The key, above the camera's left.
        SoftBox({0.95f, 0.3f, 0.15f}, {0.2f, 0.42f}, 3.0f),  // The fill, on its right.
        SoftBox({-0.7f, 0.4f, -0.6f}, {0.5f, 0.14f}, 3.5f),  // Two behind, to draw the outline.
        SoftBox({0.3f, 0.5f, -0.85f}, {0.14f, 0.36f}, 3.5f),
    };
    return CubeMap::from_function(128, [&](const Vec3& direction) {
        const Float ground = mix(Float(0.22f), 0.48f, sqrt(saturate(-direction.y)));
        const Float walls = mix(Float(0.62f), 0.26f, saturate(direction.y));
        Float light = mix(ground, walls, smoothstep(-0.03f, 0.03f, direction.y));
        for (const SoftBox& box : boxes) light += box.light_from(direction);
        return Vec3(light);
    });
}

}  // namespace tessera
