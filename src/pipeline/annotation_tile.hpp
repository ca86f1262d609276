#pragma once

#include "pipeline/block_copy.hpp"
#include "pipeline/shade_batch.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// The pixels of a pass's annotation images over one tile, block by block.
class AnnotationTile {
public:
    void begin(const Pass& pass, const TileShape& shape) {
        images_ = pass.setup().annotations;
        shape_ = shape;
        for (int i = 0; i < max_annotations; ++i) {
            if (!images_[i]) continue;
            words_[i].resize(sample_index(shape.block_count(), 1, 0));
            std::ranges::fill(words_[i], 0.0f);
        }
    }

    void write(std::span<const Span> spans, const ShadeBatch& batch, const Draw& draw) {
        for (int i = 0; i < max_annotations; ++i) {
            if (!images_[i]) continue;
            const float* const plane = batch.plane(ShadeBatch::annotation_plane(*draw.program) + i);
            float* const words = words_[i].data();
            for (const Span& span : spans) {
                float* to = words + sample_index(span.block, 1, 0);
                select(BlockMask::from_bits(span.pixels), span.unpack(plane), BlockFloat::load(to)).store(to);
            }
        }
    }

    void store() const {
        for (int i = 0; i < max_annotations; ++i) {
            if (images_[i]) write_sample(words_[i].data(), 0, images_[i], shape_);
        }
    }

private:
    std::array<ImageView, max_annotations> images_{};
    TileShape shape_;
    /// Integers are kept as the floats with the same bits.
    std::array<Buffer<float>, max_annotations> words_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
