// The specular lobe of a rough surface, as in the glTF 2.0 specification, appendix B: the GGX distribution
// of tiny mirrors times height-correlated Smith visibility. Lobes here are multiplied by pi, and leave
// Fresnel's term to the caller.
#pragma once

#include <tessera/simd/lanes.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

/// Schlick's approximation of Fresnel's term is mix(r0, 1, this).
TESSERA_INLINE Float schlick_weight(Float cosine) {
    const Float away = 1 - saturate(cosine);
    return square(square(away)) * away;
}

/// GGX's width, alpha. It is never 0, since a perfect mirror would show a point light in no pixel at all.
TESSERA_INLINE Float ggx_alpha(Float roughness) { return square(clamp(roughness, 0.045f, 1)); }

/// A mapped or interpolated normal can face away from the eye, and is then shaded as if just grazed.
TESSERA_INLINE Float view_cosine(const Vec3& normal, const Vec3& to_eye) {
    return clamp(dot(normal, to_eye), 1e-4f, 1);
}

class GgxLobe {
public:
    TESSERA_INLINE GgxLobe(const Vec3& normal, Float n_dot_v, Float roughness)
        : normal_(normal),
          n_dot_v_(n_dot_v),
          alpha_squared_(square(ggx_alpha(roughness))),
          view_root_(smith_root(n_dot_v)) {}

    /// `halfway` is L + V, at whatever length.
    [[nodiscard]] TESSERA_INLINE Float operator()(const Vec3& /*to_light*/, Float n_dot_l,
                                                  const Vec3& halfway) const {
        // 1 - (N.H)^2 as a cross product keeps its precision at the centre of a tight highlight.
        const Vec3 tilt = cross(normal_, halfway);
        const Float length_squared = dot(halfway, halfway);
        const Float spread = mix(dot(tilt, tilt), length_squared, alpha_squared_);
        const Float masking = fma(n_dot_l, view_root_, n_dot_v_ * smith_root(n_dot_l));
        return 0.5f * alpha_squared_ * square(length_squared) / max(square(spread) * masking, 1e-30f);
    }

private:
    [[nodiscard]] TESSERA_INLINE Float smith_root(Float cosine) const {
        return sqrt(mix(square(cosine), 1, alpha_squared_));
    }

    Vec3 normal_;
    Float n_dot_v_, alpha_squared_, view_root_;
};

/// KHR_materials_anisotropy: the lobe of a brushed surface is wider along the tangent.
class AnisotropicGgxLobe {
public:
    /// The three axes are of unit length and at right angles.
    TESSERA_INLINE AnisotropicGgxLobe(const Vec3& tangent, const Vec3& bitangent, const Vec3& normal,
                                      const Vec3& to_eye, Float roughness, Float anisotropy)
        : tangent_(tangent),
          bitangent_(bitangent),
          normal_(normal),
          alpha_(mix(ggx_alpha(roughness), 1, square(anisotropy)), ggx_alpha(roughness)),
          n_dot_v_(view_cosine(normal, to_eye)),
          view_root_(smith_root(to_eye, n_dot_v_)) {}

    [[nodiscard]] TESSERA_INLINE Float operator()(const Vec3& to_light, Float n_dot_l,
                                                  const Vec3& halfway) const {
        const Float area = alpha_.x * alpha_.y;
        const Vec3 stretched(dot(tangent_, halfway) * alpha_.y, dot(bitangent_, halfway) * alpha_.x,
                             dot(normal_, halfway) * area);
        const Float peak = area * dot(halfway, halfway) / max(dot(stretched, stretched), 1e-30f);
        const Float masking = fma(n_dot_l, view_root_, n_dot_v_ * smith_root(to_light, n_dot_l));
        return 0.5f * area * square(peak) / masking;
    }

private:
    [[nodiscard]] TESSERA_INLINE Float smith_root(const Vec3& direction, Float cosine) const {
        return length(Vec3(Vec2(dot(tangent_, direction), dot(bitangent_, direction)) * alpha_, cosine));
    }

    Vec3 tangent_, bitangent_, normal_;
    Vec2 alpha_;
    Float n_dot_v_, view_root_;
};

/// The share of light from all around that a GgxLobe reflects is r0 * scale + bias.
struct LobeAlbedo {
    Float scale, bias;
};

LobeAlbedo lobe_albedo(const Float& n_dot_v, const Float& roughness);

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
