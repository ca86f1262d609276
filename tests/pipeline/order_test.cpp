// The pipeline reorders freely. Its pictures must be those of drawing one sample at a time, in order.
#include "pipeline/drawing.hpp"
#include "pipeline/exact_coverage.hpp"

namespace tessera::testing {
namespace {

constexpr std::array depth_tests = {
    DepthTest::never,   DepthTest::closer,           DepthTest::equal, DepthTest::closer_or_equal,
    DepthTest::farther, DepthTest::farther_or_equal, DepthTest::always};

struct FlatTriangle {
    ExactTriangle shape;
    float depth;
    glm::vec4 color;
};

struct FlatDraw {
    std::vector<FlatTriangle> triangles;
    DrawState state;
    bool has_holes;

    [[nodiscard]] bool blends() const { return state.blend != Blend::none; }
    [[nodiscard]] bool writes() const { return state.depth_write.value_or(!blends()); }
};

bool passes_test(DepthTest test, float depth, float stored) {
    switch (test) {
        case DepthTest::never: return false;
        case DepthTest::closer: return depth > stored;
        case DepthTest::equal: return depth == stored;
        case DepthTest::closer_or_equal: return depth >= stored;
        case DepthTest::farther: return depth < stored;
        case DepthTest::farther_or_equal: return depth <= stored;
        default: return true;
    }
}

/// One sample of a renderer that takes each triangle as it comes.
class InOrderSample {
public:
    glm::dvec4 color{0};
    float depth;

    InOrderSample(const std::vector<FlatDraw>& draws, glm::ivec2 position, float clear) : depth(clear) {
        const glm::ivec2 pixel = position / 16;
        for (const FlatDraw& draw : draws) {
            if (!draw.blends() || draw.state.depth_test != test_ || draw.writes() != writes_) blend_layers();
            test_ = draw.state.depth_test;
            writes_ = draw.writes();
            if (draw.state.scissor && draw.state.scissor->intersect({pixel.x, pixel.y, 1, 1}).empty())
                continue;
            for (int i = 0; i < int(draw.triangles.size()); ++i) {
                if (draw.has_holes && !PaintWithHoles::is_solid(pixel.x, pixel.y, i)) continue;
                if (draw.triangles[i].shape.covers(position)) add(draw, draw.triangles[i]);
            }
        }
        blend_layers();
    }

private:
    struct Layer {
        float depth;
        glm::dvec4 color;
        Blend blend;
    };

    void add(const FlatDraw& draw, const FlatTriangle& triangle) {
        const float biased = triangle.depth + draw.state.depth_bias.constant;
        if (triangle.depth < 0 || biased < 0 || !passes_test(test_, biased, depth)) return;
        if (draw.blends()) return layers_.push_back({biased, triangle.color, draw.state.blend});
        color = triangle.color;
        if (writes_) depth = biased;
    }

    void blend_layers() {
        for (const Layer& layer : layers_) {
            if (writes_ && passes_test(test_, layer.depth, depth)) depth = layer.depth;
        }
        if (test_ != DepthTest::always) std::ranges::stable_sort(layers_, {}, &Layer::depth);
        for (const Layer& layer : layers_) {
            const double alpha = layer.color.a;
            const double behind = layer.blend == Blend::alpha ? 1 - alpha : 1;
            color = {glm::dvec3(layer.color) * alpha + glm::dvec3(color) * behind,
                     alpha + color.a * (1 - alpha)};
        }
        layers_.clear();
    }

    std::vector<Layer> layers_;
    DepthTest test_ = DepthTest::never;
    bool writes_ = false;
};

/// Depths come from a few values, so that most overlaps are ties.
FlatDraw random_flat_draw(Random& random, glm::ivec2 size, DrawState state, int count) {
    if (random.integer(0, 3) == 0)
        state.scissor = Rect{random.integer(-9, 60), random.integer(-3, 5), random.integer(0, 130),
                             random.integer(5, 20)};
    if (random.integer(0, 3) == 0) state.depth_bias.constant = float(random.integer(-1, 1)) / 4;
    if (state.blend != Blend::none && random.integer(0, 2) == 0) state.blend = Blend::additive;
    FlatDraw draw{{}, state, random.integer(0, 3) == 0};
    for (int i = 0; i < count; ++i) {
        draw.triangles.push_back({ExactTriangle::random(random, size, i % 8 == 0 ? 60 : 9, 4),
                                  float(random.integer(-1, 3)) / 4,
                                  {random.point(0, 1), random.real(0, 1)}});
    }
    return draw;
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

void check_against_in_order(const std::vector<FlatDraw>& draws, glm::ivec2 size, int samples, float clear) {
    std::vector<Mesh> meshes;
    meshes.reserve(draws.size());
    for (const FlatDraw& draw : draws) meshes.push_back(mesh_of(draw));
    const auto draw_all = [&](PassSetup setup) {
        setup.depth.clear.x = clear;
        Pass pass(setup);
        for (std::size_t i = 0; i < draws.size(); ++i) {
            if (draws[i].has_holes) {
                pass.draw(meshes[i], PaintWithHoles{}, draws[i].state);
            } else {
                pass.draw(meshes[i], Paint{}, draws[i].state);
            }
        }
        run(pass);
    };
    Canvas canvas(size.x, size.y);
    draw_all(canvas.setup(samples));
    Image depth_alone(size.x, size.y, PixelFormat::r32f);
    draw_all({.depth = {depth_alone.view()}, .samples = samples, .view = pixel_view(size.x, size.y)});

    WorstError color_error;
    WorstError depth_error;
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
            glm::dvec4 sum(0);
            float farthest = 2;
            for (int s = 0; s < samples; ++s) {
                const InOrderSample sample(draws, sample_position(x, y, samples, s), clear);
                sum += sample.color;
                farthest = std::min(farthest, sample.depth);
            }
            color_error.add(canvas.at(x, y), sum / double(samples));
            depth_error.add(canvas.depth.at<float>(x, y), farthest);
        }
    }
    CHECK(color_error.value < 1e-5);
    CHECK(depth_error.value == 0);
    CHECK(depth_alone == canvas.depth);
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
            check_against_in_order(draws, size, samples, 0.25f);
        }
    }
}

TEST_CASE("any sequence of states matches drawing in order") {
    const glm::ivec2 size(135, 10);
    Random random(6);
    for (int trial = 0; trial < 30; ++trial) {
        std::vector<FlatDraw> draws;
        for (int i = 0; i < 8; ++i) {
            DrawState state;
            if (random.integer(0, 1) == 0) state.depth_test = depth_tests[random.integer(0, 6)];
            if (random.integer(0, 1) == 0) state.depth_write = random.integer(0, 1) == 0;
            if (random.integer(0, 2) == 0) state.blend = Blend::alpha;
            draws.push_back(random_flat_draw(random, size, state, 10));
        }
        CAPTURE(trial);
        check_against_in_order(draws, size, sample_counts[trial % 3], trial % 2 == 0 ? 0 : 0.5f);
    }
}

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
