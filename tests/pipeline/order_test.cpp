// The order of draws, where random_states_test.cpp does not reach.
#include "pipeline/drawing.hpp"

namespace tessera::testing {

TEST_CASE("blended surfaces that cross are sorted on each side of the crossing") {
    const Mesh level = rectangle(0, 0, 64, 8);
    const Mesh ramp({{{-3, 0, 0.25f}, {64, 0, 0.75f}, {64, 8, 0.75f}, {-3, 8, 0.25f}}, {0, 1, 2, 0, 2, 3}});
    Canvas canvas(64, 8);
    Pass pass(canvas.setup(4));
    pass.draw(level, Paint{{1, 0, 0, 0.5f}}, {.blend = Blend::alpha});
    pass.draw(ramp, Paint{{0, 1, 0, 0.5f}}, {.blend = Blend::alpha});
    run(pass);
    CHECK(canvas.at(29, 3) == glm::vec4(0.5f, 0.25f, 0, 0.75f));
    CHECK(canvas.at(30, 3) == glm::vec4(0.375f, 0.375f, 0, 0.75f));
    CHECK(canvas.at(31, 3) == glm::vec4(0.25f, 0.5f, 0, 0.75f));
}

TEST_CASE("ties still go to the later draw after billions of primitives") {
    const Mesh sheet = rectangle(0, 0, 8, 8);
    const Mesh dense(make_plane(1, 256), MeshUse::one_frame);
    const std::vector crowd(20000, glm::mat4(1));
    Canvas canvas(8, 8);
    Pass pass(canvas.setup());
    pass.draw(sheet, Paint{glm::vec4(2)});
    pass.draw(dense, crowd, Paint{}, {.scissor = Rect{}});
    pass.draw(sheet, Paint{}, {.scissor = Rect{0, 0, 3, 8}});
    CHECK(run(pass).primitives_submitted > std::uint64_t{1} << 31);
    CHECK(canvas.shows_only({0, 0, 3, 8}, 2));
}

TEST_CASE("draws recorded in parallel are those of recording in order") {
    const Mesh sheet = rectangle(0, 0, 8, 8);
    const auto record = [&](Pass& pass, std::size_t index) {
        if (index % 7 == 3) return;
        const Rect column{int(index % 8), 0, 1, 8};
        pass.draw(sheet, Paint{{index, 0, 0, 0.5f}},
                  {.blend = index % 100 > 90 ? Blend::alpha : Blend::none, .scissor = column});
    };
    Canvas expected(8, 8);
    Canvas actual(8, 8);
    Pass in_order;
    Pass in_parallel;
    for (const std::size_t count : {1000, 5, 300}) {
        in_order.reset(expected.setup());
        in_parallel.reset(actual.setup());
        for (const std::size_t first : {0, 5000}) {
            for (std::size_t i = 0; i < count; ++i) record(in_order, first + i);
            in_parallel.record_in_parallel(count,
                                           [&](Pass& part, std::size_t i) { record(part, first + i); });
        }
        const auto numbers = [](const detail::Draw& draw) {
            return std::pair(draw.first_number, draw.group);
        };
        CHECK(std::ranges::equal(in_order.draws(), in_parallel.draws(), {}, numbers, numbers));
        run(in_order);
        run(in_parallel);
        CHECK(expected.at(0, 0).r >= 5000);
        CHECK((actual == expected));
    }
    CHECK(run(Pass()).primitives_submitted == 0);
}

TEST_CASE("a blended draw without a fragment function still writes depth if asked") {
    const Mesh front = rectangle(0, 0, 3, 8, 0.75f);
    const Mesh sheet = rectangle(0, 0, 8, 8);
    Canvas canvas(8, 8);
    Pass pass(canvas.setup());
    pass.draw(front, DepthOnly{}, {.depth_write = true, .blend = Blend::alpha});
    pass.draw(sheet, Paint{});
    run(pass);
    CHECK(canvas.shows_only({3, 0, 5, 8}));
}

TEST_CASE("hundreds of blended layers all count") {
    const Mesh sheet = rectangle(0, 0, 70, 66);
    const std::vector layers(300, glm::mat4(1));
    Canvas canvas(70, 66);
    Pass pass(canvas.setup());
    pass.draw(sheet, layers, Paint{}, {.blend = Blend::additive});
    run(pass);
    CHECK(canvas.count_red(300) == 70 * 66);
}

TEST_CASE("1, 2 and 7 threads give the same bytes, run after run, with coplanar faces") {
    Random random(7);
    const auto colored = [&](MeshData data) {
        while (data.colors.size() < data.positions.size()) data.colors.emplace_back(random.point(0, 1), 0.6f);
        return Mesh(data);
    };
    const Mesh floor = colored(make_plane(9, 30));
    const Mesh same_floor = colored(make_plane(9, 7));
    const Mesh ring = colored(make_torus(0.6f, 0.25f, 24));
    const Mesh wire = colored({.positions = make_sphere(2, 15).positions, .topology = Topology::lines});
    std::vector<glm::mat4> places;
    for (int i = 0; i < 30; ++i)
        places.insert(places.end(), 2, make_transform(random.point(-2, 2), {float(i) * 9, 0, 20}));
    const View view{look_at({1, 2, 3}, {0, 0, 0}), perspective(70, 1.5f, 0.1f)};

    for (const int samples : sample_counts) {
        Canvas canvas(301, 203);
        Pass pass(canvas.setup(view, samples));
        pass.draw(floor, Paint{});
        pass.draw(same_floor, Paint{});
        pass.draw(ring, std::span(places).first(20), Paint{});
        pass.draw(ring, std::span(places).subspan(20, 20), PaintWithHoles{});
        pass.draw(wire, Paint{}, {.thickness = 2});
        pass.draw(ring, std::span(places).last(20), Paint{}, {.blend = Blend::alpha});
        pass.draw(same_floor, Paint{}, {.blend = Blend::alpha});
        Pipeline(1).run(pass);
        const Canvas expected = canvas;
        REQUIRE(expected.count_red(0) < 301 * 203 / 2);
        for (const int threads : {1, 2, 7}) {
            Pipeline pipeline(threads);
            for (int repeat = 0; repeat < 2; ++repeat) {
                std::ranges::fill(canvas.color.pixels<float>(), -1.0f);
                pipeline.run(pass);
                CAPTURE(samples, threads);
                CHECK(canvas == expected);
            }
        }
    }
}

}  // namespace tessera::testing
