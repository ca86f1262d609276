// KHR_materials_iridescence: waves reflected from the top and the bottom of a thin film interfere.
#pragma once

#include <tessera/shaders/detail/pbr/specular.hpp>

namespace tessera::detail::inline TESSERA_ISA {

class ThinFilm {
public:
    ThinFilm(const PbrPoint& point, const Pbr& layers, const Reflectance& dielectric);

    /// What the film adds to Fresnel's term of each kind of base. It is negative where waves cancel.
    struct Change {
        Vec3 dielectric, metal;
    };
    /// `cosine` is that of the angle at which light meets a microfacet.
    [[nodiscard]] Change at(const Float& cosine) const;
    /// The same over a whole lobe. `v_dot_l` is the cosine between the lobe's middle and the eye.
    [[nodiscard]] Change over_lobe(const Float& v_dot_l, const LobeAlbedo& albedo) const;

private:
    /// The boundary between the film and what it lies on.
    struct Bottom {
        TESSERA_INLINE Bottom(const Reflectance& base, float film_ior, bool used);

        Reflectance bare;
        Vec3 r0;
        /// -1 where reflection turns the wave over, as it does at a denser medium; else 1.
        Vec3 sign;
        bool is_used;
    };

    float ior_;
    /// In nanometres.
    Float thickness_;
    Float amount_;
    Bottom dielectric_, metal_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
