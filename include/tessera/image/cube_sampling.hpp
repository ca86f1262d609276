// Reading cube maps in a shader. Directions need not be of unit length, and any is safe, NaN included.
#pragma once

#include <tessera/image/cube_map.hpp>
#include <tessera/simd/lanes.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

/// The light from one direction.
Vec3 sample(const CubeMap& map, const Vec3& direction);
/// Its mean over the GGX lobe of a roughness, around that direction.
Vec3 sample(const CubeMap& map, const Vec3& direction, const Float& roughness);
/// Its cosine-weighted mean around a normal: what a white matte surface sends back.
Vec3 sample_irradiance(const CubeMap& map, const Vec3& normal);

/// The directions of a face's centre, and of right and down in its image.
struct CubeFace {
    glm::vec3 forward, right, down;
};

inline constexpr std::array<CubeFace, 6> cube_faces{{
    {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
    {{-1, 0, 0}, {0, 0, 1}, {0, -1, 0}},
    {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}},
    {{0, -1, 0}, {1, 0, 0}, {0, 0, -1}},
    {{0, 0, 1}, {1, 0, 0}, {0, -1, 0}},
    {{0, 0, -1}, {-1, 0, 0}, {0, -1, 0}},
}};

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
