// What the techniques share: coloured things, a lamp to light them, and a way to save the picture.
#pragma once

#include <array>
#include <iostream>
#include <vector>

#include <tessera/geometry/shapes.hpp>
#include <tessera/geometry/transform.hpp>
#include <tessera/io/image_file.hpp>
#include <tessera/pipeline/pipeline.hpp>

namespace example {

using namespace tessera;

/// An instance of a mesh.
struct Thing {
    glm::mat4 transform;
    glm::vec3 color;
};

inline constexpr std::array<glm::vec3, 5> palette = {{{0.8f, 0.07f, 0.04f},
                                                      {0.95f, 0.5f, 0.04f},
                                                      {0.02f, 0.42f, 0.38f},
                                                      {0.85f, 0.8f, 0.7f},
                                                      {0.05f, 0.17f, 0.6f}}};

/// A turn about the vertical axis.
inline glm::mat4 turn(float degrees) { return make_transform({}, {0, degrees, 0}); }

inline View camera(const glm::vec3& eye, const glm::vec3& target) {
    return {look_at(eye, target), perspective(32, 16.0f / 9, 0.1f)};
}

/// A point light with a Blinn-Phong highlight, under a sky.
struct Lamp {
    glm::vec3 position;
    /// On a surface that faces it from a distance of 1.
    glm::vec3 color;
    glm::vec3 sky;
    /// -1 puts the sky below, for a reflection.
    float up = 1;

    [[nodiscard]] Vec3 shade(const Vec3& point, const Vec3& normal, const Vec3& albedo,
                             const Pixel& in) const {
        const Vec3 offset = position - point;
        const Vec3 to_lamp = normalize(offset);
        const Vec3 halfway = normalize(normalize(glm::vec3(in.eye()) - point) + to_lamp);
        const Float highlight = whole_power(max(dot(normal, halfway), 0), 64);
        const Float strength = max(dot(normal, to_lamp), 0) / dot(offset, offset);
        return albedo * sky * (0.65f + 0.35f * up * normal.y) +
               (albedo + 0.6f * highlight) * color * strength;
    }
};

/// Draws Things under a lamp.
struct Lit {
    struct Varyings {
        Vec3 position, normal;
        Flat<Vec3> color;
    };
    static constexpr float max_displacement = 0;

    Lamp lamp;

    static Vec3 vertex(const Vertex& in, Varyings& out) {
        out = {in.world_position(), in.world_normal(), in.instance(&Thing::color)};
        return out.position;
    }
    [[nodiscard]] Vec3 fragment(const Fragment<Varyings>& in) const {
        return lamp.shade(in->position, normalize(in->normal), in->color.value, in);
    }
};

/// One colour all over.
struct Plain {
    using Varyings = NoVaryings;
    static constexpr float max_displacement = 0;

    glm::vec4 color{1};

    static Vec3 vertex(const Vertex& in, Varyings& /*out*/) { return in.world_position(); }
    [[nodiscard]] Vec4 fragment(const Fragment<Varyings>& /*in*/) const { return color; }
};

/// Scenes are drawn at twice the picture's size, which also smooths the edges that a fragment function cuts.
inline constexpr int canvas_width = 2560;
inline constexpr int canvas_height = 1440;

/// A scene has a `view`, a `background`, and `record(Pass&)`. Returns the program's exit status.
template <class Technique>
int save_picture(const char* file) try {
    const Technique scene;
    Pipeline pipeline;
    Texture canvas(canvas_width, canvas_height, PixelFormat::rgba15);
    Pass pass({.targets = {Target{.image = canvas.view(), .clear = scene.background}}, .view = scene.view});
    scene.record(pass);
    pipeline.run(pass);

    Image image(canvas_width / 2, canvas_height / 2);
    Pass halve({.targets = {Target{image.view()}}});
    halve.fill([&](const Pixel& in) { return sample_level(canvas, in.screen_uv().value, 0).rgb(); });
    pipeline.run(halve);
    save_png(image, file);
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}

}  // namespace example
