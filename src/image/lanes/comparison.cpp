// Percentage-closer filtering. A box of n x n bilinear comparisons reads (n + 1) x (n + 1) texels,
// which all have weight 1 except for the outermost, so each texel is compared just once.
#include <algorithm>
#include <type_traits>

#include <tessera/error.hpp>
#include <tessera/image/sampling.hpp>

namespace tessera::inline TESSERA_ISA {
namespace {

using simd::PartFloat;
using simd::PartInt;

/// One axis of the box.
class BoxSpan {
public:
    TESSERA_INLINE BoxSpan(Float t, int size, int box) : size_(size), box_(box) {
        const Float position = clamp(fma(t, size, -0.5f * float(box)), -2 * box - 2, size + box);
        const Float base = floor(position);
        fraction_ = position - base;
        wanted_ = to_int_unchecked(base);
        first_ = clamp(wanted_, 0, std::max(size - 1 - box, 0));
    }

    /// The first texel to read. Near an edge it is moved inside, and the weights stay behind.
    [[nodiscard]] TESSERA_INLINE Int first() const { return first_; }
    /// The weight of the last texel, if the span is inside.
    [[nodiscard]] TESSERA_INLINE Float fraction() const { return fraction_; }
    /// In texels, from the box's centre to the first texel's.
    [[nodiscard]] TESSERA_INLINE Float first_offset() const {
        return to_float(first_ - wanted_) - fraction_ + 0.5f * float(1 - box_);
    }
    [[nodiscard]] TESSERA_INLINE Mask is_inside() const { return Mask(size_ > box_) & (first_ == wanted_); }

    [[nodiscard]] TESSERA_INLINE PartFloat weight(int part, int texel, bool inside) const {
        const PartFloat fraction = part_of(fraction_, part);
        if (inside)
            return texel == 0 ? 1 - fraction : texel == box_ ? fraction : PartFloat(texel < box_ ? 1 : 0);
        if (texel > box_ || texel >= size_) return 0;
        const PartInt place = part_of(first_, part) - part_of(wanted_, part) + texel;
        const PartFloat between = select((place > 0) & (place < box_), PartFloat(1), PartFloat(0));
        return select(place == 0, 1 - fraction, select(place == box_, fraction, between));
    }

private:
    Float fraction_;
    Int wanted_, first_;
    int size_, box_;
};

/// A receiver that has the same depth at every texel.
struct LevelReceiver {};

/// One whose depth is `first` at the first texel, and changes by `slope` per texel.
struct SlopingReceiver {
    Float first;
    Vec2 slope;
};

/// Four rows of four texels, for lane K of each quad. They are compared as they were loaded, which leaves
/// only their sums to transpose.
template <int K>
class TexelSquare {
public:
    TESSERA_INLINE TexelSquare(const simd::QuadReader<float, 4>& reader, const std::uint32_t* corners,
                               PartFloat depth)
        : rows_(reader.load(corners + K)), depth_(simd::spread_in_quads<K>(depth)) {}

    [[nodiscard]] TESSERA_INLINE PartFloat::Mask any_in_front() const {
        return max(max(row(0), row(1)), max(row(2), row(3))) > depth_;
    }
    /// For each column, the weight of the rows that are in front. `start` is the square's place in the box.
    template <class Receiver>
    [[nodiscard]] TESSERA_INLINE PartInt column_sums(const std::array<PartFloat, 4>& weights,
                                                     const Receiver& receiver, int part,
                                                     glm::ivec2 start) const {
        const auto in_front = [&](int j) __attribute__((always_inline)) {
            if constexpr (std::is_same_v<Receiver, SlopingReceiver>) {
                const PartFloat columns = to_float((PartInt::iota() & 3) + start.x);
                const PartFloat in_first_row =
                    fma(own(receiver.slope.x, part), columns, own(receiver.first, part));
                return row(j) > max(fma(own(receiver.slope.y, part), start.y + j, in_first_row), depth_);
            } else {
                return row(j) > depth_;
            }
        };
        PartFloat sum = select(in_front(0), simd::spread_in_quads<K>(weights[0]), 0);
#pragma GCC unroll 3
        for (int j = 1; j < 4; ++j)
            sum = select(in_front(j), sum + simd::spread_in_quads<K>(weights[j]), sum);
        return as_int(sum);
    }

private:
    TESSERA_INLINE static PartFloat own(const Float& values, int part) {
        return simd::spread_in_quads<K>(part_of(values, part));
    }
    [[nodiscard]] TESSERA_INLINE PartFloat row(int index) const { return as_float(rows_[index]); }

    std::array<PartInt, 4> rows_;
    PartFloat depth_;
};

/// Lanes are mostly rows of 4 x 4 blocks of pixels, and the block below will be shaded soon.
TESSERA_INLINE void prefetch_next_boxes(const float* texels, std::ptrdiff_t pitch,
                                        const simd::Indices<lane_count>& corners) {
    for (int row_start = 4; row_start < lane_count; row_start += 8) {
        for (const int lane : {row_start, row_start + 3}) {
            const float* below = texels + (corners[lane] + 4 * (corners[lane] - corners[lane - 4]));
            for (int row = 0; row < 4; ++row) __builtin_prefetch(below + row * pitch + 1);
        }
    }
}

/// The weight of the texels that are closer than `depth`. With constant `box` and `inside`,
/// the inner loops fold away.
template <class Receiver = LevelReceiver>
TESSERA_INLINE Float weight_in_front(const Texture& texture, const BoxSpan& x, const BoxSpan& y,
                                     const Float& depths, int box, bool inside,
                                     const Receiver& receiver = {}) {
    const simd::Indices<lane_count> all_corners(y.first() * texture.pitch() + x.first());
    const auto* texels = reinterpret_cast<const float*>(texture.texels());
    prefetch_next_boxes(texels, texture.pitch(), all_corners);
    Float totals;
#pragma GCC unroll 4
    for (int part = 0; part < simd::part_count; ++part) {
        const std::uint32_t* corners = all_corners.part(part);
        const PartFloat depth = part_of(depths, part);
        PartFloat total = 0;
        for (int row = 0; row <= box; row += 4) {
            for (int column = 0; column <= box; column += 4) {
                const simd::QuadReader<float, 4> reader(
                    texels + std::ptrdiff_t{row} * texture.pitch() + column, texture.pitch());
                const TexelSquare<0> a(reader, corners, depth);
                const TexelSquare<1> b(reader, corners, depth);
                const TexelSquare<2> c(reader, corners, depth);
                const TexelSquare<3> d(reader, corners, depth);
                if (none(a.any_in_front() | b.any_in_front() | c.any_in_front() | d.any_in_front())) continue;
                const std::array weights = {y.weight(part, row, inside), y.weight(part, row + 1, inside),
                                            y.weight(part, row + 2, inside), y.weight(part, row + 3, inside)};
                const glm::ivec2 start(column, row);
                const auto sums = simd::transpose_quads(a.column_sums(weights, receiver, part, start),
                                                        b.column_sums(weights, receiver, part, start),
                                                        c.column_sums(weights, receiver, part, start),
                                                        d.column_sums(weights, receiver, part, start));
#pragma GCC unroll 4
                for (int i = 0; i < 4; ++i)
                    total = fma(as_float(sums[i]), x.weight(part, column + i, inside), total);
            }
        }
        set_part(totals, part, total);
    }
    return totals;
}

[[gnu::noinline, gnu::flatten]] Float weight_in_any_box(const Texture& texture, const Vec2& uv,
                                                        const Float& depth, int box) {
    const BoxSpan x(uv.x, texture.width(), box);
    const BoxSpan y(uv.y, texture.height(), box);
    return weight_in_front(texture, x, y, depth, box, all(x.is_inside() & y.is_inside()));
}

constexpr int usual_box = 3;

TESSERA_INLINE Float weight_in_usual_box(const Texture& texture, const Vec2& uv, const Float& depth) {
    const BoxSpan x(uv.x, texture.width(), usual_box);
    const BoxSpan y(uv.y, texture.height(), usual_box);
    if (!all(x.is_inside() & y.is_inside())) [[unlikely]]
        return weight_in_any_box(texture, uv, depth, usual_box);
    return weight_in_front(texture, x, y, depth, usual_box, true);
}

/// A box of 1 has only 2 x 2 texels, so it needs half the loads. The sums are in the same order as any box's.
[[gnu::noinline, gnu::flatten]] Float weight_in_least_box(const Texture& texture, const Vec2& uv,
                                                          const Float& depth) {
    const BoxSpan x(uv.x, texture.width(), 1);
    const BoxSpan y(uv.y, texture.height(), 1);
    if (!all(x.is_inside() & y.is_inside())) return weight_in_any_box(texture, uv, depth, 1);
    const auto rows = simd::gather_rows<2>(reinterpret_cast<const float*>(texture.texels()), texture.pitch(),
                                           y.first() * texture.pitch() + x.first());
    const auto column = [&](int i) {
        return select(as_float(rows[0][i]) > depth, 1 - y.fraction(), 0) +
               select(as_float(rows[1][i]) > depth, y.fraction(), 0);
    };
    return fma(column(1), x.fraction(), column(0) * (1 - x.fraction()));
}

TESSERA_INLINE void check_comparison(const Texture& texture, int box) {
    if (texture.format() != PixelFormat::r32f) throw Error("comparison sampling needs an r32f texture");
    if (box < 1 || box > max_compare_box) throw Error("a comparison box is from 1 to 9 texels wide");
}

TESSERA_INLINE Float share_passed(Float failed_weight, int box) {
    // The weights' sum can round to a little under the whole; full shadow is still exactly 0.
    const Float passed = fma(failed_weight, -1.0f / float(box * box), 1);
    return select(passed > 1e-5f, passed, 0);
}

}  // namespace

[[gnu::flatten]] Float sample_compare(const Texture& texture, const Vec2& uv, const Float& depth, int box) {
    check_comparison(texture, box);
    if (box == 1) return share_passed(weight_in_least_box(texture, uv, depth), box);
    return share_passed(box == usual_box ? weight_in_usual_box(texture, uv, depth)
                                         : weight_in_any_box(texture, uv, depth, box),
                        box);
}

[[gnu::flatten]] Float sample_compare(const Texture& texture, const Vec2& uv, const Float& depth,
                                      const Vec2& slope, int box) {
    check_comparison(texture, box);
    const BoxSpan x(uv.x, texture.width(), box);
    const BoxSpan y(uv.y, texture.height(), box);
    const SlopingReceiver receiver{depth + dot(Vec2(x.first_offset(), y.first_offset()), slope), slope};
    const bool inside = all(x.is_inside() & y.is_inside());
    return share_passed(weight_in_front(texture, x, y, max(depth, 0), box, inside, receiver), box);
}

Int first_compared_texel(const Float& coordinate, int size, int box) {
    return BoxSpan(coordinate, size, box).first();
}

}  // namespace tessera::inline TESSERA_ISA
