// The way of a line of sight through glass. A volume bends it twice, as in Wyman, "An Approximate Image-Space
// Approach for Interactive Refraction" (2005): at the pixel's surface, and at a back face from an ExitMap.
#pragma once

#include <tessera/shaders/transmission.hpp>

#include "render/glass/backdrop.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// A point of glass whose model has been run.
struct GlassPoint {
    const Pixel& pixel;
    /// In the view's pixels, which those of a smaller pass are not.
    Vec2 place;
    const Surface& surface;
    /// Its thickness is in the world's units.
    const Transmission& transmission;
    bool is_volume;
    /// The angle between the vertex normals of the view's neighbouring pixels.
    Float curvature;
};

/// Where the line of sight through a point of glass goes.
struct Passage {
    /// For the colour of light that has this index of refraction.
    Passage(const GlassPoint& point, const ExitMap& exits, float ior);

    LeavingRay ray;
    /// Of the light that comes along that ray, what reaches the eye.
    Vec3 share;
    /// The direction that the far side of a volume mirrors, and the share from there.
    Vec3 mirrored, mirrored_share;
};

/// For green light.
inline Passage pass_through(const GlassPoint& point, const ExitMap& exits) {
    return {point, exits, point.transmission.iors().g};
}

/// What the backdrop shows along it, and with dispersion along the ways of red and blue.
Seen look_through(const GlassPoint& point, const Passage& passage, const Backdrop& backdrop);

/// What else comes out of the glass: the lights behind it, and what its far side mirrors.
Vec3 glow_through(const GlassPoint& point, const Passage& passage, const Backdrop& backdrop);

/// The share of a light that glass leaves in its shadow, where the view is that light's.
Vec3 share_in_shadow(const GlassPoint& point, const ExitMap& exits);

/// What tells one volume from another in an ExitMap. It is never 0.
Float volume_number(const Pixel& pixel);

}  // namespace tessera::detail::inline TESSERA_ISA
