// Ever more blurred copies of a picture and of its depths, for rough glass to read.
#pragma once

#include <optional>

#include <tessera/pipeline/pass_runner.hpp>

namespace tessera::detail::inline TESSERA_ISA {

/// Level n has texels of 2^n pixels. Level 0 would be the picture itself, and is not held.
class BlurPyramid {
public:
    struct Source {
        /// rgba32f and r32f.
        ConstImageView colors, depths;
        /// The depths of the nearest glass. What stands before it is left out, or it would get a halo.
        ConstImageView glass_depths;
        /// The pixels that were drawn.
        Rect area;
        /// Stands in for a depth of 0, where nothing was drawn.
        float empty_depth;
    };

    void build(const Source& source);

    /// `pixel` must be within the area. Levels below 1 count as 1.
    [[nodiscard]] Vec4 color_at(const Vec2& pixel, const Float& level) const;
    [[nodiscard]] Float depth_at(const Vec2& pixel, const Float& level) const;

private:
    [[nodiscard]] Vec4 read(const Texture& texture, const Vec2& pixel, const Float& level) const;

    /// Their mip level 0 is level 1. The weights say how much of each texel was not left out.
    std::optional<Texture> colors_, depths_, color_weights_, depth_weights_;
    int top_level_ = 1;
};

}  // namespace tessera::detail::inline TESSERA_ISA
