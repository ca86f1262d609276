#include <tessera/shaders/detail/vertex_light_shader.hpp>

namespace tessera::inline TESSERA_ISA {

Lobes light_point(const Surface& surface, const Lighting& lighting) {
    const Material& material = *surface.material;
    const Vec3 to_eye = surface.to_eye();
    return sum_lobes(surface, lighting, [&](const LightSample& light) -> std::optional<Float> {
        if (material.specular == glm::vec3(0)) return std::nullopt;
        return pow(dot(surface.normal, normalize(light.direction + to_eye)), material.shininess);
    });
}

[[gnu::flatten, gnu::noinline]] Lobes light_vertex(const Vec3& position, const Vec3& normal,
                                                   const glm::vec4& eye, const Material& material,
                                                   const Lighting& lighting) noexcept {
    Surface surface{};
    surface.position = position;
    surface.normal = surface.vertex_normal = normal;
    surface.eye = &eye;
    surface.material = &material;
    return light_point(surface, lighting);
}

}  // namespace tessera::inline TESSERA_ISA
