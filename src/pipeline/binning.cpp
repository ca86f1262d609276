#include "pipeline/binning.hpp"

#include <bit>

#include <tessera/error.hpp>

#include "pipeline/culling.hpp"

namespace tessera::detail::inline TESSERA_ISA {

BinGrid::BinGrid(const Pass& pass, int workers)
    : shift(std::countr_zero(unsigned{max_tile_size}) - (pass.setup().samples > 1 ? 1 : 0)) {
    // The bins of a small target would be cut into tiles for the workers anyway, each of which would read the
    // whole bin.
    constexpr int least_shift = 5;
    const int wanted = workers > 1 ? 4 * workers : 1;
    for (;; --shift) {
        columns = ((pass.size().x - 1) >> shift) + 1;
        rows = ((pass.size().y - 1) >> shift) + 1;
        if (count() >= wanted || shift == least_shift) return;
    }
}

void Bins::reset(const BinGrid& grid) {
    grid_ = grid;
    heads_.assign(grid.count(), {});
    chunks_.clear();
}

void Bins::add_piece(const Pass& pass, const Rect& area, std::uint32_t draw, std::uint32_t instance,
                     std::size_t piece) {
    const Draw& recorded = pass.draws()[draw];
    const Mesh& mesh = *recorded.mesh;
    if (mesh.primitive_count() != recorded.primitives_per_instance ||
        mesh.meshlet_count() != recorded.meshlet_count)
        throw Error("a mesh was given other primitives after its draw was recorded; record the pass again");
    if (mesh.bounds().empty()) return;
    const InstanceCuller culler(pass, area, draw, instance);
    const std::size_t first = piece * meshlets_per_piece;
    culler.cull(first, std::min(first + meshlets_per_piece, mesh.meshlet_count()), *this);
}

void Bins::collect(int bin, const Rect& area, Buffer<BinnedMeshlet>& out) const {
    BinnedMeshlet* next = out.room_for(heads_[bin].count);
    std::uint32_t index = heads_[bin].last_chunk;
    for (std::uint32_t left = heads_[bin].count; left > 0;) {
        const Chunk& chunk = chunks_[index];
        index = chunk.previous;
        const std::uint32_t used = (left - 1) % Chunk::size + 1;
        for (const BinnedMeshlet& meshlet : std::span(chunk.entries).first(used)) {
            *next = meshlet;
            next += meshlet.touches(area) ? 1 : 0;
        }
        left -= used;
    }
    out.keep(next - out.end());
}

}  // namespace tessera::detail::inline TESSERA_ISA
