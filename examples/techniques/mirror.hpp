// A mirror and a planar shadow. The stencil keeps both on the table, and the shadow from darkening twice.
#pragma once

#include <tessera/simd/portable_math.hpp>

#include "studio.hpp"

namespace example {

/// A polished top with inlaid rings. The flatter the view, the more of the reflection it lets through.
struct Polish : Lit {
    [[nodiscard]] Vec4 fragment(const Fragment<Varyings>& in) const {
        const Float inlay = smoothstep(0.44f, 0.46f, abs(fract(length(in->position) * 0.8f) - 0.5f));
        const Vec3 albedo = in->color.value * (1 + 1.5f * inlay);
        const Float steepness = normalize(glm::vec3(in.eye()) - in->position).y;
        return {lamp.shade(in->position, Vec3(0, 1, 0), albedo, in), 0.2f + 0.7f * steepness};
    }
};

class Mirror {
public:
    View view = camera({0, 4.9f, 11.8f}, {0, -0.25f, 0});
    glm::vec4 background{0.012f, 0.016f, 0.03f, 1};

    Mirror() {
        for (int i = 0; i < 7; ++i) {
            const glm::mat4 around = turn(float(i) * 360 / 7);
            add(rings_, around * make_transform({3.3f, 0.81f, 0}, {90, 50, 0}, glm::vec3(0.6f)),
                palette[i % 5]);
            add(balls_, around * make_transform({3.7f, 0.36f, 1.8f}, {}, glm::vec3(0.36f)),
                palette[(i + 2) % 5]);
        }
        add(balls_, make_transform({0, 1.25f, 0}, {}, glm::vec3(1.25f)), palette[0]);
    }

    /// Takes a Pass. The benchmarks give it a stand-in, to make the same draws in OpenGL.
    void record(auto& pass) const {
        const Stencil on_table{.test = StencilTest::equal, .reference = 1};
        for (const Group* group : {&rings_, &balls_})
            pass.draw(group->mesh, group->things, Lit{lamp_}, {.cull = Cull::back});
        pass.draw(rim_, brass_, Lit{lamp_}, {.cull = Cull::back});

        // Mark where the table shows. It writes no depth, which would hide the reflection below it.
        pass.draw(table_, Plain{},
                  {.depth_write = false,
                   .stencil = {.reference = 1, .pass = StencilOp::replace},
                   .color_write = Channels::none});

        // The reflection is the scene upside down, its lamp and sky too. The table's own colour goes over it.
        const Lamp below{lamp_.position * glm::vec3(1, -1, 1), lamp_.color, lamp_.sky, -1};
        for (const Group* group : {&rings_, &balls_})
            pass.draw(group->mesh, group->reflections, Lit{below}, {.cull = Cull::back, .stencil = on_table});
        pass.draw(table_, stone_, Polish{{lamp_}},
                  {.depth_test = DepthTest::always, .blend = Blend::alpha, .stencil = on_table});

        // The shadow is the scene pressed flat. The first triangle to darken a sample takes its mark away.
        const Stencil once{.test = StencilTest::equal, .reference = 1, .pass = StencilOp::zero};
        for (const Group* group : {&rings_, &balls_}) {
            pass.draw(group->mesh, group->shadows, Plain{{0.4f, 0.42f, 0.5f, 1}},
                      {.cull = Cull::back,
                       .depth_test = DepthTest::always,
                       .blend = Blend::multiply,
                       .stencil = once});
        }
    }

private:
    struct Group {
        Mesh mesh;
        std::vector<Thing> things{}, reflections{}, shadows{};
    };

    void add(Group& group, const glm::mat4& place, const glm::vec3& color) const {
        // The lamp is far enough for parallel rays. A trace of height is kept, so that faces keep their
        // sides.
        glm::mat4 flatten(1);
        flatten[1] = {-lamp_.position.x / lamp_.position.y, 1e-3f, -lamp_.position.z / lamp_.position.y, 0};
        group.things.push_back({place, color});
        group.reflections.push_back({make_transform({}, {}, {1, -1, 1}) * place, color});
        group.shadows.push_back({flatten * place, color});
    }

    static SurfacePoint on_disc(glm::vec2 uv) {
        const glm::vec3 outwards(portable::sin_degrees(360 * uv.x), 0, portable::cos_degrees(360 * uv.x));
        return {outwards * (radius * uv.y), {0, 1, 0}};
    }

    static constexpr float radius = 5.2f;
    Lamp lamp_{{-60, 70, 20}, {9500, 8700, 7600}, {0.3f, 0.34f, 0.42f}};
    Group rings_{Mesh(make_torus())};
    Group balls_{Mesh(make_sphere())};
    Mesh table_{make_surface(128, 1, on_disc)};
    Mesh rim_{make_torus(radius, 0.1f, 128)};
    std::array<Thing, 1> stone_{{{glm::mat4(1), {0.16f, 0.24f, 0.3f}}}};
    std::array<Thing, 1> brass_{{{glm::mat4(1), {0.7f, 0.42f, 0.12f}}}};
};

}  // namespace example
