// Deferred shading. One pass stores each pixel's surface in a G-buffer. In the next, each of many lights
// is drawn as a ball around its reach, and adds to the pixels that the ball covers.
#include <cmath>

#include "studio.hpp"

namespace example {
namespace {

constexpr float reach = 2.6f;

struct GBuffer {
    /// Alpha is how much the surface glows by itself.
    Texture albedo{canvas_width, canvas_height, PixelFormat::rgba15};
    Texture normal{canvas_width, canvas_height, PixelFormat::rgba15};
    Texture depth{canvas_width, canvas_height, PixelFormat::r32f};
};

struct StoreSurface : Lit {
    struct Outputs {
        Vec4 albedo;
        Vec3 normal;
    };

    float glow = 0;

    [[nodiscard]] Outputs fragment(const Fragment<Varyings>& in) const {
        return {{in->color.value, glow}, normalize(in->normal) * 0.5f + 0.5f};
    }
};

struct AddLight {
    struct Varyings {
        Vec3 position;
        Flat<Vec3> center, color;
    };
    static constexpr float max_displacement = 0;

    const GBuffer* surfaces;

    static Vec3 vertex(const Vertex& in, Varyings& out) {
        out = {in.world_position(), in.transform().origin, in.instance(&Thing::color)};
        return out.position;
    }

    [[nodiscard]] Vec3 fragment(const Fragment<Varyings>& in) const {
        // The surface lies on the same ray as this point of the ball, at the distance that its depth gives.
        const Vec3 ray = in->position - glm::vec3(in.eye());
        const Float distance = in.view().distance_at(fetch(surfaces->depth, in.x(), in.y()).x);
        const Vec3 to_light = in->center.value - (glm::vec3(in.eye()) + ray * (distance / in.clip_w()));
        const Float squared = dot(to_light, to_light);
        const Float falloff = square(saturate(1 - squared / (reach * reach))) / (0.3f + squared);

        const Vec3 normal = fetch(surfaces->normal, in.x(), in.y()).xyz() * 2 - 1;
        const Vec3 albedo = fetch(surfaces->albedo, in.x(), in.y()).rgb();
        const Float highlight = pow(dot(normal, normalize(normalize(to_light) - normalize(ray))), 60);
        return (albedo + highlight) * in->color.value * falloff * max(dot(normal, normalize(to_light)), 0);
    }
};

struct Deferred {
    View view = camera({0, 10, 16}, {0, -0.5f, 0});
    glm::vec4 background{0, 0, 0, 1};
    Mesh ball_of_light{make_sphere(reach * 1.05f, 16)};
    std::vector<Thing> lights;
    GBuffer surfaces;

    Deferred() {
        // Balls and lights take turns along a sunflower's spiral, so that none lies inside another.
        constexpr std::array<glm::vec3, 4> glows = {
            {{1, 0.3f, 0.08f}, {0.1f, 0.5f, 1}, {1, 0.7f, 0.3f}, {0.9f, 0.15f, 0.45f}}};
        std::vector<Thing> balls;
        for (int i = 0; i < 600; ++i) {
            const glm::mat4 place =
                turn(137.508f * float(i)) * make_transform({0.82f * std::sqrt(float(i) + 0.5f), 0.6f, 0});
            if (i % 3 == 0) {
                lights.push_back({make_transform({0, 0.4f, 0}) * place, glows[i / 3 % 4]});
            } else {
                balls.push_back({place, glm::vec3(0.8f)});
            }
        }
        const Mesh ball(make_sphere(0.6f, 48));
        const Mesh bulb(make_sphere(0.06f, 12));
        const Mesh floor(make_plane(100));
        const std::array<Thing, 1> grey{{{glm::mat4(1), glm::vec3(0.5f)}}};

        Pass pass({.targets = {Target{surfaces.albedo.view()}, Target{surfaces.normal.view()}},
                   .depth = {surfaces.depth.view()},
                   .view = view});
        pass.draw(ball, balls, StoreSurface{}, {.cull = Cull::back});
        pass.draw(floor, grey, StoreSurface{});
        pass.draw(bulb, lights, StoreSurface{.glow = 1}, {.cull = Cull::back});
        Pipeline().run(pass);
    }

    void record(Pass& pass) const {
        pass.fill([this](const Pixel& in) {
            const Vec4 albedo = fetch(surfaces.albedo, in.x(), in.y());
            return albedo.rgb() * (glm::vec3(0.002f, 0.003f, 0.008f) + 1.5f * albedo.a());
        });
        // Back faces, so that a light still shows with the camera inside its reach.
        pass.draw(ball_of_light, lights, AddLight{&surfaces},
                  {.cull = Cull::front, .depth_test = DepthTest::always, .blend = Blend::additive});
        pass.finish([](const Vec4& color) { return Vec4(1 - exp(-3.2f * color.rgb()), 1); });
    }
};

}  // namespace
}  // namespace example

int main() { return example::save_picture<example::Deferred>("deferred.png"); }
