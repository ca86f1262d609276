// Walks one triangle's blocks and hands each sample's coverage and depth to a sink, which offers:
//
//   void sample(int block, int sample, BlockMask covered, BlockFloat depth);
//   void end_block(int block);
#pragma once

#include <bit>

#include "pipeline/triangle_setup.hpp"

namespace tessera::detail {

/// The pixels of each block that lie inside a draw's area, for areas that cut through blocks.
class EdgeTrim {
public:
    explicit EdgeTrim(const DrawWindow& window)
        : low_(glm::ivec2(window.area.x, window.area.y) - window.tile_corner),
          high_(low_ + glm::ivec2(window.area.width, window.area.height)),
          needed_(((low_.x | low_.y | high_.x | high_.y) & (block_size - 1)) != 0) {}

    /// Negative in the pixels outside, like an edge function.
    [[nodiscard]] TESSERA_INLINE BlockInt apply(BlockInt edges, int column, int row) const {
        if (!needed_) [[likely]]
            return edges;
        const BlockInt x = block_columns() + column * block_size;
        const BlockInt y = block_rows() + row * block_size;
        return edges | (x - low_.x) | (high_.x - 1 - x) | (y - low_.y) | (high_.y - 1 - y);
    }

private:
    glm::ivec2 low_, high_;
    bool needed_;
};

template <int Samples>
class TriangleWalker {
public:
    TESSERA_INLINE TriangleWalker(const TriangleSetup& setup, int index, int row_shift, const EdgeTrim& trim)
        : setup_(setup), index_(index), row_shift_(row_shift), trim_(trim), plane_(setup.plane(index)) {
#pragma GCC unroll 3
        for (int e = 0; e < 3; ++e) {
            const TriangleSetup::Edge& edge = setup.edges[e];
            steps_[e] = block_columns() * edge.per_x[index] + block_rows() * edge.per_y[index];
            if constexpr (Samples > 1) {
                for (int s = 0; s < Samples; ++s) {
                    const SampleOffset offset = sample_offset(Samples, s);
                    sample_shifts_[e][s] =
                        (edge.remainder[index] +
                         (edge.per_x[index] * offset.x + edge.per_y[index] * offset.y) * 16) >>
                        subpixel_bits;
                }
            }
        }
    }

    template <class Sink>
    TESSERA_INLINE void walk(Sink& sink) const {
        const int columns = setup_.columns[index_];
        const int rows = setup_.rows[index_];
        if ((columns | rows) == 1) {
            visit_block(setup_.column[index_], setup_.row[index_], {first(0), first(1), first(2)}, sink);
            return;
        }
        for (int row = 0; row < rows; row += block_size) {
            for (int column = 0; column < columns; column += block_size)
                visit_square(column, row, columns - column, rows - row, sink);
        }
    }

private:
    [[nodiscard]] TESSERA_INLINE std::int32_t first(int edge) const {
        return setup_.edges[edge].first[index_];
    }

    /// Tests 4 x 4 blocks at once, as a block tests its pixels, and visits those that the triangle reaches.
    template <class Sink>
    TESSERA_INLINE void visit_square(int column, int row, int columns_left, int rows_left, Sink& sink) const {
        alignas(64) std::array<std::array<std::int32_t, block_pixels>, 3> at_block;
        BlockInt missed = (columns_left - 1 - block_columns()) | (rows_left - 1 - block_rows());
#pragma GCC unroll 3
        for (int e = 0; e < 3; ++e) {
            const TriangleSetup::Edge& edge = setup_.edges[e];
            const BlockInt value =
                (steps_[e] << 2) +
                (first(e) + (edge.per_x[index_] * column + edge.per_y[index_] * row) * block_size);
            value.store(at_block[e].data());
            missed = missed | (value + edge.block_gain[index_]);
        }
        asm("" : "+m"(at_block));  // Broadcasting from memory is quicker than from a register.
        column += setup_.column[index_];
        row += setup_.row[index_];
        for (std::uint32_t bits = (missed > -1).bits(); bits != 0; bits &= bits - 1) {
            const int i = std::countr_zero(bits);
            visit_block(column + (i & 3), row + (i >> 2), {at_block[0][i], at_block[1][i], at_block[2][i]},
                        sink);
        }
    }

    template <class Sink>
    TESSERA_INLINE void visit_block(int column, int row, const std::array<std::int32_t, 3>& at_block,
                                    Sink& sink) const {
        const int block = (row << row_shift_) + column;
        const BlockFloat dx = (to_float(block_columns()) - plane_.x) + block_starts[column];
        const BlockFloat dy = (to_float(block_rows()) - plane_.y) + block_starts[row];
        const std::array<BlockInt, 3> edges = {steps_[0] + at_block[0], steps_[1] + at_block[1],
                                               steps_[2] + at_block[2]};
#pragma GCC unroll 8
        for (int s = 0; s < Samples; ++s) {
            BlockInt signs = edges[0] | edges[1] | edges[2];
            if constexpr (Samples > 1) {
                signs = (edges[0] + sample_shifts_[0][s]) | (edges[1] + sample_shifts_[1][s]) |
                        (edges[2] + sample_shifts_[2][s]);
            }
            sink.sample(block, s, trim_.apply(signs, column, row) > -1,
                        plane_.at(dx, dy, sample_offset(Samples, s)));
        }
        sink.end_block(block);
    }

    static constexpr auto block_starts = [] {
        std::array<float, max_tile_size / block_size> starts{};
        for (std::size_t i = 0; i < starts.size(); ++i) starts[i] = float(i * block_size);
        return starts;
    }();

    const TriangleSetup& setup_;
    int index_;
    int row_shift_;
    const EdgeTrim& trim_;
    DepthPlane plane_;
    std::array<BlockInt, 3> steps_;
    std::array<std::array<std::int32_t, Samples>, 3> sample_shifts_;
};

}  // namespace tessera::detail
