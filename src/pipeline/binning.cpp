#include "pipeline/binning.hpp"

#include <bit>

#include <tessera/error.hpp>

#include "pipeline/culling.hpp"

namespace tessera::detail::inline TESSERA_ISA {

BinGrid::BinGrid(const Pass& pass)
    : shift(std::countr_zero(unsigned{max_tile_size}) - (pass.setup().samples > 1 ? 1 : 0)),
      columns(((pass.size().x - 1) >> shift) + 1),
      rows(((pass.size().y - 1) >> shift) + 1) {}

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

void Bins::add(const BinnedMeshlet& meshlet) {
    for (int row = meshlet.top >> grid_.shift; row <= (meshlet.bottom - 1) >> grid_.shift; ++row) {
        for (int column = meshlet.left >> grid_.shift; column <= (meshlet.right - 1) >> grid_.shift;
             ++column) {
            Head& head = heads_[row * grid_.columns + column];
            const std::uint32_t place = head.count++ % Chunk::size;
            if (place == 0) {
                chunks_.room_for(1)->previous = head.last_chunk;
                head.last_chunk = std::uint32_t(chunks_.size());
                chunks_.keep(1);
            }
            chunks_[head.last_chunk].entries[place] = meshlet;
        }
    }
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
