// glTF's BRDF in double precision, and the lit floor that is compared with it.
#pragma once

#include "effects/effect_scenes.hpp"

namespace tessera::test {

inline constexpr glm::dvec3 floor_normal(0, 1, 0);

/// D * V as KHR_materials_anisotropy writes it; with equal widths, that is appendix B's.
inline double reference_lobe(const glm::dvec3& n, const glm::dvec3& l, const glm::dvec3& v, double roughness,
                             double anisotropy = 0, glm::dvec3 t = {1, 0, 0}) {
    if (glm::dot(n, l) <= 0) return 0;
    const double ab = roughness * roughness;
    const double at = glm::mix(ab, 1.0, anisotropy * anisotropy);
    const glm::dvec3 b = glm::normalize(glm::cross(n, t));
    t = glm::cross(b, n);
    const glm::dvec3 h = glm::normalize(l + v);
    const double ellipse =
        std::pow(glm::dot(h, t) / at, 2) + std::pow(glm::dot(h, b) / ab, 2) + std::pow(glm::dot(h, n), 2);
    const auto root = [&](const glm::dvec3& w) {
        return std::hypot(at * glm::dot(t, w), ab * glm::dot(b, w), glm::dot(n, w));
    };
    return 0.5 / (glm::dot(n, l) * root(v) + glm::dot(n, v) * root(l)) /
           (exact_pi * at * ab * ellipse * ellipse);
}

inline double reference_fresnel(double r0, double cosine) { return r0 + (1 - r0) * std::pow(1 - cosine, 5); }

/// glTF's BRDF times pi N.L, on the floor.
inline glm::dvec3 reference_pbr(const Material& m, const glm::dvec3& l, const glm::dvec3& v) {
    const Pbr& layers = *m.model.get<Pbr>();
    const double angle = glm::radians(double(layers.anisotropy_rotation));
    const double lobe = exact_pi * reference_lobe(floor_normal, l, v, m.roughness, layers.anisotropy,
                                                  {std::cos(angle), 0, -std::sin(angle)});
    const double v_dot_h = glm::dot(v, glm::normalize(l + v));
    glm::dvec3 result;
    for (int c = 0; c < 3; ++c) {
        const double dielectric = glm::mix(double(m.albedo[c]), lobe, reference_fresnel(0.04, v_dot_h));
        const double metal = lobe * reference_fresnel(m.albedo[c], v_dot_h);
        result[c] = glm::mix(dielectric, metal, double(m.metallic)) * l.y;
    }
    return result;
}

inline glm::dvec3 lit_floor(const Material& material, const glm::dvec3& l, const glm::dvec3& v) {
    Scene scene = floor_seen_from(v, material);
    scene.lights = {{.direction = -l}};
    return center_light(scene);
}

/// Many weak lights, which add up to white from all around.
inline std::vector<Light> furnace_lights() {
    constexpr int count = 4000;
    std::vector<Light> lights(count);
    for (int i = 0; i < count; ++i)
        lights[i] = {.intensity = 2.0f / count,
                     .direction = -polar(std::acos((i + 0.5) / count), i * 2.399963)};
    return lights;
}

}  // namespace tessera::test
