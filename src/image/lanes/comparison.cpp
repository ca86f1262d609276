// Percentage-closer filtering. A box of n x n bilinear comparisons reads (n + 1) x (n + 1) texels,
// which all have weight 1 except for the outermost, so each texel is compared just once.
#include <tessera/error.hpp>
#include <tessera/image/sampling.hpp>

namespace tessera {
namespace {

/// One axis of the box.
struct BoxSpan {
    Int first;
    Float fraction;

    TESSERA_INLINE BoxSpan(Float t, int size, int box) {
        // Clamped to where the whole box is outside, which keeps every address near the texture.
        const Float position = clamp(fma(t, size, -0.5f * float(box)), -box - 1, size);
        const Float base = floor(position);
        first = round_to_int(base);
        fraction = position - base;
    }

    [[nodiscard]] TESSERA_INLINE Float weight(int texel, int size, int box) const {
        const Float inside = texel == 0 ? 1 - fraction : texel == box ? fraction : Float(texel < box ? 1 : 0);
        const Int index = first + texel;
        return select(index == clamp(index, 0, size - 1), inside, 0);
    }
};

/// Inlined with a constant `box`, its loops unroll.
TESSERA_INLINE Float compare_box(const Texture& texture, const Vec2& uv, Float depth, int box) {
    const BoxSpan x(uv.x, texture.width(), box);
    const BoxSpan y(uv.y, texture.height(), box);
    Float failed = 0;
    for (int column = 0; column <= box; column += 4) {
        std::array<Float, 4> column_sums = {0, 0, 0, 0};
#pragma GCC unroll 4
        for (int row = 0; row <= box; ++row) {
            const Int start =
                clamp(y.first + row, 0, texture.height() - 1) * texture.level_pitches()[0] + x.first;
            const auto stored = simd::gather4(texture.texels(), start + (texture.level_starts()[0] + column));
            const Float weight = y.weight(row, texture.height(), box);
            for (int i = 0; i < 4; ++i) {
                column_sums[i] = select(as_float(stored[i]) > depth, column_sums[i] + weight, column_sums[i]);
            }
        }
        for (int i = 0; i < 4; ++i)
            failed = fma(column_sums[i], x.weight(column + i, texture.width(), box), failed);
    }
    // The weights' sum can round to a little under the whole; full shadow is still exactly 0.
    const Float passed = fma(failed, -1.0f / float(box * box), 1);
    return select(passed > 1e-5f, passed, 0);
}

}  // namespace

[[gnu::flatten]] Float sample_compare(const Texture& texture, const Vec2& uv, Float depth, int box) {
    if (texture.format() != PixelFormat::r32f) throw Error("comparison sampling needs an r32f texture");
    if (box < 1 || box > max_compare_box) throw Error("a comparison box is from 1 to 9 texels wide");
    return box == 3 ? compare_box(texture, uv, depth, 3) : compare_box(texture, uv, depth, box);
}

}  // namespace tessera
