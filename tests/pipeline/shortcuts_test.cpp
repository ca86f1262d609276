// The ways in which a pass saves work on small pictures. Each must give what the plain way gives.
#include "pipeline/drawing.hpp"

namespace tessera::testing {
namespace {

/// Rings whose triangles are from far below a pixel to many pixels across.
struct Rings {
    static Mesh colored_ring() {
        MeshData data = make_torus(1, 0.4f, 40);
        for (const glm::vec3& normal : data.normals) data.colors.emplace_back(normal + 2.0f, 1);
        return Mesh(std::move(data));
    }

    explicit Rings(std::uint32_t seed) {
        Random random(seed);
        for (const float size : {0.02f, 0.05f, 0.1f, 0.3f, 0.5f, 1.0f, 3.0f}) {
            const std::array parts = {random.point(-1, 1), random.point(0, 360)};
            places.push_back(make_transform(parts[0], parts[1], glm::vec3(size)));
        }
    }

    Mesh mesh = colored_ring();
    std::vector<glm::mat4> places;
    View view{look_at({0, 0, 4}, {0, 0, 0}), perspective(50, 1.5f, 0.5f, 6)};
};

}  // namespace

TEST_CASE("small triangles get the samples and depths that the block rasterizer gives them") {
    for (std::uint32_t seed = 0; seed < 6; ++seed) {
        const Rings rings(seed);
        const auto drawn = [&](DepthTest test, bool has_color) {
            Canvas canvas(150, 101);
            PassSetup setup = canvas.setup(rings.view);
            if (!has_color) setup.targets = {};
            Pass pass(setup);
            pass.draw(rings.mesh, rings.places, Paint{},
                      {.cull = Cull(seed % 3), .depth_test = test, .scissor = Rect{int(seed), 7, 131, 90}});
            run(pass);
            return canvas;
        };
        // With colour, only the usual depth test has a path for small triangles.
        const Canvas by_blocks = drawn(DepthTest::closer, true);
        CAPTURE(seed);
        CHECK(by_blocks.count_red(0) < 150 * 101 - 500);
        CHECK(drawn(DepthTest::closer_or_equal, true) == by_blocks);
        CHECK(drawn(DepthTest::closer_or_equal, false).depth == by_blocks.depth);
    }
}

TEST_CASE("depth reads get the answers of the whole image, from fewer triangles") {
    for (const int size : {1, 4, 10}) {
        const Rings rings(size);
        Random random(size);
        std::vector<DepthRead> reads(60);
        for (DepthRead& read : reads)
            read = {std::int16_t(random.integer(-3, 300)), std::int16_t(random.integer(-3, 200)),
                    random.real(0, 0.1f)};

        Image whole(301, 203, PixelFormat::r32f);
        Image sparse = whole;
        const auto draw = [&](Image& image, const std::optional<DepthReads>& wanted) {
            Pass pass({.depth = {image.view()}, .view = rings.view, .depth_reads = wanted});
            pass.draw(rings.mesh, rings.places, DepthOnly{});
            return run(pass).primitives_rasterized;
        };
        CHECK(draw(sparse, DepthReads{reads, size}) < draw(whole, std::nullopt));

        int closer = 0;
        int wrong = 0;
        for (const DepthRead& read : reads) {
            const Rect square = Rect{read.x, read.y, size, size}.intersect({0, 0, 301, 203});
            for (int y = square.y; y < square.bottom(); ++y) {
                for (int x = square.x; x < square.right(); ++x) {
                    const bool is_closer = whole.at<float>(x, y) > read.depth;
                    closer += int{is_closer};
                    wrong += int{is_closer != (sparse.at<float>(x, y) > read.depth)};
                }
            }
        }
        CHECK(closer > 0);
        CHECK(wrong == 0);
    }
}

TEST_CASE("a rehearsal writes nothing, and the run after it gives the plain picture") {
    const Rings rings(1);
    Pipeline pipeline(2);
    for (const int samples : sample_counts) {
        Canvas canvas(90, 70);
        const Canvas blank = canvas;
        Pass pass(canvas.setup(rings.view, samples));
        pass.draw(rings.mesh, rings.places, PaintWithHoles{});
        pass.draw(rings.mesh, Paint{{1, 0, 0, 0.5f}}, {.blend = Blend::alpha});
        pipeline.rehearse(pass);
        CHECK(canvas == blank);

        Canvas other(200, 30);
        Pass between(other.setup(rings.view));
        between.draw(rings.mesh, Paint{});
        pipeline.run(between);

        pipeline.run_rehearsed(pass);
        const Canvas rehearsed = canvas;
        pipeline.run(pass);
        CHECK(rehearsed == canvas);
        CHECK_THROWS_AS(pipeline.run_rehearsed(between), Error);
    }
}

TEST_CASE("an annotation describes the draws before it, whatever covers them later") {
    Canvas canvas(40, 20);
    Image depths(40, 20, PixelFormat::r32f);
    PassSetup setup = canvas.setup();
    setup.annotations[0] = depths.view();
    const Mesh left = rectangle(0, 0, 10, 20, 0.25f);
    const Mesh all = rectangle(0, 0, 40, 20, 0.75f);
    const auto depth_of = [](const Pixel& pixel) { return pixel.depth(); };
    Pass pass(setup);
    pass.draw(left, Paint{glm::vec4(0)});
    pass.annotate(depth_of);
    pass.draw(all, Paint{});
    run(pass);
    CHECK(canvas.count_red(1) == 40 * 20);
    CHECK(std::ranges::count(depths.pixels<float>(), 0.25f) == 10 * 20);
    CHECK(std::ranges::count(depths.pixels<float>(), 0.0f) == 30 * 20);

    pass.reset(setup);
    pass.draw(left, Paint{}, adding);
    CHECK_THROWS_AS(pass.annotate(depth_of), Error);
    setup.depth_reads.emplace();
    CHECK_THROWS_AS(pass.reset(setup), Error);
}

}  // namespace tessera::testing
