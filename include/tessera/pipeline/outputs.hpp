// What a fragment function may return: one output, or a struct of them.
//
//   Vec4, Vec3, Vec2, Float, Int    a value for the next target
//   Discard                         which pixels to drop
//   FragmentDepth or FartherDepth   the pixel's depth, in place of the triangle's
#pragma once

#include <tessera/pipeline/detail/draw.hpp>
#include <tessera/pipeline/detail/members.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

/// Where the mask holds, the fragment changes nothing: no colour, no depth and no stencil value.
struct Discard {
    Mask mask = false;

    Discard() = default;
    TESSERA_INLINE Discard(Mask where) : mask(where) {}
};

/// A depth for all the samples that the fragment covers, clamped to between 1 (near) and 0 (far).
/// Pixel::depth_of gives it for a point. Every fragment is shaded, hidden or not.
struct FragmentDepth {
    Float value;

    FragmentDepth() = default;
    TESSERA_INLINE FragmentDepth(Float depth) : value(depth) {}
};

/// A conservative FragmentDepth, which is never closer than the triangle: where it would be, the triangle's
/// depth is used. So where the triangle is hidden, nothing is shaded.
struct FartherDepth : FragmentDepth {
    using FragmentDepth::FragmentDepth;
    FartherDepth() = default;
};

}  // namespace tessera::inline TESSERA_ISA

namespace tessera::detail::inline TESSERA_ISA {

TESSERA_INLINE Vec4 as_color(const Vec4& value) { return value; }
TESSERA_INLINE Vec4 as_color(const Vec3& value) { return {value, 1}; }
TESSERA_INLINE Vec4 as_color(const Vec2& value) { return {value.x, value.y, 0, 1}; }
TESSERA_INLINE Vec4 as_color(Float value) { return {value, value, value, 1}; }
TESSERA_INLINE Vec4 as_color(Int value) { return {as_float(value), 0, 0, 0}; }

/// Returns visit(outputs...) for what a fragment function returned.
template <class Result, class Visit>
TESSERA_INLINE auto with_outputs(const Result& result, Visit visit) {
    if constexpr (std::is_aggregate_v<Result>) {
        return with_members(result, visit);
    } else {
        return visit(result);
    }
}

template <class T>
concept TargetOutput = requires(T output) {
    as_color(output);
};
template <class T>
concept DiscardOutput = std::same_as<T, Discard>;
template <class T>
concept DepthOutput = std::derived_from<T, FragmentDepth>;

/// Without this, drawing into a pass that has fewer targets than the struct has outputs is an error.
template <class Struct>
concept OptionalOutputs = Struct::optional_outputs;

template <class... Outputs>
struct OutputTypes {
    static_assert(
        ((TargetOutput<Outputs> || DiscardOutput<Outputs> || DepthOutput<Outputs>)&&...),
        "A fragment function returns Vec4, Vec3, Vec2, Float or Int, or a struct of those, which may "
        "also have a Discard and a FragmentDepth or FartherDepth.");
    static_assert((0 + ... + int{DiscardOutput<Outputs>}) <= 1 && (0 + ... + int{DepthOutput<Outputs>}) <= 1,
                  "A fragment function has at most one Discard and one depth among its outputs.");

    /// How many outputs go to targets, which a Discard and a depth do not.
    static constexpr int count = (0 + ... + int{TargetOutput<Outputs>});
    static_assert(count <= max_targets, "A fragment function has at most 8 outputs.");

    static constexpr unsigned integer_bits = [] {
        unsigned bits = 0;
        int index = 0;
        ((bits |= unsigned{std::is_same_v<Outputs, Int>} << index, index += int{TargetOutput<Outputs>}), ...);
        return bits;
    }();
    static constexpr bool discards = (DiscardOutput<Outputs> || ...);
    static constexpr DepthSource depth_source = [] {
        if ((std::is_same_v<Outputs, FartherDepth> || ...)) return DepthSource::shader_farther;
        return (DepthOutput<Outputs> || ...) ? DepthSource::shader : DepthSource::triangle;
    }();
};

struct NameOutputTypes {
    template <class... Outputs>
    OutputTypes<Outputs...> operator()(const Outputs&... /*outputs*/) const {
        return {};
    }
};

/// Stores one packet's outputs in the planes that PixelRun describes.
template <bool StoresColors>
struct OutputWriter {
    float* first_plane;
    std::size_t plane_size;
    int target_count;
    int next_target = 0;

    template <class Output>
    TESSERA_INLINE void operator()(const Output& output) {
        if constexpr (DiscardOutput<Output>) {
            select(output.mask, 0.0f, 1.0f).store(first_plane + kept_plane(target_count) * plane_size);
        } else if constexpr (DepthOutput<Output>) {
            output.value.store(first_plane + depth_plane(target_count) * plane_size);
        } else if constexpr (StoresColors) {
            const Vec4 color = as_color(output);
            float* plane = first_plane + 4 * plane_size * next_target++;
            color.x.store(plane);
            color.y.store(plane + plane_size);
            color.z.store(plane + 2 * plane_size);
            color.w.store(plane + 3 * plane_size);
        }
    }
};

}  // namespace tessera::detail::inline TESSERA_ISA
#pragma GCC visibility pop
