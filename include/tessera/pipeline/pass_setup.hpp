#pragma once

#include <array>
#include <optional>

#include <tessera/image/image.hpp>
#include <tessera/pipeline/draw_state.hpp>
#include <tessera/pipeline/multisample_image.hpp>
#include <tessera/pipeline/view.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// What a target holds when a pass begins.
enum class Load : bool { clear, keep };

/// An image that a pass draws into: the view of an Image or Texture, or of memory of your own.
/// It gets the mean of each pixel's samples, after clamping each to [0, 1]
/// unless it holds floats; an r32u target gets the first sample.
struct Target {
    ImageView image;
    /// Linear. One-channel targets use x.
    glm::vec4 clear{0};
    Load load = Load::clear;
    /// Blending and resolving over a transparent clear colour leave colours multiplied by alpha.
    /// This divides it out again, as PNG files expect.
    bool unpremultiply = false;
    /// Receives every sample, as it was before Pass::finish and clamping. With Load::keep, the pass starts
    /// from these and not from `image`. Depth and stencil targets that have them need no image.
    MultisampleImage* samples = nullptr;

    [[nodiscard]] bool is_used() const { return image || samples != nullptr; }
    [[nodiscard]] bool is_kept() const { return load == Load::keep && is_used(); }
};

struct PassSetup {
    /// Output i of a fragment function goes to target i. A target without an image is skipped if a later one
    /// has an image. With no image at all, the pass only draws depth.
    std::array<Target, max_targets> targets{};
    /// An r32f image that receives each pixel's farthest sample, from 1 (near) to 0 (far or empty).
    /// The depth test works without one.
    Target depth;
    /// 1, 4 or 8, in the standard Vulkan positions.
    int samples = 1;
    View view;
    /// Where clip space lands; by default, on the whole target. It may reach outside the target.
    std::optional<Rect> viewport;
    /// The only pixels that the pass clears or draws; by default, all.
    std::optional<Rect> area;
    /// An r32f image that receives the nanoseconds spent per pixel, tile by tile.
    ImageView cost;
    /// An r32u image that receives the stencil value of each pixel's first sample.
    /// The stencil works without one, and starts as `clear.x`.
    Target stencil;
};

}  // namespace tessera
#pragma GCC visibility pop
