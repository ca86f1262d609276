// Depth order jumps about among meshes and within them, which the processor cannot foresee.
// These functions must be inlined: GCC drops a call to one that only prefetches.
#pragma once

#include "pipeline/binning.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// Asks for every cache line of `count` values.
template <class T>
TESSERA_INLINE void prefetch(const T* first, std::size_t count = 1) {
    const auto* bytes = reinterpret_cast<const std::byte*>(first);
    for (std::size_t offset = 0; offset < count * sizeof(T); offset += 64) __builtin_prefetch(bytes + offset);
    __builtin_prefetch(bytes + count * sizeof(T) - 1);
}

/// How many meshlets `prefetch_meshlets` looks ahead.
inline constexpr int prefetch_distance = 6;

/// A meshlet's vertices are at the end of a chain of pointers. Each call takes each of the next few meshlets
/// one link further along it.
TESSERA_INLINE void prefetch_meshlets(std::span<const Draw> draws, std::span<const BinnedMeshlet> next) {
    const auto draw = [&](std::size_t i) -> const Draw& { return draws[next[i].draw]; };
    const auto meshlets = [&](std::size_t i) -> const Meshlets& { return draw(i).mesh->meshlets(); };
    if (next.size() > 5) prefetch(&draw(5));
    if (next.size() > 4) {
        prefetch(&draw(4).instances.transform(next[4].instance));
        prefetch(draw(4).mesh);
    }
    if (next.size() > 3) prefetch(&meshlets(3));
    if (next.size() > 2) prefetch(meshlets(2).layout.get());
    if (next.size() > 1) __builtin_prefetch(&meshlets(1).layout->meshlets[next[1].meshlet]);
    if (next.empty()) return;
    const MeshletLayout& layout = *meshlets(0).layout;
    const Meshlet& meshlet = layout.meshlets[next[0].meshlet];
    if (layout.copies_positions) {
        for (const float* axis : meshlets(0).positions)
            prefetch(axis + meshlet.first_vertex, Meshlet::max_vertices);
    } else {
        prefetch(&layout.vertices[meshlet.first_vertex], Meshlet::max_vertices);
    }
    prefetch(&layout.corners[meshlet.first_primitive], Meshlet::max_primitives);
    if (!layout.primitives.empty())
        prefetch(&layout.primitives[meshlet.first_primitive], Meshlet::max_primitives);
}

}  // namespace tessera::detail::inline TESSERA_ISA
