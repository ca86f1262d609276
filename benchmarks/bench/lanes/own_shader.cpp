// A shader as a user would write one, beside its twin for OpenGL.
#include <tessera/render/object_shader.hpp>

#include "../props.hpp"
#include "../stress.hpp"

namespace tessera::bench::stress {
namespace {

struct Marble {
    struct Varyings {
        Vec3 position, normal;
    };
    static constexpr float max_displacement = 0;

    static Vec3 vertex(const Vertex& in, Varyings& out) {
        out = {in.world_position(), in.world_normal()};
        return out.position;
    }
    static Vec4 fragment(const Fragment<Varyings>& in) {
        Vec3 p = in->position;
        for (const float scale : {1.0f, 2.0f, 4.0f})
            p += Vec3(sin(p.y * scale * 2), sin(p.z * scale * 2), sin(p.x * scale * 2)) * (0.5f / scale);
        const Float vein = smoothstep(0, 0.5f, abs(sin((p.x + p.y + p.z) * 2)));
        const Float light = 0.15f + 0.8f * max(dot(normalize(in->normal), Vec3(0.36f, 0.8f, 0.48f)), 0);
        return {mix(Vec3(0.1f, 0.2f, 0.25f), Vec3(0.9f, 0.85f, 0.8f), vein) * light, 1};
    }
};

constexpr std::string_view marble_glsl = R"(
vec3 own_color(vec3 p, vec3 normal) {
    for (float scale = 1; scale <= 4; scale *= 2) p += sin(p.yzx * scale * 2) * (0.5 / scale);
    float vein = smoothstep(0, 0.5, abs(sin((p.x + p.y + p.z) * 2)));
    float light = 0.15 + 0.8 * max(dot(normalize(normal), vec3(0.36, 0.8, 0.48)), 0);
    return mix(vec3(0.1, 0.2, 0.25), vec3(0.9, 0.85, 0.8), vein) * light;
})";

}  // namespace

/// 25 rings on a floor, all of procedural marble.
Workload own_shader() {
    Workload work = props::sunlit({2, 8, 11}, {0, 0, 1}, props::Shadows::no);
    const Material marble{.shader = object_shader(Marble{})};
    Object rings = props::solid(make_torus(), marble, make_transform({0, 1.2f, 0}, {55, 20, 0}));
    rings.instances.emplace();
    for (int i = 0; i < 25; ++i) rings.instances->push_back({make_transform(props::grid_place(i, 5) * 3.0f)});
    work.scene.objects = {props::solid(make_plane(60), marble), rings};
    work.own_glsl = marble_glsl;
    return work;
}

}  // namespace tessera::bench::stress
