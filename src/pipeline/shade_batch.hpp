#pragma once

#include <tessera/pipeline/pipeline.hpp>

#include "pipeline/color_tile.hpp"

namespace tessera::detail {

/// Packs the pixels of many triangles into full packets, and runs a shader's functions on them.
/// Add a draw's triangles, each followed by its spans; run; then read the outputs by span, or add the next
/// draw's.
class ShadeBatch {
public:
    /// A batch that stays about this small keeps its outputs in the cache.
    static constexpr std::size_t comfortable_pixels = 4096;

    enum class Function : bool { fragment, coverage };

    /// Empties the batch. With `reports`, each triangle is shaded alone and described there.
    void begin(const Pass& pass, const TileShape& shape, std::vector<FragmentReport>* reports);
    void clear();

    /// `primitive` carries back_facing_bit. At least one pixel must follow.
    TESSERA_INLINE void add_triangle(std::int32_t primitive, std::uint32_t instance) {
        primitives_.push_back(primitive);
        instances_.push_back(std::int32_t(instance));
    }
    /// Sets span.first_pixel.
    TESSERA_INLINE void add_span(Span& span) {
        const glm::ivec2 corner = shape_.corner_of(span.block);
        const BlockInt pixels = (block_columns() | block_rows() << 16) + (corner.x | corner.y << 16);
        span.first_pixel = std::uint32_t(pixels_.size());
        simd::compress_store(pixels, span.pixels, pixels_.room_for(block_pixels));
        BlockInt(primitives_.size() - 1).store(triangles_.room_for(block_pixels));
        pixels_.keep(std::popcount(span.pixels));
        triangles_.keep(std::popcount(span.pixels));
    }
    /// Makes sure that outputs stay in place while `count` more pixels, in `runs` runs, are added and shaded.
    void reserve(std::size_t count, std::size_t runs);

    /// Shades what was added since the last run.
    void run(std::uint32_t draw, Function function);

    [[nodiscard]] std::size_t pixel_count() const { return pixels_.size(); }
    [[nodiscard]] const float* planes_of(int target) const { return &outputs_[4 * plane_size_ * target]; }
    [[nodiscard]] std::size_t plane_size() const { return plane_size_; }
    /// How many pixels fragment functions have shaded since `begin`.
    [[nodiscard]] std::uint64_t shaded() const { return shaded_; }

private:
    void fill_columns(const Draw& draw, const Int& primitive, const Int& instance, int column);
    void run_packets(const Draw& draw, Function function, std::size_t first, std::size_t end);
    void run_and_report(std::uint32_t draw, std::size_t first, std::size_t end);

    const Pass* pass_ = nullptr;
    TileShape shape_;
    std::vector<FragmentReport>* reports_ = nullptr;
    Buffer<std::int32_t> primitives_, instances_;
    Buffer<std::int32_t> pixels_, triangles_;
    std::size_t first_unshaded_ = 0;
    Buffer<TableRow> table_;
    Buffer<float> outputs_;
    std::size_t plane_size_ = 0;
    std::uint64_t shaded_ = 0;
};

}  // namespace tessera::detail
