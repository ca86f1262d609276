// Blinn, "Models of Light Reflection for Computer Synthesized Pictures" (1977):
// albedo * N.L + specular * (N.H)^shininess, where H is halfway between the light and the eye.
#include <tessera/shaders/models.hpp>

namespace tessera {

[[gnu::flatten]] Vec3 shade_blinn_phong(const Surface& surface, const Lighting& lighting) {
    const Material& material = *surface.material;
    if (material.specular == glm::vec3(0)) {
        const Vec3 diffuse =
            sum_over_lights(surface, lighting, [](const LightSample& light) { return light.n_dot_l; });
        return fma(diffuse, surface.albedo, glow_and_ambient(surface, lighting));
    }

    const Vec3 specular = surface.specular();
    const Vec3 to_eye = surface.to_eye();
    // Working with the square of N.H saves normalising H. Where the highlight would be
    // under a millionth it is left out, which for a tight one is nearly everywhere.
    const float half_shininess = material.shininess / 2;
    const Float faintest = exp2(-20 / half_shininess);
    const auto whole_exponent = unsigned(half_shininess > 0 && half_shininess <= 4096 ? half_shininess : 0);
    const bool is_whole = whole_exponent > 0 && float(whole_exponent) == half_shininess;
    const Vec3 direct = sum_over_lights(surface, lighting, [&](const LightSample& light) {
        const Vec3 diffuse = surface.albedo * light.n_dot_l;
        const Vec3 halfway = light.direction + to_eye;
        const Float along_normal = square(max(dot(surface.normal, halfway), 0));
        const Mask shines = along_normal > faintest * dot(halfway, halfway);
        if (none(shines)) return Reflection{diffuse, Vec3(0)};
        const Float cosine_squared = select(shines, along_normal / dot(halfway, halfway), 0);
        const Float highlight =
            is_whole ? whole_power(cosine_squared, whole_exponent) : pow(cosine_squared, half_shininess);
        return Reflection{fma(specular, highlight, diffuse), specular * highlight};
    });
    return direct + glow_and_ambient(surface, lighting);
}

}  // namespace tessera
