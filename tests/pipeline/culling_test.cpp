// Views, facing, and the culling that must never show.
#include "pipeline/drawing.hpp"

namespace tessera::testing {

TEST_CASE("projections put the near plane at depth 1 and the far plane at 0") {
    const auto project = [](const glm::mat4& m, const glm::vec3& point) {
        const glm::vec4 clip = m * glm::vec4(point, 1);
        return glm::vec3(clip) / clip.w;
    };
    WorstError error;
    error.add(project(perspective(90, 2, 1, 9), {2, 1, -1}), glm::vec3(1));
    error.add(project(perspective(90, 2, 1, 9), {-18, 0, -9}), glm::vec3(-1, 0, 0));
    error.add(project(perspective(90, 2, 1), {0, 0, -4}), glm::vec3(0, 0, 0.25f));
    error.add(project(orthographic(1, 3, -2, 6, -1, 9), {3, 6, 1}), glm::vec3(1));
    error.add(project(orthographic(1, 3, -2, 6, -1, 9), {1, -2, -9}), glm::vec3(-1, -1, 0));
    error.add(project(frustum(0, 1, -3, 1, 2, 4), {0, -12, -4}), glm::vec3(-1, -1, 0));
    const glm::mat4 placed = look_at({1, 2, 3}, {1, 2, 0});
    error.add(View{placed, frustum(0, 1, -3, 1, 2, 4)}.eye(), glm::vec4(1, 2, 3, 1));
    error.add(View{placed, orthographic(1, 3, -2, 6, -1, 9)}.eye(), glm::vec4(0, 0, 1, 0));
    CHECK(error.value < 1e-6);
}

TEST_CASE("look_at gives a rotation in every direction, even along its up vector") {
    for (int i = 0; i < 27; ++i) {
        const glm::vec3 eye = glm::ivec3(i % 3, i / 3 % 3, i / 9) - 1;
        if (eye == glm::vec3(0)) continue;
        for (const glm::vec3& up : {eye, -eye, glm::vec3(0), glm::vec3(0, 1, 0)}) {
            const glm::mat4 m = look_at(eye, glm::vec3(0), up);
            WorstError error;
            error.add(glm::determinant(m), 1);
            error.add(m * glm::vec4(0, 0, 0, 1), glm::vec4(0, 0, -glm::length(eye), 1));
            CAPTURE(eye.x, eye.y, eye.z);
            CHECK(error.value < 1e-6);
        }
    }
}

TEST_CASE("the outside of a mesh is its front, under mirroring instances and views too") {
    const Mesh ball(make_sphere(1, 32));
    const glm::mat4 mirror = make_transform({}, {}, {-1, 1, 1});
    for (int variant = 0; variant < 8; ++variant) {
        const auto mirror_if = [&](int bit) { return (variant & bit) != 0 ? mirror : glm::mat4(1); };
        const View view{look_at({0, 0, 4}, {0, 0, 0}) * mirror_if(1),
                        mirror_if(2) * perspective(40, 1, 0.1f)};
        for (const Cull cull : {Cull::none, Cull::back, Cull::front}) {
            ProbeCanvas canvas(9, 9);
            Pass pass(canvas.setup(view));
            pass.draw(ball, mirror_if(4), Probe{}, {.cull = cull});
            run(pass);
            const float side = cull == Cull::front ? -1 : 1;
            CAPTURE(variant, int(cull));
            CHECK(canvas.at(0, 4, 4).z == Approx(side).margin(0.01));
            CHECK(canvas.at(2, 4, 4).w == side);
        }
    }
}

TEST_CASE("frustum, cone and depth culling change no pixel, with or without displacement") {
    MeshData data = make_torus(1, 0.4f, 80);
    for (const glm::vec3& normal : data.normals) data.colors.emplace_back(normal + 2.0f, 1);
    const Mesh grouped(data);
    const Mesh in_order(data, MeshUse::one_frame);
    Random random(9);
    int drawn = 0;
    for (int trial = 0; trial < 36; ++trial) {
        std::vector<glm::mat4> places;
        for (int i = 0; i < 6; ++i) {
            const std::array parts = {random.point(-3, 3), random.point(0, 360), random.point(-2, 2)};
            places.push_back(make_transform(parts[0], parts[1], parts[2]));
        }
        const View view{look_at(random.point(-3, 3), {0, 0, 0}),
                        trial % 4 == 0 ? orthographic(-3, 3, -2, 2, 0, 5) : perspective(60, 1.5f, 0.2f, 6)};
        const float swell = trial / 3 % 3 == 0 ? 0 : random.real(-0.7f, 0.7f);
        const auto picture = [&](const Mesh& mesh, float bound) {
            Canvas canvas(150, 100);
            Pass pass(canvas.setup(view, trial % 2 == 0 ? 1 : 4));
            pass.draw(mesh, places, Paint{glm::vec4(1), swell, bound}, {.cull = Cull(trial % 3)});
            run(pass);
            return canvas;
        };
        const Canvas culled = picture(grouped, std::abs(swell));
        CAPTURE(trial);
        CHECK(culled == picture(in_order, unknown_bound));
        drawn += 150 * 100 - culled.count_red(0);
    }
    CHECK(drawn > 36 * 3000);
}

TEST_CASE("a vertex function can bring a mesh into view from outside") {
    const Mesh mesh({.positions = {{-500, 2, 0.5f}, {-490, 2, 0.5f}, {-490, 8, 0.5f}, {-500, 8, 0.5f}},
                     .indices = {0, 1, 2, 0, 2, 3},
                     .normals = std::vector(4, glm::vec3(1, 0, 0))});
    for (const float bound : {503.0f, unknown_bound}) {
        Canvas canvas(16, 16);
        Pass pass(canvas.setup());
        pass.draw(mesh, Paint{glm::vec4(1), 503, bound});
        run(pass);
        CHECK(canvas.shows_only({3, 2, 10, 6}));
    }
}

TEST_CASE("each visible pixel is shaded once, and hidden meshes are not rasterized") {
    const Mesh wall = rectangle(0, 0, 64, 64, 0.9f);
    const Mesh ball(make_sphere(1, 64));
    Canvas canvas(64, 64);
    Pass pass(canvas.setup());
    pass.draw(ball, make_transform({32, 32, 0.3f}, {}, {30, 30, 0.1f}), Paint{});
    pass.draw(wall, Paint{});
    const PassStats stats = Pipeline(1).run(pass);
    CHECK(stats.primitives_submitted == ball.primitive_count() + 2);
    CHECK(stats.primitives_rasterized < 50);
    CHECK(stats.pixels_shaded == 64 * 64);
}

TEST_CASE("a pass that is run again sees moved vertices and instances") {
    Mesh mesh = rectangle(-9, -9, -5, -5);
    std::array places = {glm::mat4(1)};
    Canvas canvas(16, 16);
    Pass recorded(canvas.setup());
    recorded.draw(mesh, places, Paint{});
    const Pass pass = std::move(recorded);
    run(pass);
    CHECK(canvas.shows_only({}));
    mesh.set_positions({{1, 1, 0.5f}, {4, 1, 0.5f}, {4, 3, 0.5f}, {1, 3, 0.5f}});
    places[0] = make_transform({5, 0, 0});
    run(pass);
    CHECK(canvas.shows_only({6, 1, 3, 2}));
}

}  // namespace tessera::testing
