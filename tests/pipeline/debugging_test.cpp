// Inspecting a pixel, and what misuse throws.
#include <climits>
#include <sstream>
#include <thread>

#include <tessera/simd/print.hpp>

#include "pipeline/drawing.hpp"

namespace tessera::testing {

static_assert(Shader<Paint> && Shader<PaintWithHoles> && Shader<DepthOnly> && !Shader<int>);
static_assert(InstanceArray<std::vector<glm::mat4>&> && !InstanceArray<std::vector<glm::mat4>>,
              "a temporary array would be gone before the pass runs");

TEST_CASE("inspect reports the draw, primitive, varyings and outputs of a pixel") {
    const Mesh mesh = rectangle(0, 0, 16, 16);
    const std::array places = {make_transform({0, 0, 0}), make_transform({140, 130, 0.25f})};
    ProbeCanvas canvas(256, 256);
    Pass pass(canvas.setup(pixel_view(256, 256)));
    pass.draw(mesh, make_transform({140, 130, 0}), Probe{});
    pass.draw(mesh, places, Probe{});

    Pipeline pipeline;
    const std::vector<FragmentReport> reports = pipeline.inspect(pass, 142, 139);
    REQUIRE(reports.size() == 1);
    const FragmentReport& report = reports[0];
    CHECK(report.varyings == std::vector<std::vector<double>>{{142.5, 139.5, 0.75}, {140, 130, 0.75}, {0}});
    CHECK(canvas.images[0] == Image(256, 256, PixelFormat::rgba32f));
    std::ostringstream text;
    text << report;
    CHECK_THAT(text.str(),
               ContainsSubstring("draw 1, instance 1, primitive 1 (front)\n  varying 0: 142.5 139.5 0.75"));

    pipeline.run(pass);
    for (int i = 0; i < 4; ++i) CHECK(report.outputs[i] == glm::dvec4(canvas.at(i, 142, 139)));
    CHECK(report.outputs[4].x == 2);
    CHECK(pipeline.inspect(pass, 100, 100).empty());
    for (const int x : {-1, 256, INT_MAX}) CHECK_THROWS_AS(pipeline.inspect(pass, x, 0), Error);
}

TEST_CASE("inspect reports blended layers, and runs one pixel in all lanes on the calling thread") {
    const Mesh glass = rectangle(0, 0, 64, 64);
    std::ostringstream printed;
    std::thread::id thread;
    Canvas canvas(64, 64);
    Pass pass(canvas.setup(4));
    pass.fill(PixelFunction([&](const Pixel& in) {
        printed << in.position();
        thread = std::this_thread::get_id();
        return Vec4(1);
    }));
    pass.draw(glass, Paint{glm::vec4(0.5f)}, {.blend = Blend::alpha});
    pass.draw(glass, Paint{glm::vec4(0.25f)}, {.blend = Blend::alpha});
    const std::vector<FragmentReport> reports = Pipeline(2).inspect(pass, 41, 7);
    REQUIRE(reports.size() == 3);
    CHECK(reports[1].outputs[0] == glm::dvec4(0.5));
    CHECK(reports[2].outputs[0] == glm::dvec4(0.25));
    CHECK(printed.str() == "(41.5, 7.5)");
    CHECK(thread == std::this_thread::get_id());
}

TEST_CASE("a bad set-up is refused with its cause") {
    Image color(8, 8);
    Image other(9, 8, PixelFormat::r32f);
    const auto refuses = [](const PassSetup& setup, const char* cause) {
        CHECK_THROWS_WITH(Pass(setup), ContainsSubstring(cause));
    };
    refuses({}, "needs a target");
    refuses({.targets = {Target{color.view()}}, .depth = {other.view()}}, "differ in size");
    refuses({.depth = {color.view()}}, "r32f");
    refuses({.targets = {Target{color.view()}}, .samples = 2}, "1, 4 or 8");
    refuses({.targets = {Target{{color.view().pixels, 8, 8, PixelFormat::srgb8, 31}}}}, "stride");
    refuses({.targets = {Target{{color.view().pixels, 16385, 1}}}}, "16384");
    CHECK_THROWS_AS(Pipeline(-1), Error);
}

TEST_CASE("a bad draw is refused with its cause, and the pass stays usable") {
    const Mesh mesh = rectangle(0, 0, 4, 4);
    Canvas canvas(8, 8);
    Image ids(8, 8, PixelFormat::r32u);
    Pass pass({.targets = {Target{canvas.color.view()}, Target{ids.view()}}});
    CHECK_THROWS_WITH(pass.draw(mesh, Paint{}), ContainsSubstring("no output for target 1"));
    CHECK_THROWS_WITH(pass.draw(mesh, Probe{}), ContainsSubstring("r32u"));

    pass.reset(canvas.setup());
    for (const float thickness : {-1.0f, 1025.0f, std::nanf("")})
        CHECK_THROWS_WITH(pass.draw(mesh, Paint{}, {.thickness = thickness}), ContainsSubstring("thickness"));
    const Mesh dense(make_plane(1, 256), MeshUse::one_frame);
    const std::vector crowd(1 << 15, glm::mat4(1));
    CHECK_THROWS_WITH(pass.draw(dense, crowd, Paint{}), ContainsSubstring("4294967294 primitives"));
    pass.draw(mesh, Paint{});
    run(pass);
    CHECK(canvas.shows_only({0, 0, 4, 4}));
}

TEST_CASE("an output without a target is refused, unless it is clearly not wanted") {
    struct Two {
        Vec4 first, second;
    };
    const auto two = [](const Pixel&) { return Two{Vec4(0.5f), Vec4(1)}; };
    Canvas canvas(8, 8);
    Pass pass(canvas.setup());
    CHECK_THROWS_WITH(pass.fill(two), ContainsSubstring("no target for output 1"));

    pass.reset({.targets = {Target{}, Target{canvas.color.view()}}});
    pass.fill(two);
    CHECK(run(pass).primitives_rasterized == 0);
    CHECK(canvas.count_red(1) == 64);
    pass.reset({.depth = {canvas.depth.view()}});
    CHECK_NOTHROW(pass.fill(two));
}

TEST_CASE("what a shader throws comes out of run, and the pipeline carries on") {
    Canvas canvas(300, 300);
    bool throws = true;
    Pass pass(canvas.setup());
    pass.fill(PixelFunction([&](const Pixel& in) {
                  if (throws && any(in.y() == 200)) throw std::logic_error("from the shader");
                  return Vec4(1);
              }),
              adding);
    Pipeline pipeline(3);
    CHECK_THROWS_AS(pipeline.run(pass), std::logic_error);
    throws = false;
    pipeline.run(pass);
    CHECK(canvas.count_red(1) == 300 * 300);
}

}  // namespace tessera::testing
