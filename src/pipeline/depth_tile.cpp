#include "pipeline/depth_tile.hpp"

#include <tessera/pipeline/depth_conversion.hpp>

#include "pipeline/block_copy.hpp"

namespace tessera::detail::inline TESSERA_ISA {

void DepthTile::begin(const TileShape& shape, const Target& target) {
    shape_ = shape;
    ids_.clear();
    depths_.resize(offset_of(shape.block_count(), 0));
    // No depth is below 0, so the depth test also rejects whatever is beyond the far plane.
    const BlockFloat cleared = max(BlockFloat(target.clear.x), 0);
    for (float *depth = depths_.begin(), *end = depths_.end(); depth != end; depth += block_pixels)
        cleared.store(depth);
    if (!target.is_kept()) return;

    read_samples(depths_.data(), target, shape);
    BlockFloat greatest = 0;
    for (float *depth = depths_.begin(), *end = depths_.end(); depth != end; depth += block_pixels) {
        const BlockFloat kept = max(BlockFloat::load(depth), 0);
        kept.store(depth);
        greatest = max(greatest, kept);
    }
    if (any(greatest > max_pass_depth)) refuse_linear_depth();
}

void DepthTile::copy_from(const DepthTile& other) {
    shape_ = other.shape_;
    depths_.assign(other.depths_);
    ids_.assign(other.ids_);
}

void DepthTile::need_ids() {
    if (!ids_.empty()) return;
    ids_.resize(depths_.size());
    for (std::int32_t *id = ids_.begin(), *end = ids_.end(); id != end; id += block_pixels)
        BlockInt(no_id).store(id);
}

void DepthTile::store(const Target& target) {
    if (target.samples != nullptr) write_samples(depths_.data(), *target.samples, shape_);
    if (!target.image) return;
    for (int block = 0; shape_.samples > 1 && block < shape_.block_count(); ++block) {
        BlockFloat farthest = BlockFloat::load(&depths_[offset_of(block, 0)]);
        for (int sample = 1; sample < shape_.samples; ++sample)
            farthest = min(farthest, BlockFloat::load(&depths_[offset_of(block, sample)]));
        farthest.store(&depths_[offset_of(block, 0)]);
    }
    write_sample(depths_.data(), 0, target.image, shape_);
}

bool DepthTile::hides(const BlockRect& blocks, float nearest) const {
    // This reads the samples themselves. A depth pyramid would cost time at every write, and where something
    // is visible the search usually ends at its first block.
    const auto shows_at = [&](const float* depths, std::ptrdiff_t packet) {
        return BlockFloat::load(depths + packet * block_pixels) <= nearest;
    };
    const int packets = blocks.columns * shape_.samples;
    for (int row = blocks.row; row < blocks.row + blocks.rows; ++row) {
        const float* depths = &depths_[offset_of(shape_.block_at(blocks.column, row), 0)];
        // Four packets share a branch, which would otherwise cost more than their comparisons.
        int i = 0;
        for (; i + 4 <= packets; i += 4) {
            if (any(shows_at(depths, i) | shows_at(depths, i + 1) | shows_at(depths, i + 2) |
                    shows_at(depths, i + 3)))
                return false;
        }
        for (; i < packets; ++i) {
            if (any(shows_at(depths, i))) return false;
        }
    }
    return true;
}

bool DepthTile::hides(const Rect& pixels, float nearest) const {
    return shape_.for_each_block(
        pixels.intersect(shape_.area), [&](int column, int row, std::uint32_t inside) {
            const BlockFloat stored =
                BlockFloat::load(&depths_[sample_index(shape_.block_at(column, row), 1, 0)]);
            return ((stored <= nearest).bits() & inside) == 0;
        });
}

}  // namespace tessera::detail::inline TESSERA_ISA
