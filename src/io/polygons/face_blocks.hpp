#pragma once

#include <algorithm>
#include <vector>

#include "io/polygons/polygons.hpp"

namespace tessera {

/// The runs of polygons, without lines and points, cut into pieces that are a small job each.
inline std::vector<FaceRun> polygon_blocks(const Polygons& polygons) {
    constexpr std::size_t block_faces = 2048;
    std::vector<FaceRun> blocks;
    for (const FaceRun& run : polygons.runs) {
        if (run.topology != Topology::triangles) continue;
        for (std::size_t begin = run.begin; begin < run.end;) {
            // Runs can be as short as one face, so those that differ only in material or group are joined.
            const bool continues = !blocks.empty() && blocks.back().end == begin &&
                                   blocks.back().smoothing == run.smoothing &&
                                   begin - blocks.back().begin < block_faces;
            if (!continues) blocks.push_back({.begin = begin, .smoothing = run.smoothing});
            begin = blocks.back().end = std::min(run.end, blocks.back().begin + block_faces);
        }
    }
    return blocks;
}

}  // namespace tessera
