// The light that reaches a point from all around: a distant environment, and probes that stand in the scene.
#pragma once

#include <limits>
#include <optional>
#include <vector>

#include <tessera/geometry/bounds.hpp>
#include <tessera/image/cube_sampling.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

/// A cube map, and where in the world it belongs.
struct PlacedCubeMap {
    const CubeMap* map = nullptr;
    float intensity = 1;
    /// Turns the world's directions into the map's.
    std::optional<glm::mat3> rotation;
    /// The point that the map was taken from.
    glm::vec3 center{0};
    /// The room whose walls it shows. Without one, they are infinitely far away.
    std::optional<Bounds> box;
    /// A probe fades out over the last quarter of this distance.
    float radius = std::numeric_limits<float>::infinity();
};

struct Surroundings {
    /// Shows wherever no probe reaches. It is black if it has no map.
    PlacedCubeMap distant;
    std::vector<PlacedCubeMap> probes;

    /// What a surface of some roughness mirrors from a direction, which need not be of unit length.
    [[nodiscard]] Vec3 reflection(const Vec3& position, const Vec3& direction, const Float& roughness) const;
    /// What a white matte surface sends back.
    [[nodiscard]] Vec3 irradiance(const Vec3& position, const Vec3& normal) const;
};

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
