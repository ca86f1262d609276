#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>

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

/// A square of a depth image, by its top-left texel, whose texels will be asked whether they are closer than
/// `depth`.
struct DepthRead {
    std::int16_t x, y;
    float depth;
};

struct DepthReads {
    std::span<const DepthRead> squares;
    /// The side of every square, in texels.
    int size = 1;
};

inline constexpr int max_annotations = 3;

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
    /// The r32f or r32u images that Pass::annotate writes. They are cleared to 0.
    std::array<ImageView, max_annotations> annotations{};
    /// All that will be asked of the depth image, if that is known. The pass then draws only enough to give
    /// these reads the right answers; the image's values mean nothing else. It must be the pass's only
    /// target, have one sample and be cleared to 0, and draws must keep the default depth test.
    std::optional<DepthReads> depth_reads;

    [[nodiscard]] bool has_annotations() const {
        return std::ranges::any_of(annotations, [](const ImageView& image) { return bool(image); });
    }
};

}  // namespace tessera
#pragma GCC visibility pop
