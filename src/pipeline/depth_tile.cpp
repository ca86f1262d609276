#include "pipeline/depth_tile.hpp"

#include "pipeline/block_copy.hpp"

namespace tessera::detail {

void DepthTile::begin(const TileShape& shape, const Target& target) {
    shape_ = shape;
    ids_.clear();
    depths_.resize(offset_of(shape.block_count(), 0));
    const bool kept = target.image && target.load == Load::keep;
    for (int block = 0; block < shape.block_count(); ++block) {
        // No depth is below 0, so the depth test also rejects whatever is beyond the far plane.
        BlockFloat depth = target.clear.x;
        if (kept) {
            std::array<float, block_pixels> stored{};
            read_block<sizeof(float)>(stored.data(), target.image, shape.area, shape.corner_of(block));
            depth = BlockFloat::load(stored.data());
        }
        for (int sample = 0; sample < shape.samples; ++sample)
            max(depth, 0).store(&depths_[offset_of(block, sample)]);
    }
}

void DepthTile::need_ids() {
    if (!ids_.empty()) return;
    ids_.resize(depths_.size());
    for (std::int32_t* id = ids_.begin(); id != ids_.end(); id += block_pixels) BlockInt(no_id).store(id);
}

void DepthTile::store(const ImageView& image) const {
    const TileShape shape = shape_;
    const ImageView target = image;
    const float* depth = depths_.data();
    for (int block = 0; block < shape.block_count(); ++block) {
        BlockFloat farthest = BlockFloat::load(depth);
        for (int sample = 1; sample < shape.samples; ++sample)
            farthest = min(farthest, BlockFloat::load(depth + sample * block_pixels));
        write_block<sizeof(float)>(farthest.lanes().data(), target, shape.area, shape.corner_of(block));
        depth += std::ptrdiff_t{shape.samples} * block_pixels;
    }
}

bool DepthTile::hides(int column, int row, int columns, int rows, float nearest) const {
    // There is no depth pyramid to keep up: anything visible is usually found in the first row.
    for (int y = row; y < row + rows; ++y) {
        const float* first = &depths_[offset_of(shape_.block_at(column, y), 0)];
        const float* end = first + offset_of(columns, 0);
        BlockFloat farthest = BlockFloat::load(first);
        for (const float* depth = first + block_pixels; depth != end; depth += block_pixels)
            farthest = min(farthest, BlockFloat::load(depth));
        if (any(farthest <= nearest)) return false;
    }
    return true;
}

}  // namespace tessera::detail
