// Choosing the direction in which a path goes on. Nothing here says how much light goes that way: the shading
// model does.
#pragma once

#include <tessera/shaders/scattering.hpp>

namespace tessera::detail::inline TESSERA_ISA {

/// Three unit vectors at right angles.
struct Axes {
    Vec3 x, y, z;

    /// Duff and others, "Building an Orthonormal Basis, Revisited" (2017).
    TESSERA_INLINE static Axes about(const Vec3& z) {
        const Float side = select(z.z < 0, -1.0f, 1.0f);
        const Float a = -1 / (side + z.z);
        const Float b = z.x * z.y * a;
        return {
            {fma(side * square(z.x), a, 1), side * b, -side * z.x}, {b, fma(square(z.y), a, side), -z.y}, z};
    }
    [[nodiscard]] TESSERA_INLINE Vec3 to_world(const Vec3& v) const {
        return fma(x, v.x, fma(y, v.y, z * v.z));
    }
    [[nodiscard]] TESSERA_INLINE Vec3 from_world(const Vec3& v) const {
        return {dot(v, x), dot(v, y), dot(v, z)};
    }
};

/// Evenly spread over the unit disc.
TESSERA_INLINE Vec2 point_on_disc(const Vec2& numbers) {
    return Vec2(cos_turns(numbers.y), sin_turns(numbers.y)) * sqrt(numbers.x);
}

/// The tiny mirrors of a GGX surface, each as likely as it is large to the eye.
class VisibleFacets {
public:
    VisibleFacets() = default;
    /// `alpha` is the width along the first two axes.
    VisibleFacets(const Axes& axes, const Vec2& alpha, const Vec3& to_eye);

    /// The unit normal of one.
    [[nodiscard]] Vec3 sample(const Vec2& numbers) const;
    /// The chance per steradian that the eye's ray is mirrored in this direction.
    [[nodiscard]] Float reflection_density(const Vec3& direction) const;

private:
    Axes axes_;
    Vec2 alpha_;
    /// In those axes.
    Vec3 to_eye_;
};

/// A mixture of the lobes that a Scattering lists.
class LobeMixture {
public:
    LobeMixture(const Scattering& scattering, const Vec3& normal, const Vec3& to_eye);

    /// A unit vector.
    [[nodiscard]] Vec3 sample(const Vec2& numbers) const;
    /// The chance of a direction, per steradian.
    [[nodiscard]] Float density(const Vec3& direction) const;

private:
    Vec3 normal_, to_eye_;
    /// The chance of each lobe.
    Float matte_, translucent_, gloss_, coat_;
    VisibleFacets gloss_facets_, coat_facets_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
