// Any shading model as a BSDF. A model is linear in its lights, so what it gives under one white light, less
// what it gives in the dark, is what it reflects from that light's direction.
#pragma once

#include <tessera/shaders/scattering.hpp>
#include <tessera/shaders/transmission.hpp>

#include "photo/wavefront.hpp"

namespace tessera::detail::inline TESSERA_ISA {

class ModelBsdf {
public:
    /// The surface points into this object until it is gone.
    ModelBsdf(Wavefront& wave, const TracedBatch& batch, Surface& surface);
    ModelBsdf(const ModelBsdf&) = delete;
    ModelBsdf& operator=(const ModelBsdf&) = delete;

    [[nodiscard]] const Vec3& emission() const { return emission_; }
    [[nodiscard]] const Scattering& scattering() const { return scattering_; }
    [[nodiscard]] const Transmission& transmission() const { return transmission_; }

    /// The BSDF times the cosine, and times pi, as lights count.
    [[nodiscard]] Vec3 reflected_from(const Vec3& direction);
    [[nodiscard]] Vec3 reflected_from(const LampLight& lamp);
    /// What the surface reflects under the usual kind of lighting.
    [[nodiscard]] Vec3 reflected_under(const Lighting& lighting);

private:
    [[nodiscard]] Vec3 evaluate(const Lighting& lighting);

    Wavefront& wave_;
    const TracedBatch& batch_;
    Surface& surface_;
    Scattering scattering_;
    Transmission transmission_;
    Lobes vertex_light_;
    Vec3 emission_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
