// Textbook techniques that need the stencil, fragment depth or kept samples, on real geometry.
#include <atomic>

#include "pipeline/drawing.hpp"

namespace tessera::testing {
namespace {

View slanted_view() { return {look_at({0, 3, 4}, {0, 0, 0}), perspective(50, 1.5f, 0.1f)}; }

/// A ball of radius 8 pixels in `pixel_view`, cut from a square in front of it. It counts the packets it
/// shades.
template <class Depth>
struct Ball {
    struct Outputs {
        Vec4 color;
        Discard discard;
        Depth depth;
    };

    glm::vec2 center;
    float red;
    std::atomic<int>* calls;

    Outputs operator()(const Pixel& in) const {
        ++*calls;
        const Vec2 offset = (in.position() - center) / 8;
        const Float height_squared = 1 - dot(offset, offset);
        const Vec3 point(in.position(), 0.25f + 0.25f * sqrt(max(height_squared, 0)));
        return {Vec4(red), height_squared < 0, in.depth_of(point)};
    }
};

template <class Depth>
struct Impostor : DepthOnly {
    Ball<Depth> ball;

    [[nodiscard]] auto fragment(const Fragment<Varyings>& in) const { return ball(in); }
};

}  // namespace

TEST_CASE("a depth prepass followed by an equal test gives the picture of one pass, or a clear error") {
    const Mesh ring(make_torus(1.5f, 0.6f, 16));
    for (const int samples : sample_counts) {
        CAPTURE(samples);
        Canvas expected(150, 100);
        Pass pass(expected.setup(slanted_view(), samples));
        pass.draw(ring, Paint{});
        run(pass);
        REQUIRE(expected.count_red(1) > 2000);

        Canvas actual(150, 100);
        MultisampleImage depth(150, 100, samples, PixelFormat::r32f);
        pass.reset({.depth = {.samples = &depth}, .samples = samples, .view = slanted_view()});
        pass.draw(ring, DepthOnly{});
        run(pass);
        PassSetup setup = actual.setup(slanted_view(), samples);
        setup.depth.load = Load::keep;
        setup.depth.samples = &depth;
        pass.reset(setup);
        pass.draw(ring, Paint{}, {.depth_test = DepthTest::equal});
        run(pass);
        CHECK((actual == expected));

        setup.depth.samples = nullptr;
        pass.reset(setup);
        if (samples == 1) continue;
        CHECK_THROWS_WITH(pass.draw(ring, Paint{}, {.depth_test = DepthTest::equal}),
                          ContainsSubstring("MultisampleImage"));
    }
}

TEST_CASE("kept samples that do not suit their pass are refused") {
    Image ids(8, 8, PixelFormat::r32u);
    MultisampleImage floats(8, 8, 4, PixelFormat::r32f);
    const auto refuses = [](const PassSetup& setup, const char* cause) {
        CHECK_THROWS_WITH(Pass(setup), ContainsSubstring(cause));
    };
    refuses({.depth = {.samples = &floats}, .samples = 8}, "differ in samples");
    refuses({.samples = 4, .stencil = {.samples = &floats}}, "r32u for the stencil");
    refuses({.targets = {Target{.samples = &floats}}, .samples = 4}, "needs an image");
    refuses({.samples = 4, .stencil = {.image = ids.view(), .load = Load::keep}}, "stencil.samples");
    CHECK_THROWS_WITH(MultisampleImage(8, 8, 3, PixelFormat::r32f), ContainsSubstring("1, 4 or 8"));
}

TEST_CASE("a planar shadow darkens the floor once, however many of its triangles overlap") {
    const Mesh floor = rectangle(0, 0, 16, 8);
    const Mesh shadow = rectangle(2, 2, 9, 6);
    const std::vector layers(5, glm::mat4(1));
    Canvas canvas(16, 8);
    Image stencil(16, 8, PixelFormat::r32u);
    PassSetup setup = canvas.setup(4);
    setup.stencil.image = stencil.view();
    Pass pass(setup);
    pass.draw(floor, Paint{glm::vec4(2)});
    pass.draw(shadow, layers, Paint{{0, 0, 0, 0.5f}},
              {.blend = Blend::alpha, .stencil = {.test = StencilTest::equal, .pass = StencilOp::increment}});
    run(pass);
    CHECK(canvas.shows_only({2, 2, 7, 4}, 2));
    CHECK(std::ranges::count(stencil.pixels<std::uint32_t>(), 1U) == 7 * 4);
}

TEST_CASE("impostors meet where their surfaces do, and each pixel is shaded once") {
    const Mesh square = rectangle(0, 0, 32, 16);
    std::atomic<int> calls = 0;
    Canvas canvas(32, 16);
    Pass pass(canvas.setup());
    pass.draw(square, Impostor<FartherDepth>{{}, {{12, 8}, 1, &calls}});
    pass.draw(square, Impostor<FartherDepth>{{}, {{20, 8}, 2, &calls}});
    Pipeline pipeline(1);
    pipeline.run(pass);
    CHECK(calls == 2 * 32 * 16 / lane_count);
    CHECK(canvas.at(15, 8).r == 1);
    CHECK(canvas.at(16, 8).r == 2);
    CHECK(canvas.at(1, 1).r == 0);
    CHECK(difference(canvas.depth.at<float>(12, 8), 0.25 + 0.25 * std::sqrt(1 - 0.5 / 64)) < 1e-6);

    const std::vector<FragmentReport> reports = pipeline.inspect(pass, 5, 8);
    REQUIRE(reports.size() == 2);
    CHECK(reports[0].discarded != reports[1].discarded);
    CHECK(reports[reports[0].discarded ? 1 : 0].depth == canvas.depth.at<float>(5, 8));

    // Behind a wall, only the conservative form is known to be hidden without shading it.
    const Mesh wall = rectangle(0, 0, 32, 16, 0.75f);
    pass.reset(canvas.setup());
    pass.draw(wall, Paint{});
    pass.draw(square, Impostor<FartherDepth>{{}, {{12, 8}, 2, &calls}});
    calls = 0;
    pipeline.run(pass);
    CHECK(calls == 0);
    CHECK(canvas.count_red(1) == 32 * 16);
}

TEST_CASE("float targets blend without limits, and an integer target takes the top layer") {
    struct Outputs {
        Vec4 color;
        Int id;
    };
    const auto layer = [](int id) { return [id](const Pixel&) { return Outputs{Vec4(3), id}; }; };
    Canvas canvas(8, 8);
    Image ids(8, 8, PixelFormat::r32u);
    Pass pass({.targets = {Target{canvas.color.view()}, Target{ids.view()}}, .samples = 4});
    const DrawState subtracts{.blend = {{BlendFactor::one, BlendFactor::one, BlendOp::reverse_subtract}}};
    pass.fill(layer(5), subtracts);
    pass.fill(layer(7), subtracts);
    pass.fill(PixelFunction([](const Pixel&) { return Vec4(2); }), {.blend = Blend::multiply});
    run(pass);
    CHECK(canvas.at(3, 3) == glm::vec4(-12, -12, -12, -6));
    CHECK(ids.at<std::uint32_t>(3, 3) == 7);
}

TEST_CASE("linear depth and a pass's depth convert both ways, and one is refused in place of the other") {
    const Mesh wall({{{-1, -1, -5}, {1, -1, -5}, {0, 1, -5}}, {0, 1, 2}});
    for (const glm::mat4& lens :
         {perspective(40, 1, 0.5f), perspective(40, 1, 1, 9), orthographic(-2, 2, -2, 2, 1, 9)}) {
        const View view{glm::mat4(1), lens};
        Canvas canvas(16, 16);
        Pass pass(canvas.setup(view));
        pass.draw(wall, Paint{});
        run(pass);

        Image linear = to_linear_depth(canvas.depth, view);
        CHECK(difference(linear.at<float>(8, 8), 5.0) < 1e-5);
        CHECK(linear.at<float>(0, 0) == 0);
        const Image back = to_pass_depth(linear, view);
        CHECK(difference(back.at<float>(8, 8), canvas.depth.at<float>(8, 8)) < 1e-6);
        CHECK(back.at<float>(0, 0) == 0);

        CHECK_THROWS_WITH(to_linear_depth(linear, view), ContainsSubstring("linear already"));
        CHECK_THROWS_WITH(to_pass_depth(canvas.depth, view), ContainsSubstring("near plane"));
        pass.reset({.depth = {.image = linear.view(), .load = Load::keep}, .view = view});
        pass.draw(wall, Paint{});
        CHECK_THROWS_WITH(run(pass), ContainsSubstring("to_pass_depth"));
    }
}

}  // namespace tessera::testing
