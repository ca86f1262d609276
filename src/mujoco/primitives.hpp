// The unit shapes that MuJoCo's geoms are made of, cut as MuJoCo cuts them or, where they look small, more
// coarsely.
#pragma once

#include <array>
#include <optional>

#include "mujoco/world.hpp"

namespace tessera::mujoco {

/// Each is a solid of revolution around Z with a radius of 1, or else reaches from -1 to 1 or 0 to 1.
/// Textures are projected in this space, or follow the UVs.
enum class Primitive : std::uint8_t {
    sphere,
    top_cap,     ///< A hemisphere that stands on z = 1.
    bottom_cap,  ///< One that hangs from z = -1.
    tube,
    cylinder,
    cone,  ///< From its base at z = 0 to its tip at z = 1.
    box,
    triangle,
    line,
    line_box,
};

/// Indices of levels of detail, with 0 the coarsest.
struct Detail {
    static constexpr int curved_levels = 4, straight_levels = 3;

    /// Along circles, where it decides the outline.
    int curved = curved_levels - 1;
    /// Along straight lines, where it decides only how closely vertex lighting follows the lights.
    int straight = straight_levels - 1;

    /// The least that looks like the full detail, for a shape with this radius and half this length in
    /// pixels.
    static Detail for_pixels(float radius, float half_length);
};

class Primitives {
public:
    static constexpr int count =
        (int(Primitive::line_box) + 1) * Detail::curved_levels * Detail::straight_levels;

    /// Forgets the meshes if this is a change.
    void set_tessellation(const Tessellation& tessellation);

    /// Below `count`, and equal for equal meshes.
    static int index_of(Primitive primitive, Detail detail);
    const Mesh& mesh(Primitive primitive, Detail detail);

private:
    Tessellation tessellation_;
    std::array<std::optional<Mesh>, count> meshes_;
};

/// The band that hides the horizon: a cone from a radius of 1 - `haze` at z = 0 to a radius of 1 at z = 1.
/// Its vertex colours are opaque on one ring, and clear at both ends.
MeshData make_haze(int slices, float haze);

/// The triangles' edges, as lines.
MeshData make_wireframe(const Mesh& mesh);

}  // namespace tessera::mujoco
