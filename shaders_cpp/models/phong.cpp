// Phong, "Illumination for Computer Generated Pictures" (1975):
// albedo * N.L + specular * (R.V)^shininess, where R is the light's mirror image.
#include <tessera/shaders/models/built_in.hpp>

namespace tessera {

struct Phong {
    static constexpr auto name = "phong";
    using BuiltIn = Phong;
    static constexpr ModelNeeds needs{.interpolated = Interpolated::nothing_more};
    static constexpr std::array material_keys{"albedo", "specular", "shininess", "reflection"};

    [[gnu::flatten]] Vec3 operator()(const Surface& surface, const Lighting& lighting) const {
        // Mirroring the eye once gives the same angle as mirroring each light.
        const Vec3 mirrored_eye = reflect(-surface.to_eye(), surface.normal);
        const Float shininess = surface.shininess();
        const Lobes direct = sum_lobes(surface, lighting, [&](const LightSample& light) {
            return pow(dot(mirrored_eye, light.direction), shininess);
        });
        return fma(direct.diffuse, surface.albedo,
                   fma(direct.highlight, surface.specular(), glow_and_ambient(surface, lighting)));
    }
};

template const detail::LaneModel& detail::built_in<Phong>();

}  // namespace tessera
