#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include <glm/vec4.hpp>

#include <tessera/image/rect.hpp>
#include <tessera/pipeline/blend.hpp>
#include <tessera/pipeline/stencil.hpp>

#pragma GCC visibility push(default)
namespace tessera {

inline constexpr int max_targets = 8;

/// Which faces are dropped. A mirroring instance transform does not change which side is the front.
enum class Cull : std::uint8_t { none, back, front };

/// When a fragment passes, against the depth already there. The bits are: closer, equal, farther.
enum class DepthTest : std::uint8_t {
    never = 0,
    closer = 1,
    equal = 2,
    closer_or_equal = 3,
    farther = 4,
    farther_or_equal = 6,
    always = 7,
};

/// Moves a draw's depth towards the viewer, or away if negative. Depth runs from 1 (near) to 0 (far).
struct DepthBias {
    float constant = 0;
    /// Times the triangle's greatest change of depth per pixel.
    float slope = 0;
    /// The largest magnitude of the sum; 0 means no limit.
    float clamp = 0;

    friend bool operator==(const DepthBias&, const DepthBias&) = default;
};

struct DrawState {
    Cull cull = Cull::none;
    DepthTest depth_test = DepthTest::closer_or_equal;
    /// By default, opaque draws write depth and blended ones do not.
    std::optional<bool> depth_write;
    /// For every target that the shader has an output for.
    Blend blend = Blend::none;
    DepthBias depth_bias;
    /// Only these pixels are drawn.
    std::optional<Rect> scissor;
    /// The width of lines and the side of points, in pixels, up to 1024.
    float thickness = 1;
    /// For both faces, unless `back_stencil` is set.
    Stencil stencil;
    std::optional<Stencil> back_stencil;
    Channels color_write = Channels::all;
    /// A draw is never sorted if its depth test is `always`, if it changes the stencil,
    /// or if its two faces test that differently.
    BlendOrder blend_order = BlendOrder::farthest_first;
    glm::vec4 blend_constant{0};
    /// Element i takes the place of `blend` and `color_write` for target i.
    std::array<std::optional<TargetBlend>, max_targets> per_target{};
};

}  // namespace tessera
#pragma GCC visibility pop
