// Percentage-closer filtering. A box of n x n bilinear comparisons reads (n + 1) x (n + 1) texels,
// which all have weight 1 except for the outermost, so each texel is compared just once.
#include <algorithm>

#include <tessera/error.hpp>
#include <tessera/image/sampling.hpp>

namespace tessera {
namespace {

// Sixteen texels a lane fill the registers, so the filter works on one register of the packet at a time.
using PartFloat = simd::FloatN<simd::register_lanes>;
using PartInt = simd::IntN<simd::register_lanes>;

/// One axis of the box.
class BoxSpan {
public:
    TESSERA_INLINE BoxSpan(PartFloat t, int size, int box) : size_(size), box_(box) {
        const PartFloat position = clamp(fma(t, size, -0.5f * float(box)), -2 * box - 2, size + box);
        const PartFloat base = floor(position);
        fraction_ = position - base;
        wanted_ = to_int_unchecked(base);
        first_ = clamp(wanted_, 0, std::max(size - 1 - box, 0));
    }

    /// The first texel to read. Near an edge it is moved inside, and the weights stay behind.
    [[nodiscard]] TESSERA_INLINE PartInt first() const { return first_; }
    [[nodiscard]] TESSERA_INLINE bool is_inside() const { return size_ > box_ && all(first_ == wanted_); }

    [[nodiscard]] TESSERA_INLINE PartFloat weight(int texel, bool inside) const {
        if (inside)
            return texel == 0 ? 1 - fraction_ : texel == box_ ? fraction_ : PartFloat(texel < box_ ? 1 : 0);
        if (texel > box_ || texel >= size_) return 0;
        const PartInt place = first_ - wanted_ + texel;
        const PartFloat between = select((place > 0) & (place < box_), PartFloat(1), PartFloat(0));
        return select(place == 0, 1 - fraction_, select(place == box_, fraction_, between));
    }

private:
    PartFloat fraction_;
    PartInt wanted_, first_;
    int size_, box_;
};

/// The weight of the texels that are closer than `depth`. With constant `box` and `inside`, the loops fold
/// away.
TESSERA_INLINE PartFloat weight_in_front(const Texture& texture, const BoxSpan& x, const BoxSpan& y,
                                         PartFloat depth, int box, bool inside) {
    const PartInt corner = y.first() * texture.pitch() + x.first();
    const auto* texels = reinterpret_cast<const float*>(texture.texels());
    PartFloat total = 0;
    for (int row = 0; row <= box; row += 4) {
        for (int column = 0; column <= box; column += 4) {
            const auto stored = simd::gather_rows<4>(texels + std::ptrdiff_t{row} * texture.pitch() + column,
                                                     texture.pitch(), corner);
#pragma GCC unroll 4
            for (int i = 0; i < 4; ++i) {
                PartFloat sum = select(as_float(stored[0][i]) > depth, y.weight(row, inside), 0);
#pragma GCC unroll 3
                for (int j = 1; j < 4; ++j)
                    sum = select(as_float(stored[j][i]) > depth, sum + y.weight(row + j, inside), sum);
                total = fma(sum, x.weight(column + i, inside), total);
            }
        }
    }
    return total;
}

[[gnu::noinline]] PartFloat weight_in_any_box(const Texture& texture, PartFloat u, PartFloat v,
                                              PartFloat depth, int box) {
    const BoxSpan x(u, texture.width(), box);
    const BoxSpan y(v, texture.height(), box);
    return weight_in_front(texture, x, y, depth, box, x.is_inside() && y.is_inside());
}

constexpr int usual_box = 3;

[[gnu::noinline, gnu::flatten]] PartFloat weight_in_usual_box(const Texture& texture, PartFloat u,
                                                              PartFloat v, PartFloat depth) {
    const BoxSpan x(u, texture.width(), usual_box);
    const BoxSpan y(v, texture.height(), usual_box);
    if (!x.is_inside() || !y.is_inside()) [[unlikely]]
        return weight_in_any_box(texture, u, v, depth, usual_box);
    return weight_in_front(texture, x, y, depth, usual_box, true);
}

}  // namespace

[[gnu::flatten]] Float sample_compare(const Texture& texture, const Vec2& uv, Float depth, int box) {
    if (texture.format() != PixelFormat::r32f) throw Error("comparison sampling needs an r32f texture");
    if (box < 1 || box > max_compare_box) throw Error("a comparison box is from 1 to 9 texels wide");
    Float failed;
    for (int part = 0; part < lane_count / simd::register_lanes; ++part) {
        const PartFloat u = part_of(uv.x, part);
        const PartFloat v = part_of(uv.y, part);
        const PartFloat z = part_of(depth, part);
        failed.part[part] = (box == usual_box ? weight_in_usual_box(texture, u, v, z)
                                              : weight_in_any_box(texture, u, v, z, box))
                                .part[0];
    }
    // The weights' sum can round to a little under the whole; full shadow is still exactly 0.
    const Float passed = fma(failed, -1.0f / float(box * box), 1);
    return select(passed > 1e-5f, passed, 0);
}

}  // namespace tessera
