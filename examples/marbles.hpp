// A shader of one's own, and the instances that it draws.
#pragma once

#include <array>
#include <cmath>
#include <vector>

#include <tessera/geometry/transform.hpp>
#include <tessera/pipeline/pipeline.hpp>

namespace example {

using namespace tessera;

/// An instance is any struct with a `transform`.
struct Marble {
    glm::mat4 transform;
    glm::vec3 color;
};

/// Swirling stripes under a sun, with a Blinn-Phong highlight.
struct Stripes {
    struct Varyings {
        Vec3 position, normal;
        Dual<Float> phase;  // A Dual knows how fast it changes from pixel to pixel.
        Flat<Vec3> color;
    };
    static constexpr float max_displacement = 0;  // Vertices stay put, so hidden ones can be skipped.

    glm::vec3 to_sun = glm::normalize(glm::vec3(-0.5f, 0.8f, 0.45f));
    glm::vec3 ambient{0.09f, 0.11f, 0.17f};
    glm::vec3 cream{0.9f, 0.84f, 0.72f};
    float stripe_opacity = 1;
    float shininess = 120;

    static Vec3 vertex(const Vertex& in, Varyings& out) {
        out = {in.world_position(), in.world_normal(), dot(in.uv(), Vec2(4, 5)), in.instance(&Marble::color)};
        return in.world_position();
    }

    [[nodiscard]] Vec4 fragment(const Fragment<Varyings>& in) const {
        // Fading over the width of one pixel keeps the stripes' edges smooth at any distance.
        const Float past_edge = abs(fract(in->phase.value) - 0.5f) - 0.32f;
        const Float stripe = saturate(past_edge / fwidth(in->phase) + 0.5f);
        const Vec3 albedo = mix(in->color.value, cream, stripe * stripe_opacity);

        const Vec3 normal = normalize(in->normal);
        const Vec3 halfway = normalize(normalize(glm::vec3(in.eye()) - in->position) + to_sun);
        const Float sunlight = max(dot(normal, to_sun), 0);
        const Float highlight = select(sunlight > 0, pow(dot(normal, halfway), shininess), 0);
        return {albedo * (Vec3(ambient) + sunlight) + highlight, 1};
    }
};

/// Marbles laid out like the seeds of a sunflower, each a golden angle on from the last.
inline std::vector<Marble> sunflower(int count) {
    const std::array<glm::vec3, 5> palette = {{{0.8f, 0.06f, 0.04f},
                                               {0.9f, 0.42f, 0.02f},
                                               {0.01f, 0.36f, 0.34f},
                                               {0.03f, 0.12f, 0.5f},
                                               {0.7f, 0.16f, 0.2f}}};
    std::vector<Marble> marbles;
    for (int i = 0; i < count; ++i) {
        const float degrees = 137.508f * float(i);
        const glm::mat4 place =
            make_transform({1.3f * std::sqrt(float(i) + 0.5f), 0, 0}, {degrees * 2, 0, degrees * 7});
        marbles.push_back({make_transform({}, {0, degrees, 0}) * place, palette[i % palette.size()]});
    }
    return marbles;
}

}  // namespace example
