// What rasterization leaves behind for the steps after it.
#pragma once

#include "pipeline/depth_tile.hpp"
#include "pipeline/shade_batch.hpp"
#include "pipeline/triangle_setup.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// 0 for a front face and 1 for a back face.
inline int side_of(std::int32_t primitive) { return (primitive & back_facing_bit) != 0 ? 1 : 0; }

/// The id of an instance's first primitive. Adding a primitive's index in the mesh gives its own.
inline std::int32_t first_id_of(const Draw& draw, std::uint32_t instance) {
    return DepthTile::id_of(draw.first_number + instance * draw.primitives_per_instance);
}

/// The blocks in which each triangle won a sample when it was drawn; later triangles may have covered it
/// since. Shading replays this log, and so finds the visible pixels triangle by triangle without sorting
/// them.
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
    void sort_by_instance() {
        const auto key = [](const Run& run) {
            return std::pair(std::uint64_t{run.draw} << 32 | run.instance, run.first);
        };
        if (!std::ranges::is_sorted(runs, {}, key)) std::ranges::sort(runs, {}, key);
    }
    void copy_from(const WinLog& other) {
        runs.assign(other.runs);
        wins.assign(other.wins);
    }
    /// Adds one win, to the last run if it can.
    void append(std::uint32_t draw, std::uint32_t instance, Win win) {
        const auto index = std::uint32_t(wins.size());
        wins.push_back(win);
        if (runs.empty() || runs.end()[-1].draw != draw || runs.end()[-1].instance != instance)
            runs.push_back({draw, instance, index, index});
        ++runs.end()[-1].end;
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
        DepthSource depth_source;
    };
    /// One triangle's samples in one block.
    struct Fragment {
        Span span;
        /// An index into `triangles`.
        std::uint32_t triangle;
    };

    Buffer<Triangle> triangles;
    Buffer<Fragment> fragments;
    /// For each fragment, the depth that its shader gave it, if any.
    Buffer<BlockFloat> shader_depths;

    void clear() {
        triangles.clear();
        fragments.clear();
    }
    TESSERA_INLINE void add_to(ShadeBatch::Writer& batch, Fragment& fragment) const {
        const Triangle& triangle = triangles[fragment.triangle];
        batch.add(triangle.id, triangle.primitive, triangle.instance, fragment.span);
    }
    /// Empties the batch, and runs one of a draw's functions on some of its fragments.
    void run(std::span<Fragment> some, ShadeBatch& batch, std::uint32_t draw,
             ShadeBatch::Function function) const {
        batch.clear();
        ShadeBatch::Writer writer = batch.open(some.size());
        for (Fragment& fragment : some) add_to(writer, fragment);
        batch.close(writer);
        batch.run(draw, function);
    }

    /// In these two, `fragment` must be an element of `fragments`.
    TESSERA_INLINE void set_shader_depth(const Fragment& fragment, BlockFloat depth) {
        shader_depths.resize(fragments.size());
        shader_depths[&fragment - fragments.data()] = depth;
    }
    [[nodiscard]] TESSERA_INLINE BlockFloat depth_of(const Fragment& fragment, const TileShape& shape,
                                                     int sample) const {
        const Triangle& triangle = triangles[fragment.triangle];
        if (triangle.depth_source == DepthSource::shader) return shader_depths[&fragment - fragments.data()];
        const BlockFloat depth =
            triangle.plane.over_block(shape.offset_of(fragment.span.block), shape.samples, sample);
        if (triangle.depth_source == DepthSource::triangle) return depth;
        return min(depth, shader_depths[&fragment - fragments.data()]);
    }
};

}  // namespace tessera::detail::inline TESSERA_ISA
