#include "photo/model_bsdf.hpp"

#include <algorithm>
#include <string_view>

#include <tessera/shaders/detail/vertex_light_shader.hpp>

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// For a model that does not say where it sends light.
Scattering guess_scattering(const Surface& surface, const ShadingModel& model) {
    const Material& material = *surface.material;
    Scattering guess{.matte = max(max_component(surface.albedo), 0.1f),
                     .gloss = {mix(Float(0.04f), 1, material.metallic), material.roughness, surface.normal}};
    if (std::ranges::count(model.material_keys(), std::string_view("shininess")) > 0) {
        // A Blinn-Phong highlight is about as wide as a GGX lobe with alpha^2 = 2 / (shininess + 2).
        const Float alpha_squared = 2 / (surface.shininess() + 2);
        guess.gloss.share = max_component(material.specular) * min(4 * alpha_squared, 1);
        guess.gloss.roughness = sqrt(sqrt(alpha_squared));
    }
    return guess;
}

}  // namespace

ModelBsdf::ModelBsdf(Wavefront& wave, const TracedBatch& batch, Surface& surface)
    : wave_(wave),
      batch_(batch),
      surface_(surface),
      scattering_(guess_scattering(surface, *batch.staged->model)) {
    if (batch.has_glass) surface.transmission = &transmission_;
    surface.vertex_light = &vertex_light_;
    wave.darkness.scattering = &scattering_;
    emission_ = evaluate(wave.darkness);
    wave.darkness.scattering = nullptr;
}

Vec3 ModelBsdf::evaluate(const Lighting& lighting) {
    if (batch_.staged->needs.interpolated == Interpolated::vertex_light)
        vertex_light_ = light_point(surface_, lighting);
    return batch_.model(surface_, lighting);
}

Vec3 ModelBsdf::reflected_under(const Lighting& lighting) { return max(evaluate(lighting) - emission_, 0); }

Vec3 ModelBsdf::reflected_from(const Vec3& direction) {
    wave_.probe_direction = direction;
    return reflected_under(wave_.probe);
}

Vec3 ModelBsdf::reflected_from(const LampLight& lamp) {
    const Vec3 whole = reflected_from(lamp.direction);
    if (!wave_.world().lamps.tint_highlights()) return whole * lamp.color;
    const Vec3 matte = reflected_under(wave_.matte_probe);
    return fma(matte, lamp.color, max(whole - matte, 0) * lamp.highlight_color);
}

}  // namespace tessera::detail::inline TESSERA_ISA
