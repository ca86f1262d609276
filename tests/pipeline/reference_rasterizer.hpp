// A plain rasterizer, written from the manual, that takes one sample through every triangle in order.
// Its triangles are level and have one colour, so that no rounding can change the outcome of a test.
#pragma once

#include "pipeline/drawing.hpp"
#include "pipeline/exact_coverage.hpp"

namespace tessera::testing {

enum class ShaderKind { plain, coverage, discard, depth, farther_depth, no_fragment };

/// What the tests' shaders do with a pixel, for ints and for lanes.
template <class Ints>
auto is_hole(Ints x, Ints y, Ints primitive) {
    return ((x + 2 * y + primitive) & 3) == 0;
}
template <class Ints>
Ints depth_in_quarters(Ints x, Ints y, Ints primitive) {
    return (((x >> 1) + y + primitive) & 7) - 2;
}

struct FlatTriangle {
    ExactTriangle shape;
    float depth;
    glm::vec4 color;

    /// The front winds clockwise on the screen, since `pixel_view` is a mirror image.
    [[nodiscard]] bool faces_front() const {
        const glm::ivec2 a = shape.corners[1] - shape.corners[0];
        const glm::ivec2 b = shape.corners[2] - shape.corners[0];
        return a.x * b.y > a.y * b.x;
    }
};

struct FlatDraw {
    std::vector<FlatTriangle> triangles;
    DrawState state;
    ShaderKind shader = ShaderKind::plain;
    /// Whether it begins another pass, which keeps the samples of the one before.
    bool starts_pass = false;

    [[nodiscard]] TargetBlend target(int i) const {
        return state.per_target[i].value_or(TargetBlend{state.blend, state.color_write});
    }
    [[nodiscard]] bool blends() const { return state.blend != Blend::none || target(1).blend != Blend::none; }
    [[nodiscard]] bool writes_depth() const { return state.depth_write.value_or(!blends()); }
    [[nodiscard]] bool writes_color() const {
        return shader != ShaderKind::no_fragment &&
               (target(0).color_write | target(1).color_write) != Channels::none;
    }
    [[nodiscard]] bool is_sorted() const {
        const bool changes_stencil =
            state.stencil.pass != StencilOp::keep || state.stencil.depth_fail != StencilOp::keep;
        return blends() && writes_color() && state.blend_order == BlendOrder::farthest_first &&
               state.depth_test != DepthTest::always && !changes_stencil && !state.back_stencil;
    }
};

/// It has two targets. The second gets each colour with its channels in reverse.
class ReferenceSample {
public:
    std::array<glm::dvec4, 2> colors{glm::dvec4(0), glm::dvec4(0)};
    float depth;
    int stencil;

    /// `position` is in sixteenths of a pixel. `clamps` says that the targets hold no floats.
    ReferenceSample(const std::vector<FlatDraw>& draws, glm::ivec2 position, float clear_depth,
                    int clear_stencil, bool clamps)
        : depth(clear_depth), stencil(clear_stencil), clamps_(clamps) {
        const glm::ivec2 pixel = position / 16;
        const FlatDraw* last = nullptr;
        for (const FlatDraw& draw : draws) {
            if (last != nullptr && !are_sorted_together(*last, draw)) blend_layers();
            last = &draw;
            if (draw.state.scissor && draw.state.scissor->intersect({pixel.x, pixel.y, 1, 1}).empty())
                continue;
            for (int i = 0; i < int(draw.triangles.size()); ++i) {
                if (draw.triangles[i].shape.covers(position)) add(draw, i, pixel);
            }
        }
        blend_layers();
    }

private:
    struct Layer {
        float depth;
        glm::dvec4 color;
        const FlatDraw* draw;
    };

    static bool are_sorted_together(const FlatDraw& a, const FlatDraw& b) {
        return a.is_sorted() && b.is_sorted() && !b.starts_pass && a.state.depth_test == b.state.depth_test &&
               a.writes_depth() == b.writes_depth() && a.state.stencil == b.state.stencil;
    }

    void add(const FlatDraw& draw, int primitive, glm::ivec2 pixel) {
        const FlatTriangle& triangle = draw.triangles[primitive];
        const DrawState& state = draw.state;
        if (state.cull == (triangle.faces_front() ? Cull::front : Cull::back)) return;
        float z = triangle.depth + state.depth_bias.constant;
        if (triangle.depth < 0 || z < 0) return;

        const bool has_holes = draw.shader == ShaderKind::coverage || draw.shader == ShaderKind::discard ||
                               draw.shader == ShaderKind::farther_depth;
        if (has_holes && is_hole(pixel.x, pixel.y, primitive)) return;
        const float own = std::clamp(float(depth_in_quarters(pixel.x, pixel.y, primitive)) / 4, 0.0f, 1.0f);
        if (draw.shader == ShaderKind::depth) z = own;
        if (draw.shader == ShaderKind::farther_depth) z = std::min(z, own);

        const Stencil face =
            triangle.faces_front() ? state.stencil : state.back_stencil.value_or(state.stencil);
        if (!passes(face)) return apply(face, face.fail);
        if (!passes(state.depth_test, z)) return apply(face, face.depth_fail);
        apply(face, face.pass);

        const Layer layer{z, triangle.color, &draw};
        if (draw.is_sorted()) return layers_.push_back(layer);
        if (draw.writes_depth()) depth = z;
        if (draw.writes_color()) blend(layer);
    }

    [[nodiscard]] bool passes(DepthTest test, float z) const {
        switch (test) {
            case DepthTest::never: return false;
            case DepthTest::closer: return z > depth;
            case DepthTest::equal: return z == depth;
            case DepthTest::closer_or_equal: return z >= depth;
            case DepthTest::farther: return z < depth;
            case DepthTest::farther_or_equal: return z <= depth;
            default: return true;
        }
    }

    [[nodiscard]] bool passes(const Stencil& face) const {
        const int reference = face.reference & face.read_mask;
        const int stored = stencil & face.read_mask;
        switch (face.test) {
            case StencilTest::never: return false;
            case StencilTest::less: return reference < stored;
            case StencilTest::equal: return reference == stored;
            case StencilTest::less_or_equal: return reference <= stored;
            case StencilTest::greater: return reference > stored;
            case StencilTest::not_equal: return reference != stored;
            case StencilTest::greater_or_equal: return reference >= stored;
            default: return true;
        }
    }

    void apply(const Stencil& face, StencilOp op) {
        int value = stencil;
        if (op == StencilOp::zero) value = 0;
        if (op == StencilOp::replace) value = face.reference;
        if (op == StencilOp::invert) value = 255 - stencil;
        if (op == StencilOp::increment) value = std::min(stencil + 1, 255);
        if (op == StencilOp::decrement) value = std::max(stencil - 1, 0);
        if (op == StencilOp::increment_wrap) value = (stencil + 1) % 256;
        if (op == StencilOp::decrement_wrap) value = (stencil + 255) % 256;
        stencil = (value & face.write_mask) | (stencil & ~face.write_mask);
    }

    void blend_layers() {
        for (const Layer& layer : layers_) {
            if (layer.draw->writes_depth() && passes(layer.draw->state.depth_test, layer.depth))
                depth = layer.depth;
        }
        std::ranges::stable_sort(layers_, {}, &Layer::depth);
        for (const Layer& layer : layers_) blend(layer);
        layers_.clear();
    }

    void blend(const Layer& layer) {
        for (int t = 0; t < 2; ++t) {
            const auto [blend, channels] = layer.draw->target(t);
            const glm::dvec4& own = layer.color;
            const glm::dvec4 source = t == 0 ? own : glm::dvec4(own.a, own.b, own.g, own.r);
            const bool keeps_range =
                channels == Channels::all && (blend == Blend::alpha || blend == Blend::additive);
            const auto limited = [&](const glm::dvec4& c) {
                return clamps_ && !keeps_range ? glm::clamp(c, 0.0, 1.0) : c;
            };
            const glm::dvec4 behind = limited(colors[t]);
            const glm::dvec4 constant = layer.draw->state.blend_constant;
            const glm::dvec4 result = limited({glm::dvec3(evaluate(blend.rgb, source, behind, constant)),
                                               evaluate(blend.a, source, behind, constant).a});
            for (int c = 0; c < 4; ++c) {
                if ((int(channels) >> c & 1) != 0) colors[t][c] = result[c];
            }
        }
    }

    static glm::dvec4 evaluate(const BlendEquation& equation, glm::dvec4 s, glm::dvec4 d, glm::dvec4 k) {
        using V = glm::dvec4;
        const V saturated(glm::dvec3(std::min(s.a, 1 - d.a)), 1);
        // In the order of BlendFactor, and of BlendOp.
        const std::array factors = {V(0),   V(1),       s, 1.0 - s, V(s.a), V(1 - s.a), d,        1.0 - d,
                                    V(d.a), V(1 - d.a), k, 1.0 - k, V(k.a), V(1 - k.a), saturated};
        const V a = s * factors[int(equation.source)];
        const V b = d * factors[int(equation.destination)];
        return std::array{a + b, a - b, b - a, glm::min(s, d), glm::max(s, d)}[int(equation.op)];
    }

    bool clamps_;
    std::vector<Layer> layers_;
};

}  // namespace tessera::testing
