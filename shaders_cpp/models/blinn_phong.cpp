// Blinn, "Models of Light Reflection for Computer Synthesized Pictures" (1977):
// albedo * N.L + specular * (N.H)^shininess, where H is halfway between the light and the eye.
#include <tessera/shaders/models/built_in.hpp>

namespace tessera {

struct BlinnPhong {
    static constexpr auto name = "blinn-phong";
    using BuiltIn = BlinnPhong;
    static constexpr ModelNeeds needs{.interpolated = Interpolated::nothing_more};
    static constexpr std::array material_keys{"albedo", "specular", "shininess", "reflection"};

    [[gnu::flatten]] Vec3 operator()(const Surface& surface, const Lighting& lighting) const {
        const Material& material = *surface.material;
        if (material.specular == glm::vec3(0)) {
            const Vec3 diffuse =
                sum_over_lights(surface, lighting, [](const LightSample& light) { return light.n_dot_l; });
            return fma(diffuse, surface.albedo, glow_and_ambient(surface, lighting));
        }

        const Vec3 to_eye = surface.to_eye();
        // Working with the square of N.H saves normalising H. Where the highlight would be
        // under a millionth it is left out, which for a tight one is nearly everywhere.
        const float half_shininess = material.shininess / 2;
        const Float exponent = surface.shininess() * 0.5f;
        const Float faintest = exp2(material.shininess_map ? -20 / exponent : Float(-20 / half_shininess));
        const auto whole_exponent =
            unsigned(half_shininess > 0 && half_shininess <= 4096 ? half_shininess : 0);
        const bool is_whole =
            !material.shininess_map && whole_exponent > 0 && float(whole_exponent) == half_shininess;
        const Float n_dot_v = dot(surface.normal, to_eye);
        const Lobes direct =
            sum_lobes(surface, lighting, [&](const LightSample& light) -> std::optional<Float> {
                // H is L + V.
                const Float along_normal = square(max(light.n_dot_l + n_dot_v, 0));
                const Float length_squared = max(fma(dot(light.direction, to_eye), 2, 2), along_normal);
                const Mask shines = along_normal > faintest * length_squared;
                if (none(shines)) return std::nullopt;
                const Float cosine_squared = select(shines, along_normal / length_squared, 0);
                return is_whole ? whole_power(cosine_squared, whole_exponent) : pow(cosine_squared, exponent);
            });
        return fma(direct.diffuse, surface.albedo,
                   fma(direct.highlight, surface.specular(), glow_and_ambient(surface, lighting)));
    }
};

template const detail::LaneModel& detail::built_in<BlinnPhong>();

}  // namespace tessera
