// Kajiya and Kay, "Rendering Fur with Three Dimensional Textures" (1989). A strand is a thin cylinder, which
// shines wherever H is at right angles to its direction T, so the highlight is a band across the strands:
//
//   smoothstep(-1, 0, T.H) * sin(T, H)^shininess
//
// Real hair shows two bands, one off its surface and a tinted one from inside, pushed apart by its scales.
// Leaning T along the normal moves each (Scheuermann, "Hair Rendering and Shading", 2004).
#include <tessera/shaders/models/built_in.hpp>
#include <tessera/shaders/models/hair.hpp>

namespace tessera {

[[gnu::flatten]] Vec3 Hair::operator()(const Surface& surface, const Lighting& lighting) const {
    const TangentFrame frame = surface.frame_for(shift_map);
    const Float ripple = shift_map ? surface.read(shift_map).x - 0.5f : Float(0);
    const auto strand = [&](float lean) {
        return normalize(fma(surface.normal, ripple + lean, along_u ? frame.tangent : frame.bitangent));
    };
    const Vec3 first = strand(shift);
    const Vec3 second = strand(second_shift);
    const auto band = [](Float t_dot_h, Float exponent) {
        return smoothstep(-1, 0, t_dot_h) * pow(1 - square(t_dot_h), exponent * 0.5f);
    };

    const Vec3 specular = surface.specular();
    const Float shininess = surface.shininess();
    const Vec3 to_eye = surface.to_eye();
    const Vec3 direct = sum_over_lights(surface, lighting, [&](const LightSample& light) {
        const Vec3 halfway = normalize(light.direction + to_eye);
        const Vec3 highlight = fma(specular, band(dot(first, halfway), shininess),
                                   second_specular * band(dot(second, halfway), second_shininess));
        return Reflection{fma(surface.albedo, light.n_dot_l, highlight), highlight};
    });
    return direct + glow_and_ambient(surface, lighting);
}

template const detail::LaneModel& detail::built_in<Hair>();

}  // namespace tessera
