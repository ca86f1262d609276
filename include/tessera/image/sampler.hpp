#pragma once

#include <cstdint>

#include <glm/vec4.hpp>

#pragma GCC visibility push(default)
namespace tessera {

enum class Filter : std::uint8_t { nearest, linear };
enum class MipFilter : std::uint8_t { none, nearest, linear };
enum class Wrap : std::uint8_t { repeat, clamp, mirror, border };

/// How a texture is read. The default is trilinear and repeating.
struct Sampler {
    Filter magnify = Filter::linear;
    Filter minify = Filter::linear;
    MipFilter mip = MipFilter::linear;
    Wrap wrap_u = Wrap::repeat;
    Wrap wrap_v = Wrap::repeat;
    /// The most lookups taken along a stretched footprint, from 1 (off) to 16.
    int anisotropy = 1;
    /// The linear colour outside the image under Wrap::border.
    glm::vec4 border{0};

    static constexpr Sampler nearest(Wrap wrap = Wrap::repeat) {
        return {Filter::nearest, Filter::nearest, MipFilter::none, wrap, wrap};
    }
    static constexpr Sampler bilinear(Wrap wrap = Wrap::repeat) {
        return {Filter::linear, Filter::linear, MipFilter::none, wrap, wrap};
    }
    static constexpr Sampler trilinear(Wrap wrap = Wrap::repeat) {
        return {Filter::linear, Filter::linear, MipFilter::linear, wrap, wrap};
    }

    friend bool operator==(const Sampler&, const Sampler&) = default;
};

}  // namespace tessera
#pragma GCC visibility pop
