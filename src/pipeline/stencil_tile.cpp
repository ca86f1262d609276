#include "pipeline/stencil_tile.hpp"

#include "pipeline/block_copy.hpp"
#include "pipeline/stencil_rules.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// The bits of a NaN that is also greater than any depth when it is compared as an integer, as VisibilitySink
/// does.
constexpr std::int32_t masked_depth_bits = INT32_MAX;

}  // namespace

void StencilTile::begin(const TileShape& shape, const Target& target) {
    shape_ = shape;
    target_ = &target;
    values_.clear();
}

std::int32_t* StencilTile::values() {
    if (!values_.empty()) return values_.data();
    values_.resize(sample_index(shape_.block_count(), shape_.samples, 0));
    const BlockInt cleared = to_int(clamp(BlockFloat(target_->clear.x), 0, max_stencil));
    for (std::int32_t *value = values_.begin(), *end = values_.end(); value != end; value += block_pixels)
        cleared.store(value);
    if (target_->is_kept()) {
        read_samples(values_.data(), *target_, shape_);
        for (std::int32_t *value = values_.begin(), *end = values_.end(); value != end; value += block_pixels)
            (BlockInt::load(value) & max_stencil).store(value);
    }
    return values_.data();
}

void StencilTile::store() {
    if (target_->samples != nullptr) write_samples(values(), *target_->samples, shape_);
    if (target_->image) write_sample(values(), 0, target_->image, shape_);
}

template <class Use>
TESSERA_INLINE void StencilTile::for_each_masked(Use use) const {
    for (int row = masked_.row; row < masked_.row + masked_.rows; ++row) {
        const int first = shape_.block_at(masked_.column, row);
        const std::ptrdiff_t end = sample_index(first + masked_.columns, shape_.samples, 0);
        for (std::ptrdiff_t at = sample_index(first, shape_.samples, 0); at != end; at += block_pixels)
            use(at);
    }
}

[[gnu::flatten]] bool StencilTile::mask_depths(const Stencil& stencil, const BlockRect& blocks,
                                               DepthTile& depth) {
    masked_ = blocks;
    const std::int32_t* stored = values();
    real_depths_.clear();
    real_depths_.resize(values_.size());
    float* real_depths = real_depths_.data();
    float* depths = depth.depths();
    BlockMask any_passes = false;
    for_each_masked([&, stencil](std::ptrdiff_t at) {
        const BlockMask passing = passes(stencil, BlockInt::load(stored + at));
        const BlockFloat real = BlockFloat::load(depths + at);
        real.store(real_depths + at);
        select(passing, real, as_float(BlockInt(masked_depth_bits))).store(depths + at);
        any_passes |= passing;
    });
    return any(any_passes);
}

[[gnu::flatten]] void StencilTile::unmask_depths(DepthTile& depth) const {
    const float* real_depths = real_depths_.data();
    float* depths = depth.depths();
    for_each_masked([&](std::ptrdiff_t at) {
        const BlockFloat now = BlockFloat::load(depths + at);
        select(as_int(now) == masked_depth_bits, BlockFloat::load(real_depths + at), now).store(depths + at);
    });
}

}  // namespace tessera::detail::inline TESSERA_ISA
