// The code of docs/tutorial.md. Run it in the project's root; it writes tutorial-1.png to tutorial-5.png.
#include <iostream>

#include <tessera/geometry/shapes.hpp>
#include <tessera/geometry/transform.hpp>
#include <tessera/io/image_file.hpp>
#include <tessera/io/model_file.hpp>
#include <tessera/pipeline/pipeline.hpp>

using namespace tessera;

namespace {

// 1. A triangle

struct VertexColors {
    struct Varyings {
        Vec4 color;
    };

    Vec4 vertex(const Vertex& in, Varyings& out) const {
        out.color = in.color();
        return {in.position(), 1};
    }
    Vec4 fragment(const Fragment<Varyings>& in) const { return in->color; }
};

void draw_triangle(Pipeline& pipeline, Image& image) {
    const Mesh triangle({.positions = {{-0.5f, -0.75f, 0.5f}, {0.5f, -0.75f, 0.5f}, {0, 0.75f, 0.5f}},
                         .colors = {{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}}});
    Pass pass({.targets = {Target{.image = image.view(), .clear = {0.02f, 0.02f, 0.03f, 1}}}, .samples = 4});
    pass.draw(triangle, VertexColors{});
    pipeline.run(pass);
}

// 2. A model and a camera

struct World {
    Mesh knot = load_model("assets/meshes/knot.ply")->parts.at(0).mesh;
    glm::mat4 knot_place = make_transform({0, 1.05f, 0}, {0, -15, 0});
    Mesh floor{make_plane(48)};
    View camera{look_at({0, 3.3f, 5.2f}, {0.3f, 0.92f, 0}), perspective(30, 16.0f / 9, 0.1f)};

    void draw(Pipeline& pipeline, Image& image, const auto& knot_shader, const auto& floor_shader) const {
        Pass pass({.targets = {Target{image.view()}}, .samples = 4, .view = camera});
        pass.draw(knot, knot_place, knot_shader, {.cull = Cull::back});
        pass.draw(floor, floor_shader);
        pipeline.run(pass);
    }
};

struct Normals {
    struct Varyings {
        Vec3 position, normal;
        Dual<Vec2> uv;
    };
    static constexpr float max_displacement = 0;

    Vec3 vertex(const Vertex& in, Varyings& out) const {
        out = {in.world_position(), in.world_normal(), in.uv()};
        return out.position;
    }
    Vec3 fragment(const Fragment<Varyings>& in) const { return square(normalize(in->normal) * 0.5f + 0.5f); }
};

// 3. Light

constexpr glm::vec3 to_sun(-0.6f, 0.64f, 0.48f);
constexpr glm::vec3 sun_color(1.05f, 0.95f, 0.8f);
constexpr glm::vec3 sky_color(0.2f, 0.25f, 0.35f);

struct Lit : Normals {
    glm::vec3 color;

    Vec3 shade(const Fragment<Varyings>& in, const Vec3& albedo, Float sunlit) const {
        const Vec3 normal = normalize(in->normal);
        const Vec3 to_eye = normalize(glm::vec3(in.eye()) - in->position);
        const Float facing_sun = max(dot(normal, to_sun), 0);
        const Float highlight = pow(dot(normal, normalize(to_eye + to_sun)), 80);
        const Vec3 ambient = sky_color * (0.7f + 0.3f * normal.y);
        return albedo * ambient + (albedo + highlight) * sun_color * facing_sun * sunlit;
    }
    Vec3 fragment(const Fragment<Varyings>& in) const { return shade(in, color, 1); }
};

// 4. Textures

struct Textured : Lit {
    const Texture* texture;
    glm::vec2 repeats;

    Vec3 albedo(const Fragment<Varyings>& in) const {
        return color * sample(*texture, in->uv * repeats, {.anisotropy = 8}).rgb();
    }
    Vec3 fragment(const Fragment<Varyings>& in) const { return shade(in, albedo(in), 1); }
};

// 5. A shadow

struct SunShadow {
    Texture depth{1024, 1024, PixelFormat::r32f};
    View sun{look_at(to_sun * 10.0f, {0, 0, 0}), orthographic(-3, 3, -3, 3, 1, 30)};

    SunShadow(Pipeline& pipeline, const World& world) {
        Pass pass({.depth = {depth.view()}, .view = sun});
        pass.draw(world.knot, world.knot_place, Normals{}, {.depth_bias = {.constant = -1e-4f, .slope = -4}});
        pipeline.run(pass);
    }

    Float sunlit(const Vec3& position) const {
        const Vec4 clip = sun.view_to_clip * (sun.world_to_view * Vec4(position, 1));
        const Vec2 uv = clip.xy() * Vec2(0.5f, -0.5f) + 0.5f;
        return sample_compare(depth, uv, clip.z, 5);
    }
};

struct Shadowed : Textured {
    const SunShadow* shadow;

    Vec3 fragment(const Fragment<Varyings>& in) const {
        return shade(in, albedo(in), shadow->sunlit(in->position));
    }
};

}  // namespace

int main() try {
    Pipeline pipeline;
    Image image(640, 360);
    draw_triangle(pipeline, image);
    save_png(image, "tutorial-1.png");

    const World world;
    world.draw(pipeline, image, Normals{}, Normals{});
    save_png(image, "tutorial-2.png");

    const Lit red{.color = {0.85f, 0.16f, 0.08f}};
    const Lit white{.color = {0.8f, 0.8f, 0.8f}};
    world.draw(pipeline, image, red, white);
    save_png(image, "tutorial-3.png");

    const Texture marble(load_image("assets/textures/marble.jpg"));
    const Texture tiles(load_image("assets/textures/tiles.jpg"));
    const Textured red_marble{red, &marble, {1, 4}};
    const Textured tiled{white, &tiles, {12, 12}};
    world.draw(pipeline, image, red_marble, tiled);
    save_png(image, "tutorial-4.png");

    const SunShadow shadow(pipeline, world);
    world.draw(pipeline, image, Shadowed{red_marble, &shadow}, Shadowed{tiled, &shadow});
    save_png(image, "tutorial-5.png");
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
