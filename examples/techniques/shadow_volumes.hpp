// Shadow volumes, by the depth-fail method: a point is in shadow if, behind it, the line of sight
// leaves more volumes than it enters. The stencil keeps that count.
#pragma once

#include <set>
#include <span>
#include <utility>

#include "studio.hpp"

namespace example {

/// The closed surfaces around the space that these things hide from a light, as far as `reach` behind them.
inline Mesh shadow_volume(const Mesh& mesh, std::span<const Thing> things, const glm::vec3& light,
                          float reach) {
    MeshData volume;
    for (const Thing& thing : things) {
        // Each vertex gives two: one just behind it, and, at the next index, one far behind.
        const auto first = std::uint32_t(volume.positions.size());
        for (const glm::vec3& position : mesh.positions()) {
            const glm::vec3 point(thing.transform * glm::vec4(position, 1));
            for (const float distance : {0.01f, reach})
                volume.positions.push_back(point + glm::normalize(point - light) * distance);
        }

        // Triangles that face away from the light close both ends. An edge that two of them share
        // cancels, which leaves the silhouette.
        std::set<std::pair<std::uint32_t, std::uint32_t>> silhouette;
        for (std::size_t i = 0; i < mesh.indices().size(); i += 3) {
            const auto corner = [&](int k) { return first + 2 * mesh.indices()[i + k]; };
            const std::uint32_t a = corner(0), b = corner(1), c = corner(2);
            const std::vector<glm::vec3>& at = volume.positions;
            if (glm::dot(glm::cross(at[b] - at[a], at[c] - at[a]), light - at[a]) >= 0) continue;
            volume.indices.insert(volume.indices.end(), {a, c, b, a + 1, b + 1, c + 1});
            for (const auto& [from, to] : {std::pair(a, b), {b, c}, {c, a}}) {
                if (silhouette.erase({to, from}) == 0) silhouette.insert({from, to});
            }
        }
        for (const auto& [from, to] : silhouette)
            volume.indices.insert(volume.indices.end(), {from, to, to + 1, from, to + 1, from + 1});
    }
    return Mesh(std::move(volume));
}

class ShadowVolumes {
public:
    View view = camera({0, 10.5f, 13}, {0, -0.7f, 0.6f});
    glm::vec4 background{0, 0, 0, 1};

    /// Takes a Pass. The benchmarks give it a stand-in, to make the same draws in OpenGL.
    void record(auto& pass) const {
        const auto draw_scene = [&](const Lamp& lamp, const DrawState& state) {
            pass.draw(ring_, rings_, Lit{lamp}, state);
            pass.draw(floor_, sand_, Lit{lamp}, state);
        };
        // Everything as if in shadow, which also settles the depths.
        draw_scene({lamp_.position, glm::vec3(0), lamp_.sky}, {.cull = Cull::back});

        pass.draw(volume_, Plain{},
                  {.depth_write = false,
                   .stencil = {.depth_fail = StencilOp::decrement_wrap},
                   .back_stencil = Stencil{.depth_fail = StencilOp::increment_wrap},
                   .color_write = Channels::none});

        // Again with the lamp on, where the count is 0.
        draw_scene(
            lamp_,
            {.cull = Cull::back, .depth_test = DepthTest::equal, .stencil = {.test = StencilTest::equal}});
        pass.draw(bulb_, make_transform(lamp_.position), Plain{{1, 0.95f, 0.8f, 1}}, {.cull = Cull::back});
    }

private:
    static std::vector<Thing> circle_of_rings() {
        std::vector<Thing> rings;
        rings.reserve(10);
        for (int i = 0; i < 10; ++i) {
            const glm::mat4 upright = make_transform({0, 0.78f, 3}, {90, 20, 0}, glm::vec3(0.62f));
            rings.push_back({turn(18 + 36 * float(i)) * upright, palette[i % 5]});
        }
        return rings;
    }

    Lamp lamp_{{0, 2.9f, 0}, {13, 9.5f, 5.8f}, {0.02f, 0.03f, 0.07f}};
    Mesh ring_{make_torus(1, 0.25f)};
    Mesh floor_{make_plane(40)};
    Mesh bulb_{make_sphere(0.16f, 24)};
    std::vector<Thing> rings_ = circle_of_rings();
    std::array<Thing, 1> sand_{{{glm::mat4(1), {0.8f, 0.76f, 0.7f}}}};
    Mesh volume_ = shadow_volume(ring_, rings_, lamp_.position, 5);
};

}  // namespace example
