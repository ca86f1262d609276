#include <tessera/shaders/models/gouraud.hpp>

namespace tessera {

[[gnu::flatten, gnu::noinline]] VertexLight light_vertex(const Vec3& position, const Vec3& normal,
                                                         const glm::vec4& eye, const Material& material,
                                                         const Lighting& lighting) noexcept {
    Surface surface{};
    surface.position = position;
    surface.normal = surface.vertex_normal = normal;
    surface.eye = &eye;
    const Vec3 diffuse =
        sum_over_lights(surface, lighting, [](const LightSample& light) { return light.n_dot_l; });
    if (material.specular == glm::vec3(0)) return {diffuse, Vec3(0)};

    const Vec3 to_eye = surface.to_eye();
    return {
        diffuse, sum_over_lights(surface, lighting, [&](const LightSample& light) {
            const Vec3 highlight(pow(dot(normal, normalize(light.direction + to_eye)), material.shininess));
            return Reflection{highlight, highlight};
        })};
}

}  // namespace tessera
