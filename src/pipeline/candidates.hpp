// What rasterization leaves behind for the steps after it.
#pragma once

#include "pipeline/depth_tile.hpp"
#include "pipeline/shade_batch.hpp"
#include "pipeline/triangle_setup.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// A primitive's index in its mesh, from a word that also holds back_facing_bit.
template <class Ints>
TESSERA_INLINE Ints without_facing(Ints primitive) {
    return primitive & ~back_facing_bit;
}

/// The id of an instance's first primitive. Adding a primitive's index in the mesh gives its own.
inline std::int32_t first_id_of(const Draw& draw, std::uint32_t instance) {
    return DepthTile::id_of(draw.first_number + instance * draw.primitives_per_instance);
}

/// The blocks in which each triangle won a sample when it was drawn; later triangles may have covered it since.
/// Shading replays this log, and so finds the visible pixels triangle by triangle without sorting them.
struct WinLog {
    struct Win {
        /// With back_facing_bit.
        std::int32_t primitive;
        std::int32_t block;
    };
    /// The wins from `first` up to `end` belong to one instance. A triangle's wins lie together.
    struct Run {
        std::uint32_t draw, instance;
        std::uint32_t first, end;
    };

    Buffer<Run> runs;
    Buffer<Win> wins;

    void clear() {
        runs.clear();
        wins.clear();
    }
};

/// Covered samples that passed an early depth test but have changed nothing yet. They wait for a shader's
/// verdict, for a test that the rasterizer's own loop does not make, or for blending.
struct Candidates {
    struct Triangle {
        std::uint32_t draw, instance;
        /// With back_facing_bit.
        std::int32_t primitive;
        std::int32_t id;
        DepthPlane plane;
    };
    /// One triangle's samples in one block.
    struct Fragment {
        Span span;
        /// An index into `triangles`.
        std::uint32_t triangle;
    };

    Buffer<Triangle> triangles;
    Buffer<Fragment> fragments;

    void clear() {
        triangles.clear();
        fragments.clear();
    }
    TESSERA_INLINE void add_to(ShadeBatch::Writer& batch, Fragment& fragment) const {
        const Triangle& triangle = triangles[fragment.triangle];
        batch.add(triangle.id, triangle.primitive, triangle.instance, fragment.span);
    }
};

}  // namespace tessera::detail::inline TESSERA_ISA
