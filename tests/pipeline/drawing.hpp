// A few flexible shaders and a canvas. The tests share them, since each shader type takes time to compile.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include <tessera/error.hpp>
#include <tessera/geometry/shapes.hpp>
#include <tessera/geometry/transform.hpp>
#include <tessera/pipeline/pipeline.hpp>

#include "support/catch.hpp"
#include "support/random.hpp"
#include "support/reference.hpp"

namespace tessera::testing {

inline constexpr std::array<int, 3> sample_counts = {1, 4, 8};
inline constexpr float unknown_bound = -1;
inline constexpr DrawState adding{.depth_test = DepthTest::always, .blend = Blend::additive};

/// A colour times the vertex colours, on a surface moved along its normals.
struct Paint {
    struct Varyings {
        Vec4 color;
    };

    glm::vec4 color{1};
    float swell = 0;
    float max_displacement = 0;

    Vec3 vertex(const Vertex& in, Varyings& out) const {
        out.color = in.color() * color;
        return swell == 0 ? in.world_position() : in.world_position() + in.world_normal() * swell;
    }
    static Vec4 fragment(const Fragment<Varyings>& in) { return in->color; }
};

struct PaintWithHoles : Paint {
    static Mask coverage(const Fragment<Varyings>& in) {
        return ((in.x() + 2 * in.y() + in.primitive_index()) & 3) != 0;
    }
};

struct DepthOnly {
    using Varyings = NoVaryings;

    static Vec3 vertex(const Vertex& in, Varyings& /*out*/) { return in.world_position(); }
};

/// Writes out all that a fragment knows.
struct Probe {
    struct Varyings {
        Dual<Vec3> position;
        Flat<Vec3> first_corner;
        Int first_index;
    };
    struct Outputs {
        static constexpr bool optional_outputs = true;

        Vec4 position_and_depth;
        Vec4 dx_and_clip_w;
        Vec4 dy_and_facing;
        Vec4 first_corner_and_index;
        Int primitive;
    };

    float max_displacement = 0;

    static Vec3 vertex(const Vertex& in, Varyings& out) {
        out = {in.world_position(), in.world_position(), in.index()};
        return in.world_position();
    }
    static Outputs fragment(const Fragment<Varyings>& in) {
        return {{in->position.value, in.depth()},
                {in->position.dx, in.clip_w()},
                {in->position.dy, select(in.front_facing(), 1.0f, -1.0f)},
                {in->first_corner.value, to_float(in->first_index)},
                in.primitive_index() + 1};
    }
};

using PixelFunction = std::function<Vec4(const Pixel&)>;

/// The view in which x and y are pixels from the top-left corner, and z is depth.
inline View pixel_view(int width, int height) {
    return {glm::mat4(1), {2 / float(width), 0, 0, 0, 0, -2 / float(height), 0, 0, 0, 0, 1, 0, -1, 1, 0, 1}};
}

inline Mesh rectangle(float left, float top, float right, float bottom, float depth = 0.5f) {
    return Mesh({{{left, top, depth}, {right, top, depth}, {right, bottom, depth}, {left, bottom, depth}},
                 {0, 1, 2, 0, 2, 3}});
}

inline PassStats run(const Pass& pass) {
    static Pipeline shared(2);  // Every test so also checks that no pass leaves anything behind.
    return shared.run(pass);
}

/// Float colour and depth targets.
struct Canvas {
    Image color, depth;

    Canvas(int width, int height)
        : color(width, height, PixelFormat::rgba32f), depth(width, height, PixelFormat::r32f) {}

    PassSetup setup(const View& view, int samples = 1) {
        return {.targets = {Target{color.view()}}, .depth = {depth.view()}, .samples = samples, .view = view};
    }
    PassSetup setup(int samples = 1) { return setup(pixel_view(color.width(), color.height()), samples); }

    [[nodiscard]] const glm::vec4& at(int x, int y) const { return color.at<glm::vec4>(x, y); }
    [[nodiscard]] int count_red(float value) const {
        return int(std::ranges::count(color.pixels<glm::vec4>(), value, [](glm::vec4 c) { return c.r; }));
    }
    /// Whether red is 1 in this rectangle and `outside` elsewhere.
    [[nodiscard]] bool shows_only(const Rect& rect, float outside = 0) const {
        for (int y = 0; y < color.height(); ++y) {
            for (int x = 0; x < color.width(); ++x) {
                if (at(x, y).r != (rect.intersect({x, y, 1, 1}).empty() ? outside : 1)) return false;
            }
        }
        return true;
    }

    friend bool operator==(const Canvas&, const Canvas&) = default;
};

/// The targets of a Probe.
struct ProbeCanvas {
    std::vector<Image> images;

    ProbeCanvas(int width, int height) : images(4, Image(width, height, PixelFormat::rgba32f)) {
        images.emplace_back(width, height, PixelFormat::r32u);
    }

    PassSetup setup(const View& view, int samples = 1) {
        PassSetup result{.samples = samples, .view = view};
        for (std::size_t i = 0; i < images.size(); ++i) result.targets[i].image = images[i].view();
        return result;
    }
    [[nodiscard]] glm::vec4 at(int output, int x, int y) const { return images[output].at<glm::vec4>(x, y); }
    /// -1 where nothing was drawn.
    [[nodiscard]] int primitive(int x, int y) const { return images[4].at<std::int32_t>(x, y) - 1; }
};

}  // namespace tessera::testing
