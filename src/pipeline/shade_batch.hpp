#pragma once

#include <tessera/pipeline/pass_runner.hpp>

#include "pipeline/color_tile.hpp"
#include "pipeline/packed_words.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// A primitive's index in its mesh, from a word that also holds back_facing_bit.
template <class Ints>
TESSERA_INLINE Ints without_facing(Ints primitive) {
    return primitive & ~back_facing_bit;
}

/// Packs the pixels of many triangles into full packets, and runs a shader's functions on them.
/// Add a draw's spans, triangle by triangle; run;
/// then read the outputs by span, or add the next draw's.
class ShadeBatch {
public:
    /// A batch that stays about this small keeps its outputs in the cache.
    static constexpr std::size_t preferred_pixels = 4096;

    /// Which of a Program's kernels to run.
    enum class Function : std::uint8_t { fragment, coverage, verdicts };

    /// The pass's annotations follow all of a program's own planes.
    static int annotation_plane(const Program& program) { return depth_plane(program.output_count) + 1; }

    /// Empties the batch. With `reports`, each triangle is shaded alone and described there.
    void begin(const Pass& pass, const TileShape& shape, std::vector<FragmentReport>* reports);
    void clear();

    /// Appends spans without a branch. It is a local copy of the batch's ends,
    /// so that they stay in registers.
    class Writer {
    public:
        /// `primitive` carries back_facing_bit. Sets span.first_pixel. An empty span adds nothing.
        TESSERA_INLINE void add(std::int32_t id, std::int32_t primitive, std::uint32_t instance, Span& span) {
            const std::uint32_t covered = span.pixels;
            const int block = span.block;
            // As arithmetic, since the compiler would turn a choice into a branch that is often mispredicted.
            const std::int32_t is_new = int{id != last_id_} & int{covered != 0};
            primitives_[triangle_count_] = primitive;
            instances_[triangle_count_] = std::int32_t(instance);
            triangle_count_ += is_new;
            last_id_ ^= (last_id_ ^ id) & -is_new;  // This is `if (is_new) last_id_ = id`.

            const int column = block & ((1 << row_shift_) - 1);
            const int row = block >> row_shift_;
            const BlockInt positions = first_block_ + pack_halves(column, row) * block_size;
            simd::compress_store(positions, covered, pixels_ + pixel_count_);
            BlockInt(triangle_count_ - 1).store(triangles_ + pixel_count_);
            span.first_pixel = pixel_count_;
            pixel_count_ += std::popcount(covered);
        }

    private:
        friend class ShadeBatch;
        /// pack_halves(x, y) for each pixel of the tile's first block.
        BlockInt first_block_;
        std::int32_t *primitives_, *instances_, *pixels_, *triangles_;
        std::uint32_t triangle_count_, pixel_count_;
        std::int32_t last_id_;
        int row_shift_;
    };

    /// A writer with room for `spans` more. They count once it is closed.
    TESSERA_INLINE Writer open(std::size_t spans) {
        primitives_.room_for(spans + 1);
        instances_.room_for(spans + 1);
        pixels_.room_for(spans * block_pixels);
        triangles_.room_for(spans * block_pixels);
        Writer writer;
        writer.first_block_ =
            pack_halves(block_columns(), block_rows()) + pack_halves(shape_.corner.x, shape_.corner.y);
        writer.primitives_ = primitives_.data();
        writer.instances_ = instances_.data();
        writer.pixels_ = pixels_.data();
        writer.triangles_ = triangles_.data();
        writer.triangle_count_ = std::uint32_t(primitives_.size());
        writer.pixel_count_ = std::uint32_t(pixels_.size());
        writer.last_id_ = INT32_MIN;
        writer.row_shift_ = shape_.row_shift;
        return writer;
    }
    TESSERA_INLINE void close(const Writer& writer) {
        primitives_.resize(writer.triangle_count_);
        instances_.resize(writer.triangle_count_);
        pixels_.resize(writer.pixel_count_);
        triangles_.resize(writer.pixel_count_);
    }
    /// Makes sure that outputs stay in place while `count` more pixels, in `runs` runs, are added and shaded.
    void reserve(std::size_t count, std::size_t runs);

    /// Shades what was added since the last run.
    void run(std::uint32_t draw, Function function);

    [[nodiscard]] std::size_t pixel_count() const { return pixels_.size(); }
    /// The planes are those that PixelRun describes.
    [[nodiscard]] const float* plane(int index) const { return &outputs_[plane_size_ * index]; }
    [[nodiscard]] const float* planes_of(int target) const { return plane(4 * target); }
    [[nodiscard]] std::size_t plane_size() const { return plane_size_; }
    /// How many pixels fragment functions have shaded since `begin`.
    [[nodiscard]] std::uint64_t shaded() const { return shaded_; }

private:
    void fill_columns(const Draw& draw, const Int& primitive, const Int& instance, int column);
    void run_packets(std::uint32_t draw, Function function, std::size_t first, std::size_t end);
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

}  // namespace tessera::detail::inline TESSERA_ISA
