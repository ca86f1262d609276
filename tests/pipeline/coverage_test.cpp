// Which samples triangles, lines and points cover.
#include "pipeline/drawing.hpp"
#include "pipeline/exact_coverage.hpp"

namespace tessera::testing {
namespace {

/// Pixels with a sample that the mesh does not cover exactly once, or that an opaque draw of it misses.
int leaky_pixels(const Mesh& mesh, const View& view, glm::ivec2 size, int samples) {
    Canvas canvas(size.x, size.y);
    Pass pass(canvas.setup(view, samples));
    pass.draw(mesh, Paint{}, adding);
    // Before averaging, so that a gap and an overlap in one pixel cannot cancel.
    pass.finish([](const Vec4& count) { return abs(count - 1); });
    run(pass);
    const int not_once = size.x * size.y - canvas.count_red(0);

    pass.reset(canvas.setup(view, samples));
    pass.draw(mesh, Paint{});
    run(pass);
    return not_once + size.x * size.y - canvas.count_red(1);
}

/// A sheet that reaches `reach` pixels past the target, with its inner vertices moved at random.
Mesh uneven_sheet(Random& random, glm::ivec2 size, int cells, float reach, float snap) {
    const glm::vec2 span = glm::vec2(size) + 2 * reach;
    return Mesh(make_surface(cells, cells, [&](glm::vec2 uv) {
        const bool inner = std::min(uv.x, uv.y) > 0 && std::max(uv.x, uv.y) < 1;
        if (inner) uv += glm::vec2(random.point(-0.15f, 0.15f)) / float(cells);
        return SurfacePoint{{glm::round((uv * span - reach) / snap) * snap, 0.5f}, {0, 0, 1}};
    }));
}

Canvas drawn_thick(Topology topology, std::vector<glm::vec3> points, float thickness, int samples = 1) {
    Canvas canvas(200, 40);
    const Mesh mesh({.positions = std::move(points), .topology = topology});
    Pass pass(canvas.setup(samples));
    pass.draw(mesh, Paint{}, {.cull = Cull::back, .thickness = thickness});
    run(pass);
    return canvas;
}

}  // namespace

TEST_CASE("triangles cover exactly the samples that the top-left rule gives them") {
    const glm::ivec2 size(141, 35);
    Random random(1);
    for (const int samples : sample_counts) {
        for (const int reach : {1, 6, 90, 9000}) {
            std::vector<ExactTriangle> triangles;
            MeshData data;
            for (int i = 0; i < (reach < 10 ? 120 : 30); ++i) {
                triangles.push_back(ExactTriangle::random(random, size, reach, i % 2 == 0 ? 8 : 1));
                for (int corner = 0; corner < 3; ++corner)
                    data.positions.push_back(triangles.back().vertex(corner, 0.5f));
            }
            const Mesh mesh(data);
            Canvas canvas(size.x, size.y);
            Pass pass(canvas.setup(samples));
            pass.draw(mesh, Paint{}, adding);
            run(pass);

            WorstError error;
            for (int i = 0; i < size.x * size.y; ++i) {
                int covered = 0;
                for (int s = 0; s < samples; ++s) {
                    const glm::ivec2 sample = sample_position(i % size.x, i / size.x, samples, s);
                    for (const ExactTriangle& triangle : triangles) covered += int{triangle.covers(sample)};
                }
                error.add(canvas.at(i % size.x, i / size.x).r * float(samples), covered);
            }
            CAPTURE(samples, reach);
            CHECK(error.value == 0);
        }
    }
}

TEST_CASE("a rectangle with its edges on pixel centres owns the top and left ones") {
    Canvas canvas(16, 16);
    const Mesh mesh = rectangle(2.5f, 3.5f, 7.5f, 9.5f);
    Pass pass(canvas.setup());
    pass.draw(mesh, Paint{}, adding);
    run(pass);
    CHECK(canvas.shows_only({2, 3, 5, 6}));
}

TEST_CASE("sheets are watertight, inside the guard band and across it") {
    const glm::ivec2 size(150, 131);
    Random random(2);
    for (const int samples : sample_counts) {
        CAPTURE(samples);
        const View view = pixel_view(size.x, size.y);
        CHECK(leaky_pixels(uneven_sheet(random, size, 24, 2, 0.5f), view, size, samples) == 0);
        CHECK(leaky_pixels(uneven_sheet(random, size, 170, 2, 1e-3f), view, size, samples) == 0);
        for (const float reach : {1e4f, 1e5f, 1e9f}) {
            CAPTURE(reach);
            CHECK(leaky_pixels(uneven_sheet(random, size, 1, reach, 1), view, size, samples) == 0);
            MeshData fan{{{70.3f, 60.5f, 0.5f}}};
            for (std::uint32_t i = 0; i < 37; ++i) {
                const float angle = 2 * pi * float(i) / 37;
                fan.positions.emplace_back(reach * std::cos(angle), reach * std::sin(angle), 0.5f);
                fan.indices.insert(fan.indices.end(), {0, 1 + i, 1 + (i + 1) % 37});
            }
            CHECK(leaky_pixels(Mesh(fan), view, size, samples) == 0);
        }
    }
}

TEST_CASE("a camera inside a closed mesh sees it exactly once in every direction") {
    const std::array meshes = {Mesh(make_box()), Mesh(make_sphere(1.5f, 6)), Mesh(make_sphere(1, 48))};
    Random random(3);
    for (int trial = 0; trial < 54; ++trial) {
        const glm::vec3 eye = random.point(-0.45f, 0.45f);
        const View view{look_at(eye, eye + random.point(-1, 1)),
                        perspective(trial % 2 == 0 ? 150 : 60, 1.3f, trial % 4 < 2 ? 1e-2f : 1e-5f)};
        CAPTURE(trial);
        CHECK(leaky_pixels(meshes[trial % 3], view, {91, 70}, sample_counts[trial / 3 % 3]) == 0);
    }
}

TEST_CASE("every size from 1 to 16384 is covered to its last pixel") {
    Random random(4);
    int trial = 0;
    for (const glm::ivec2 size : {glm::ivec2(1, 1),
                                  {1, 2},
                                  {3, 1},
                                  {4, 4},
                                  {17, 15},
                                  {127, 129},
                                  {128, 128},
                                  {257, 3},
                                  {16384, 1},
                                  {1, 16384},
                                  {16383, 5},
                                  {6, 16381}}) {
        CAPTURE(size.x, size.y);
        const Mesh sheet = uneven_sheet(random, size, 1 + trial % 5, 1, 1e-3f);
        CHECK(leaky_pixels(sheet, pixel_view(size.x, size.y), size, sample_counts[trial++ % 3]) == 0);
    }
    CHECK_THROWS_AS(Image(16385, 1), Error);
    CHECK_THROWS_AS(Image(1, 0), Error);
}

TEST_CASE("degenerate and non-finite triangles draw nothing and spare their neighbours") {
    const float nan = std::numeric_limits<float>::quiet_NaN();
    const float inf = std::numeric_limits<float>::infinity();
    MeshData data{{{2, 2, 0.5f}, {9, 2, 0.5f}, {9, 7, 0.5f}, {2, 7, 0.5f}, {16, 12, 0.5f}},
                  {0, 1, 2, 0, 2, 3, 0, 0, 0, 0, 0, 4, 0, 2, 4}};
    for (const float bad : {nan, inf, -inf}) {
        for (int axis = 0; axis < 3; ++axis) {
            data.positions.emplace_back(5, 15, 0.5f)[axis] = bad;
            data.indices.insert(data.indices.end(), {0, 4, std::uint32_t(data.positions.size() - 1)});
        }
    }
    const Mesh mesh(data);
    const Mesh empty(MeshData{});
    const std::array instances = {glm::mat4(nan), glm::mat4(1), glm::mat4(inf),
                                  make_transform({4, 4, 0.5f}, {}, glm::vec3(0))};
    for (const int samples : sample_counts) {
        for (const float bound : {0.0f, unknown_bound}) {
            Canvas canvas(20, 20);
            Pass pass(canvas.setup(samples));
            pass.draw(mesh, instances, Paint{.max_displacement = bound}, adding);
            pass.draw(mesh, Paint{.swell = nan, .max_displacement = bound});
            pass.draw(mesh, std::span<const glm::mat4>(), Paint{});
            pass.draw(empty, Paint{});
            run(pass);
            CAPTURE(samples, bound);
            CHECK(canvas.shows_only({2, 2, 7, 5}));
        }
    }
}

TEST_CASE("lines are rectangles and points are squares of the given thickness") {
    for (const int samples : sample_counts) {
        CAPTURE(samples);
        CHECK(drawn_thick(Topology::lines, {{5, 9.5f, 0.5f}, {170, 9.5f, 0.5f}}, 1, samples)
                  .shows_only({5, 9, 165, 1}));
        CHECK(drawn_thick(Topology::lines, {{128, 30, 0.5f}, {128, 3, 0.5f}}, 6, samples)
                  .shows_only({125, 3, 6, 27}));
        CHECK(drawn_thick(Topology::points, {{127, 20, 0.5f}}, 4, samples).shows_only({125, 18, 4, 4}));
    }
    CHECK(drawn_thick(Topology::points, {{-3, -2, 0.5f}}, 10).shows_only({0, 0, 2, 3}));
    CHECK(drawn_thick(Topology::points, {{-500, 0, 0.5f}}, 1024).shows_only({0, 0, 12, 40}));
    CHECK(drawn_thick(Topology::points, {{9, 9, 1.5f}, {20, 9, -0.5f}}, 4).shows_only({}));
    CHECK(drawn_thick(Topology::lines, {{9, 9, 0.5f}, {9, 9, 0.5f}}, 4).shows_only({}));
    CHECK(drawn_thick(Topology::lines, {{-1e9f, 9, 0.5f}, {1e9f, 9, 0.5f}}, 2).shows_only({0, 8, 200, 2}));
    // Cut by the near plane at x = 50 and by the far plane at x = 150.
    CHECK(drawn_thick(Topology::lines, {{0, 9, 1.5f}, {200, 9, -0.5f}}, 2).shows_only({50, 8, 100, 2}));

    const Canvas slanted = drawn_thick(Topology::lines, {{10.2f, 5.1f, 0.5f}, {50.2f, 35.1f, 0.5f}}, 3, 8);
    double area = 0;
    for (const glm::vec4& pixel : slanted.color.pixels<glm::vec4>()) area += pixel.r;
    CHECK(area == Approx(50 * 3).margin(1.5));
}

}  // namespace tessera::testing
