// The pipeline reorders freely. Its pictures must be those of drawing one sample at a time, in order.
#include <deque>

#include "pipeline/reference_rasterizer.hpp"

namespace tessera::testing {
namespace {

constexpr std::array depth_tests = {
    DepthTest::never,   DepthTest::closer,           DepthTest::equal, DepthTest::closer_or_equal,
    DepthTest::farther, DepthTest::farther_or_equal, DepthTest::always};

struct TwoColors {
    Vec4 first, second;
};
template <class... Extras>
struct ColorsAnd;
template <class Extra>
struct ColorsAnd<Extra> {
    Vec4 first;
    Extra extra;
    Vec4 second;
};
template <class A, class B>
struct ColorsAnd<A, B> {
    A a;
    Vec4 first, second;
    B b;
};

template <ShaderKind Kind>
struct KindOfShader : Paint {
    static auto fragment(const Fragment<Varyings>& in) {
        const Vec4& color = in->color;
        const Vec4 reversed(color.w, color.z, color.y, color.x);
        const Mask hole = is_hole(in.x(), in.y(), in.primitive_index());
        const Float depth = to_float(depth_in_quarters(in.x(), in.y(), in.primitive_index())) / 4;
        if constexpr (Kind == ShaderKind::discard) {
            return ColorsAnd<Discard>{color, hole, reversed};
        } else if constexpr (Kind == ShaderKind::depth) {
            return ColorsAnd<FragmentDepth>{color, depth, reversed};
        } else if constexpr (Kind == ShaderKind::farther_depth) {
            return ColorsAnd<FartherDepth, Discard>{depth, color, reversed, hole};
        } else {
            return TwoColors{color, reversed};
        }
    }
};

struct CoverageShader : KindOfShader<ShaderKind::plain> {
    static Mask coverage(const Fragment<Varyings>& in) {
        return !is_hole(in.x(), in.y(), in.primitive_index());
    }
};

void record(Pass& pass, const Mesh& mesh, const FlatDraw& draw) {
    using enum ShaderKind;
    switch (draw.shader) {
        case plain: return pass.draw(mesh, KindOfShader<plain>{}, draw.state);
        case coverage: return pass.draw(mesh, CoverageShader{}, draw.state);
        case discard: return pass.draw(mesh, KindOfShader<discard>{}, draw.state);
        case depth: return pass.draw(mesh, KindOfShader<depth>{}, draw.state);
        case farther_depth: return pass.draw(mesh, KindOfShader<farther_depth>{}, draw.state);
        case no_fragment: return pass.draw(mesh, DepthOnly{}, draw.state);
    }
}

bool one_in(Random& random, int count) { return random.integer(1, count) == 1; }

/// Depths come from a few values, so that most overlaps are ties.
FlatDraw random_flat_draw(Random& random, glm::ivec2 size, DrawState state, int count) {
    if (one_in(random, 4))
        state.scissor = Rect{random.integer(-9, 60), random.integer(-3, 5), random.integer(0, 130),
                             random.integer(5, 20)};
    if (one_in(random, 4)) state.depth_bias.constant = float(random.integer(-1, 1)) / 4;
    if (state.blend == Blend::alpha && one_in(random, 3)) state.blend = Blend::additive;
    FlatDraw draw{{}, state, one_in(random, 2) ? ShaderKind::plain : ShaderKind(random.integer(1, 4))};
    for (int i = 0; i < count; ++i) {
        draw.triangles.push_back({ExactTriangle::random(random, size, i % 8 == 0 ? 60 : 9, 4),
                                  float(random.integer(-1, 3)) / 4,
                                  {random.point(0, 1), random.real(0, 1)}});
    }
    return draw;
}

Blend random_blend(Random& random) {
    const auto equation = [&] {
        return BlendEquation{BlendFactor(random.integer(0, 14)), BlendFactor(random.integer(0, 14)),
                             BlendOp(random.integer(0, 4))};
    };
    const std::array blends = {Blend::alpha, Blend::premultiplied, Blend::multiply,
                               Blend::min,   Blend::max,           Blend{equation(), equation()}};
    return blends[std::min(random.integer(0, 8), 5)];
}

/// Its `pass` is never `keep`, so that the reference can tell at a glance that it changes the stencil.
Stencil random_stencil(Random& random) {
    const auto mask = [&] { return std::uint8_t(one_in(random, 2) ? 255 : random.integer(1, 255)); };
    return {one_in(random, 3) ? StencilTest::always : StencilTest(random.integer(0, 7)),
            std::uint8_t(random.integer(-1, 2)),
            StencilOp(random.integer(1, 7)),
            one_in(random, 2) ? StencilOp::keep : StencilOp(random.integer(0, 7)),
            one_in(random, 2) ? StencilOp::keep : StencilOp(random.integer(0, 7)),
            mask(),
            mask()};
}

Stencil random_counter(Random& random) {
    const auto op = StencilOp(random.integer(4, 7));
    return one_in(random, 2) ? Stencil{.pass = op} : Stencil{.depth_fail = op};
}

DrawState random_state(Random& random) {
    DrawState state;
    if (one_in(random, 2)) state.depth_test = depth_tests[random.integer(0, 6)];
    if (one_in(random, 2)) state.depth_write = one_in(random, 2);
    if (one_in(random, 4)) state.cull = one_in(random, 2) ? Cull::back : Cull::front;
    if (one_in(random, 3)) state.blend = random_blend(random);
    if (one_in(random, 4)) state.blend_order = BlendOrder::submitted;
    if (one_in(random, 5)) state.color_write = Channels(one_in(random, 3) ? 0 : random.integer(0, 15));
    if (one_in(random, 6))
        state.per_target[1] = {one_in(random, 2) ? Blend::none : random_blend(random),
                               Channels(random.integer(0, 15))};
    state.blend_constant = {random.point(0, 1), random.real(0, 1)};

    switch (random.integer(0, 7)) {
        case 0:
        case 1:
            state.stencil = {StencilTest(random.integer(1, 6)), std::uint8_t(random.integer(0, 1))};
            break;
        case 2:
            state.cull = Cull::none;
            state.stencil = {StencilTest(random.integer(1, 6)), 0};
            state.back_stencil = {StencilTest(random.integer(1, 6)), 1};
            break;
        case 3:
        case 4:
            state.stencil = random_stencil(random);
            if (one_in(random, 2)) state.back_stencil = random_stencil(random);
            break;
        case 5:
            state.depth_write = false;
            state.color_write = Channels::none;
            state.stencil = random_counter(random);
            if (one_in(random, 2)) state.back_stencil = random_counter(random);
            break;
        default: break;
    }
    return state;
}

Mesh mesh_of(const FlatDraw& draw) {
    MeshData data;
    for (const FlatTriangle& triangle : draw.triangles) {
        for (int corner = 0; corner < 3; ++corner) {
            data.positions.push_back(triangle.shape.vertex(corner, triangle.depth));
            data.colors.push_back(triangle.color);
        }
    }
    return Mesh(data);
}

struct Trial {
    std::vector<FlatDraw> draws;
    glm::ivec2 size;
    int samples;
    float clear_depth;
    int clear_stencil = 0;
    /// rgba32f or rgba15.
    PixelFormat format = PixelFormat::rgba32f;
};

/// What the pipeline makes of a trial, with its two colour targets or with none.
struct TrialResult {
    std::vector<Image> colors;
    Image depth;
    MultisampleImage stencil;

    TrialResult(const Trial& trial, Pipeline& pipeline, int targets)
        : colors(targets, Image(trial.size.x, trial.size.y, trial.format)),
          depth(trial.size.x, trial.size.y, PixelFormat::r32f),
          stencil(trial.size.x, trial.size.y, trial.samples, PixelFormat::r32u) {
        MultisampleImage depth_samples(trial.size.x, trial.size.y, trial.samples, PixelFormat::r32f);
        std::vector color_samples(
            targets, MultisampleImage(trial.size.x, trial.size.y, trial.samples, PixelFormat::rgba32f));
        const bool keeps = std::ranges::any_of(trial.draws, &FlatDraw::starts_pass);
        PassSetup setup{.depth = {.image = depth.view(),
                                  .clear = glm::vec4(trial.clear_depth),
                                  .samples = keeps ? &depth_samples : nullptr},
                        .samples = trial.samples,
                        .view = pixel_view(trial.size.x, trial.size.y),
                        .stencil = {.clear = glm::vec4(float(trial.clear_stencil)), .samples = &stencil}};
        for (int t = 0; t < targets; ++t)
            setup.targets[t] = {.image = colors[t].view(), .samples = keeps ? &color_samples[t] : nullptr};

        std::deque<Mesh> meshes;
        Pass pass(setup);
        for (const FlatDraw& draw : trial.draws) {
            if (draw.starts_pass) {
                pipeline.run(pass);
                setup.targets[0].load = setup.targets[1].load = setup.depth.load = setup.stencil.load =
                    Load::keep;
                pass.reset(setup);
            }
            record(pass, meshes.emplace_back(mesh_of(draw)), draw);
        }
        pipeline.run(pass);
    }

    [[nodiscard]] glm::dvec4 color(int target, int x, int y) const {
        const Image& image = colors[target];
        if (image.format() == PixelFormat::rgba32f) return image.at<glm::vec4>(x, y);
        return glm::dvec4(image.at<glm::u16vec4>(x, y)) / 32767.0;
    }

    friend bool operator==(const TrialResult&, const TrialResult&) = default;
};

void check_against_reference(const Trial& trial) {
    static std::array<Pipeline, 3> pipelines = {Pipeline(1), Pipeline(2), Pipeline(7)};
    const TrialResult result(trial, pipelines[0], 2);
    CHECK((TrialResult(trial, pipelines[1], 2) == result));
    CHECK((TrialResult(trial, pipelines[2], 2) == result));
    const TrialResult without_color(trial, pipelines[1], 0);
    CHECK((without_color.depth == result.depth));
    CHECK((without_color.stencil == result.stencil));

    const bool clamps = trial.format != PixelFormat::rgba32f;
    WorstError color_error;
    WorstError depth_error;
    WorstError stencil_error;
    for (int y = 0; y < trial.size.y; ++y) {
        for (int x = 0; x < trial.size.x; ++x) {
            std::array sums = {glm::dvec4(0), glm::dvec4(0)};
            float farthest = 2;
            for (int s = 0; s < trial.samples; ++s) {
                const ReferenceSample sample(trial.draws, sample_position(x, y, trial.samples, s),
                                             trial.clear_depth, trial.clear_stencil, clamps);
                for (int t = 0; t < 2; ++t)
                    sums[t] += clamps ? glm::clamp(sample.colors[t], 0.0, 1.0) : sample.colors[t];
                farthest = std::min(farthest, sample.depth);
                stencil_error.add(result.stencil[s].at<std::uint32_t>(x, y), sample.stencil);
            }
            for (int t = 0; t < 2; ++t)
                color_error.add(result.color(t, x, y), sums[t] / double(trial.samples));
            depth_error.add(result.depth.at<float>(x, y), farthest);
        }
    }
    // Rounding to 15 bits moves a value by up to 1.5e-5.
    CHECK(color_error.value < (clamps ? 3e-5 : 1e-5));
    CHECK(depth_error.value == 0);
    CHECK(stencil_error.value == 0);
}

}  // namespace

TEST_CASE("every depth test, with and without writing and blending, matches drawing in order") {
    const glm::ivec2 size(45, 18);
    Random random(5);
    for (const DepthTest test : depth_tests) {
        for (int variant = 0; variant < 4; ++variant) {
            const DrawState state{.depth_test = test,
                                  .depth_write = variant % 2 == 0,
                                  .blend = variant < 2 ? Blend::none : Blend::alpha};
            // 100 triangles make several meshlets, which are drawn out of order.
            const std::vector draws = {random_flat_draw(random, size, {}, 10),
                                       random_flat_draw(random, size, state, 100),
                                       random_flat_draw(random, size, state, 10)};
            const int samples = sample_counts[random.integer(0, 2)];
            CAPTURE(int(test), variant, samples);
            check_against_reference({draws, size, samples, 0.25f});
        }
    }
}

TEST_CASE("any sequence of depth states and alpha blends matches drawing in order") {
    const glm::ivec2 size(135, 10);
    Random random(6);
    for (int trial = 0; trial < 30; ++trial) {
        std::vector<FlatDraw> draws;
        for (int i = 0; i < 8; ++i) {
            DrawState state;
            if (one_in(random, 2)) state.depth_test = depth_tests[random.integer(0, 6)];
            if (one_in(random, 2)) state.depth_write = one_in(random, 2);
            if (one_in(random, 3)) state.blend = Blend::alpha;
            draws.push_back(random_flat_draw(random, size, state, 10));
        }
        CAPTURE(trial);
        check_against_reference({draws, size, sample_counts[trial % 3], trial % 2 == 0 ? 0 : 0.5f});
    }
}

TEST_CASE("any sequence of depth, stencil and blend states matches drawing in order, across passes too") {
    for (int seed = 0; seed < 150; ++seed) {
        Random random(seed);
        // The wide one crosses tiles, and the small one piles up more layers.
        const glm::ivec2 size = seed % 5 == 0 ? glm::ivec2(135, 10) : glm::ivec2(30, 10);
        Trial trial{{},
                    size,
                    sample_counts[seed % 3],
                    one_in(random, 2) ? 0 : 0.25f,
                    std::array{0, 1, 254}[random.integer(0, 2)],
                    PixelFormat::rgba15};
        DrawState state;
        for (int i = 0; i < 8; ++i) {
            if (!one_in(random, 4)) state = random_state(random);
            FlatDraw draw = random_flat_draw(random, size, state, one_in(random, 8) ? 70 : 8);
            if (state.stencil != Stencil{} && one_in(random, 5)) draw.shader = ShaderKind::no_fragment;
            draw.starts_pass = seed % 4 == 0 && one_in(random, 4);
            trial.draws.push_back(draw);
        }
        CAPTURE(seed);
        check_against_reference(trial);
    }
}

}  // namespace tessera::testing
