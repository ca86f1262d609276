#include "pipeline/binning.hpp"

#include <bit>

#include "pipeline/culling.hpp"

namespace tessera::detail {

BinGrid::BinGrid(const Pass& pass)
    : shift(std::countr_zero(unsigned{max_tile_size}) - (pass.setup().samples > 1 ? 1 : 0)),
      columns(((pass.size().x - 1) >> shift) + 1),
      rows(((pass.size().y - 1) >> shift) + 1) {}

void Bins::reset(const BinGrid& grid) {
    grid_ = grid;
    heads_.assign(grid.count(), {});
    entries_.clear();
}

void Bins::add_piece(const Pass& pass, const Rect& area, std::uint32_t draw, std::uint32_t instance,
                     std::size_t piece) {
    if (pass.draws()[draw].mesh->bounds().empty()) return;
    const InstanceCuller culler(pass, area, draw, instance);
    const std::size_t first = piece * meshlets_per_piece;
    culler.cull(first, std::min(first + meshlets_per_piece, pass.draws()[draw].mesh->meshlet_count()), *this);
}

void Bins::add(BinnedMeshlet meshlet) {
    for (int row = meshlet.top >> grid_.shift; row <= (meshlet.bottom - 1) >> grid_.shift; ++row) {
        for (int column = meshlet.left >> grid_.shift; column <= (meshlet.right - 1) >> grid_.shift;
             ++column) {
            Head& head = heads_[row * grid_.columns + column];
            meshlet.previous = head.last;
            head = {std::int32_t(entries_.size()), head.count + 1};
            entries_.push_back(meshlet);
        }
    }
}

void Bins::collect(int bin, const Rect& area, Buffer<BinnedMeshlet>& out) const {
    for (std::int32_t i = heads_[bin].last; i >= 0; i = entries_[i].previous) {
        if (!entries_[i].rect().intersect(area).empty()) out.push_back(entries_[i]);
    }
}

}  // namespace tessera::detail
