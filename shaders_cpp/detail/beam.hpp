// A spot light's cone, made visible by dust in the air. Each pixel adds up the light along its line of sight,
// from where that enters the cone to where it leaves or meets a surface.
// Shadows and projectors cut it into shafts.
#pragma once

#include <tessera/shaders/detail/pixel_rays.hpp>
#include <tessera/shaders/prepared_light.hpp>

namespace tessera::inline TESSERA_ISA {

/// For Pass::fill, with Blend::additive.
struct Beam {
    const PreparedLight* light;
    /// As Light::beam.
    float density;
    /// Of the cone's half-angle.
    float cosine;
    /// The beam fades out over the last quarter of this distance from the light.
    float length;
    PixelRays rays;
    /// The camera's depth buffer, with `depth_scale` (1 or 2) texels along each side of a pixel.
    const Texture* depths;
    int depth_scale;

    Vec4 operator()(const Pixel& pixel) const;
};

}  // namespace tessera::inline TESSERA_ISA
