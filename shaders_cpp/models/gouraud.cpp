// Gouraud, "Continuous Shading of Curved Surfaces" (1971): light the vertices, and interpolate. Highlights
// and shadows are only as fine as the mesh. Colour maps are still read at each pixel;
// normal maps have no effect.
#include <tessera/shaders/models/built_in.hpp>

namespace tessera {

struct Gouraud {
    static constexpr auto name = "gouraud";
    using BuiltIn = Gouraud;
    static constexpr ModelNeeds needs{.interpolated = Interpolated::vertex_light};
    static constexpr std::array material_keys{"albedo", "specular", "shininess", "reflection"};

    Vec3 operator()(const Surface& surface, const Lighting& lighting) const {
        const Lobes& light = *surface.vertex_light;
        // Outside its triangle, as a pixel's centre may be, interpolation can overshoot.
        const Vec3 direct = max(fma(light.diffuse, surface.albedo, light.highlight * surface.specular()), 0);
        return direct + glow_and_ambient(surface, lighting);
    }
};

template const detail::LaneModel& detail::built_in<Gouraud>();

}  // namespace tessera
