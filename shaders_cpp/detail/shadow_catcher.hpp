// A level ground that shows nothing but the shadows on it. It is black, and as opaque as the share of its
// light that is blocked, so that it darkens whatever lies behind:
// a colour, a sky, or the page under a transparent PNG.
#pragma once

#include <tessera/shaders/detail/pixel_rays.hpp>
#include <tessera/shaders/lighting.hpp>

namespace tessera::inline TESSERA_ISA {

/// For Pass::fill, with Blend::alpha.
struct ShadowCatcher {
    const Lighting* lighting;
    PixelRays rays;
    float height;
    float opacity;
    /// The unit normal, along which the height is measured.
    glm::vec3 up{0, 1, 0};
    /// The light of what lies behind, which the shadow of coloured glass tints.
    glm::vec3 background{0};

    Vec4 operator()(const Pixel& pixel) const;
};

}  // namespace tessera::inline TESSERA_ISA
