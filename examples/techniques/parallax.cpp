// Parallax occlusion mapping. The cobbles are a height map inside one box of twelve triangles. One function
// marches each ray once, discards it if it leaves the box, and shades what it hits.
#include "studio.hpp"

namespace example {
namespace {

constexpr float half_width = 4;
constexpr float relief = 0.5f;

/// A texture of cobbles: the slopes along x and z, the height from 0 to 1, and each stone's own shade.
Texture make_cobbles() {
    constexpr int size = 1024;
    Texture map(size, size, PixelFormat::rgba32f);
    Pass pass({.targets = {Target{map.view()}}});
    pass.fill([](const Pixel& in) {
        const Dual<Vec2> straight = in.screen_uv() * 7;
        const Dual<Vec2> bent = straight + 0.07f * sin(straight.yx() * (6 * pi / 7));
        const Dual<Vec2> grid = join(bent.x() + 0.5f * floor(bent.y()), bent.y());
        const Dual<Vec2> within = square(square(fract(grid) * 2 - 1));
        const Float shade = fract(sin(dot(floor(grid.value), Vec2(12.9f, 7.3f))) * 437);
        const Dual<Float> dome = sqrt(smoothstep(0, 1.3f, 0.95f - within.x() - within.y()));
        const Dual<Float> height =
            0.1f + dome * (0.6f + 0.4f * shade);  // A Dual, so its slopes come with it.
        return Vec4(Vec2(height.dx, height.dy) * (size * relief / (2 * half_width)), height.value, shade);
    });
    Pipeline().run(pass);
    return map;
}

struct Relief : Lit {
    struct Outputs {
        Vec3 color;
        Discard discard;
    };

    const Texture* map;

    [[nodiscard]] Vec4 read(const Vec3& point) const {
        return sample_level(*map, point.xz() / (2 * half_width) + 0.5f, 0, Sampler::bilinear(Wrap::clamp));
    }
    [[nodiscard]] Float clearance(const Vec3& point) const { return point.y - read(point).z * relief; }

    [[nodiscard]] Outputs fragment(const Fragment<Varyings>& in) const {
        // Step down to the box's floor. A lane that has gone below the surface stays where it is.
        constexpr int steps = 40;
        const Vec3 ray = in->position - glm::vec3(in.eye());
        Vec3 stride = ray * (in->position.y / -ray.y / steps);
        Vec3 point = in->position;
        for (int i = 0; i < steps; ++i) {
            const Mask above = clearance(point) > 0;
            if (none(above)) break;
            point = select(above, point + stride, point);
        }
        // Halving the last step finds the crossing. A ray that starts inside a stone shows it cut open.
        const Mask cut = clearance(in->position) <= 0;
        for (int i = 0; i < 5; ++i) {
            stride *= 0.5f;
            point += select(clearance(point) > 0, stride, -stride);
        }
        point = select(cut, in->position, point);

        // The closer that a ray to the lamp passes over other stones, the deeper their shadow.
        Float lit = 1;
        const Vec3 to_lamp = normalize(lamp.position - point);
        for (int i = 1; i <= 12; ++i)
            lit = min(lit, 1 + clearance(point + to_lamp * (0.07f * float(i))) * 14);

        const Vec4 texel = read(point);
        const Vec3 normal = select(cut, in->normal, normalize(Vec3(-texel.x, 1, -texel.y)));
        const Vec3 stone = mix(glm::vec3(0.5f, 0.1f, 0.04f), glm::vec3(0.6f, 0.48f, 0.3f), texel.w);
        const Vec3 albedo =
            mix(glm::vec3(0.07f, 0.1f, 0.03f), stone, smoothstep(0.1f, 0.35f, point.y / relief));
        const Vec3 color =
            mix(albedo * lamp.sky * 0.8f, lamp.shade(point, normal, albedo, in), saturate(lit));
        return {color, any(abs(point.xz()) > half_width + 1e-3f)};
    }
};

struct Parallax {
    View view = camera({6.3f, 5.5f, 9.2f}, {0.2f, -0.9f, 0.3f});
    glm::vec4 background{0.012f, 0.016f, 0.03f, 1};
    Texture cobbles = make_cobbles();
    Mesh box{make_box({2 * half_width, relief, 2 * half_width})};
    std::array<Thing, 1> place{{{make_transform({0, relief / 2, 0}), glm::vec3(1)}}};

    void record(Pass& pass) const {
        const Lamp lamp{{-14, 9, 6}, {520, 450, 360}, {0.2f, 0.25f, 0.36f}};
        pass.draw(box, place, Relief{{lamp}, &cobbles}, {.cull = Cull::back});
    }
};

}  // namespace
}  // namespace example

int main() { return example::save_picture<example::Parallax>("parallax.png"); }
