// A path of light, followed backwards from the camera, between two surfaces.
#pragma once

#include "photo/records.hpp"
#include "photo/sequence.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// Paths of one kind are shaded together.
enum class PathKind : std::uint8_t {
    /// It shows a sharp image: it comes from the camera, through smooth glass or off a mirror at most.
    seen,
    /// It gathers light for a surface.
    scattered,
    /// A shadow ray that met something see-through, and is finding how much gets by.
    shadow,
};
inline constexpr int path_kind_count = 3;

/// The bits of Path::state. The lowest two hold the PathKind.
enum PathFlag : std::uint8_t {
    path_kind_bits = 3,
    /// It has only passed through surfaces, so what it finds lies behind them in the picture.
    looks_behind = 4,
    /// Glass lets it through unbent. That gives up caustics, which would be noise, for tinted shadows.
    ignores_refraction = 8,
    /// For a shadow ray: its light has no noise.
    is_exact = 16,
    /// For a shadow ray: its light comes from the sky, and so from the ground if it heads down.
    ends_at_sky = 32,
    /// Its light has scattered twice or more, and is limited so that rare bright paths leave no specks.
    is_limited = 64,
    /// For a shadow ray: its light comes from a lamp.
    ends_at_lamp = 128,
};

template <class Lanes>
struct BasicPath {
    using Real = typename Lanes::Real;
    using Whole = typename Lanes::Whole;
    using Vector = typename Lanes::Vector;

    /// As in SceneRay. The direction is of unit length.
    Vector origin, direction;
    Real skip, reach;

    /// The share of the light along the ray that reaches the camera. For a shadow ray, that light itself.
    Vector throughput;
    /// If the ray hits nothing it finds this light, except for the share `clear`, which is the background.
    /// A shadow ray keeps here the normal of the glass that it has entered.
    Vector sky;
    Real clear;
    /// Of the glass that it is in: a length d lets through 2^(-absorption * d).
    Vector absorption;
    /// From -1.5 (red) to 1.5 (blue) once dispersion has split it, and 0 before.
    Real hue;

    /// The chance per steradian with which it was aimed, or `delta_density`, and how far it has come since.
    Real density, travelled;
    /// Of the cone that stands for its footprint: the width at the origin, and its growth per unit of length.
    Real width, spread;
    /// The roughness of the glass and mirrors that it has met.
    Real blur;

    Whole state;
    /// How often it has scattered, and how many surfaces it has met in all.
    Whole bounces, surfaces;
    /// The sample that its light is added to, and the members of its SamplePoint.
    Whole sample, reversed_index, seed;
    /// As in SceneHit.
    Whole placement, triangle;
};

using Path = BasicPath<OneLane>;
using Paths = BasicPath<AllLanes>;
using PathQueue = RecordQueue<BasicPath>;

/// Stands for the infinite density of a mirrored or refracted direction, which no light sample could find.
inline constexpr float delta_density = 1e18f;

TESSERA_INLINE Mask has_flag(Int state, PathFlag flag) { return (state & int(flag)) != 0; }
TESSERA_INLINE Int flag_where(Mask mask, PathFlag flag) { return select(mask, int(flag), 0); }

}  // namespace tessera::detail::inline TESSERA_ISA
