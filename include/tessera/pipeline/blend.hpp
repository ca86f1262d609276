// How a fragment's colour (the source) joins the colour that a target already holds (the destination).
#pragma once

#include <cstdint>

#pragma GCC visibility push(default)
namespace tessera {

/// What a colour is multiplied by, as in OpenGL. The constant is DrawState::blend_constant.
enum class BlendFactor : std::uint8_t {
    zero,
    one,
    source_color,
    one_minus_source_color,
    source_alpha,
    one_minus_source_alpha,
    destination_color,
    one_minus_destination_color,
    destination_alpha,
    one_minus_destination_alpha,
    constant_color,
    one_minus_constant_color,
    constant_alpha,
    one_minus_constant_alpha,
    /// min(source alpha, 1 - destination alpha) for red, green and blue, and 1 for alpha.
    source_alpha_saturate,
};

enum class BlendOp : std::uint8_t {
    add,
    subtract,          ///< source - destination
    reverse_subtract,  ///< destination - source
    min,               ///< Ignores the factors.
    max,               ///< Ignores the factors.
};

/// op(source colour * source, destination colour * destination)
struct BlendEquation {
    BlendFactor source = BlendFactor::one;
    BlendFactor destination = BlendFactor::zero;
    BlendOp op = BlendOp::add;

    friend bool operator==(const BlendEquation&, const BlendEquation&) = default;
};

/// One of the named blends, or your own: `Blend{{BlendFactor::one, BlendFactor::one}}`.
struct Blend {
    BlendEquation rgb;
    BlendEquation a = rgb;

    static const Blend none;           ///< color
    static const Blend alpha;          ///< color * alpha + behind * (1 - alpha)
    static const Blend additive;       ///< color * alpha + behind
    static const Blend premultiplied;  ///< color + behind * (1 - alpha)
    static const Blend multiply;       ///< color * behind; the target keeps its alpha
    static const Blend min;            ///< The lesser, in each of the four channels.
    static const Blend max;            ///< The greater.

    friend bool operator==(const Blend&, const Blend&) = default;
};

inline constexpr Blend Blend::none{};
inline constexpr Blend Blend::alpha{{BlendFactor::source_alpha, BlendFactor::one_minus_source_alpha},
                                    {BlendFactor::one_minus_destination_alpha, BlendFactor::one}};
inline constexpr Blend Blend::additive{{BlendFactor::source_alpha, BlendFactor::one}, Blend::alpha.a};
inline constexpr Blend Blend::premultiplied{{BlendFactor::one, BlendFactor::one_minus_source_alpha}};
inline constexpr Blend Blend::multiply{{BlendFactor::destination_color, BlendFactor::zero},
                                       {BlendFactor::zero, BlendFactor::one}};
inline constexpr Blend Blend::min{{BlendFactor::one, BlendFactor::one, BlendOp::min}};
inline constexpr Blend Blend::max{{BlendFactor::one, BlendFactor::one, BlendOp::max}};

enum class BlendOrder : std::uint8_t {
    /// Consecutive blended draws are sorted at each sample, so see-through surfaces need no sorting by you.
    farthest_first,
    /// Primitive by primitive, as a GPU does.
    submitted,
};

/// The channels that a draw may change. Combine them with `|`.
enum class Channels : std::uint8_t { none = 0, r = 1, g = 2, b = 4, a = 8, rgb = 7, all = 15 };

constexpr Channels operator|(Channels a, Channels b) { return Channels(unsigned(a) | unsigned(b)); }

/// How a draw writes one target.
struct TargetBlend {
    Blend blend;
    Channels color_write = Channels::all;

    friend bool operator==(const TargetBlend&, const TargetBlend&) = default;
};

}  // namespace tessera
#pragma GCC visibility pop
