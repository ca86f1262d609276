// Sphere impostors. Each atom is one square, whose fragment function traces a ray: it discards the pixels
// that miss, and gives the others the sphere's depth, so that atoms cut into each other rightly.
#pragma once

#include "studio.hpp"

namespace example {

/// A square's four vertices all lie at its sphere's centre. Their UVs name the corners, and alpha is the
/// radius.
struct Spheres {
    struct Varyings {
        Vec3 position;
        Flat<Vec3> center;
        Flat<Vec4> color_and_radius;
    };
    struct Outputs {
        Vec3 color;
        Discard discard;
        FartherDepth depth;
    };

    Lamp lamp;
    float max_displacement;

    static Vec3 vertex(const Vertex& in, Varyings& out) {
        // The square faces the eye and touches the sphere's nearest point, so every hit is behind it.
        const Vec3 center = in.world_position();
        const Vec3 to_eye = normalize(glm::vec3(in.eye()) - center);
        const Vec3 right = normalize(cross(Vec3(0, 1, 0), to_eye));
        const Vec3 corner = Mat3(right, cross(to_eye, right), to_eye) * Vec3(in.uv(), 1);
        out = {center + corner * in.color().a(), center, in.color()};
        return out.position;
    }

    [[nodiscard]] Outputs fragment(const Fragment<Varyings>& in) const {
        const Float radius = in->color_and_radius.value.a();
        const Vec3 ray = normalize(in->position - glm::vec3(in.eye()));
        const Vec3 from_center = in->position - in->center.value;
        const Vec3 closest = from_center - ray * dot(from_center, ray);
        const Float half_chord_squared = square(radius) - dot(closest, closest);
        const Vec3 outwards = closest - ray * sqrt(max(half_chord_squared, 0));
        const Vec3 hit = in->center.value + outwards;
        return {lamp.shade(hit, outwards / radius, in->color_and_radius.value.rgb(), in),
                half_chord_squared < 0, in.depth_of(hit)};
    }
};

class Impostors {
public:
    View view = camera({0, 0, 21}, {0, 0, 0});
    glm::vec4 background{0.008f, 0.012f, 0.025f, 1};

    /// Takes a Pass. The benchmarks give it a stand-in, to make the same draws in OpenGL.
    void record(auto& pass) const {
        // A corner is the square root of 3 radii from the centre.
        pass.draw(atoms_,
                  Spheres{{{-14, 16, 20}, {950, 880, 780}, {0.2f, 0.24f, 0.34f}}, 1.74f * largest_radius});
    }

private:
    static constexpr float largest_radius = 0.42f;

    /// Two strands that wind around each other, joined by rungs.
    static MeshData double_helix() {
        MeshData squares;
        const auto add = [&](const glm::mat4& place, const glm::vec3& offset, float radius,
                             const glm::vec3& color) {
            const auto first = std::uint32_t(squares.positions.size());
            for (const glm::vec2 corner : {glm::vec2(-1, -1), {1, -1}, {1, 1}, {-1, 1}}) {
                squares.positions.emplace_back(place * glm::vec4(offset, 1));
                squares.uvs.push_back(corner);
                squares.colors.emplace_back(color, radius);
            }
            for (const int corner : {0, 1, 2, 0, 2, 3}) squares.indices.push_back(first + corner);
        };
        const glm::mat4 tilt = make_transform({}, {0, 35, 0}) * make_transform({}, {0, 0, -68});
        for (int step = -260; step < 420; ++step) {
            for (const int strand : {0, 1}) {
                const glm::mat4 place =
                    tilt * make_transform({0, 0.055f * float(step), 0}, {0, 2 * step + 180 * strand, 0});
                const glm::mat4 twist = make_transform({2.7f, 0, 0}, {0, 0, 137.5f * float(step)});
                add(place * twist, {0.42f, 0, 0}, step % 3 == 0 ? largest_radius : 0.3f,
                    palette[step % 3 == 0 ? 4 * strand : 3]);
                for (int i = 0; i < 7 && step % 16 == 0; ++i)
                    add(place, {0.17f + 0.34f * float(i), 0, 0.12f * float(i % 2)}, 0.27f,
                        palette[1 + ((step / 16 + strand) & 1)]);
            }
        }
        return squares;
    }

    Mesh atoms_{double_helix()};
};

}  // namespace example
