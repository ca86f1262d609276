#include <tbb/task_arena.h>

#include <tessera/batch/sequence.hpp>
#include <tessera/scene/camera_pose.hpp>

#include "framing/pictures.hpp"
#include "support/random.hpp"

namespace tessera::testing {
namespace {

Camera camera_for(const Scene& scene) { return resolve_camera(scene, scene.width, scene.height); }

glm::dvec3 towards_camera(const Scene& scene) {
    return camera_to_world(camera_for(scene), CameraAxes::opengl)[2];
}

/// Around every vertex of the scene, where the picture runs from -1 to 1.
Bounds projected_bounds(const Scene& scene) {
    const Stage stage(scene);
    const View view = view_of(scene, stage, scene.width, scene.height);
    Bounds seen;
    for (const StagedBatch& batch : stage.batches()) {
        for (const Placement& placement : batch.placements) {
            const glm::mat4 to_clip = view.view_to_clip * view.world_to_view * placement.transform;
            for (const glm::vec3& position : batch.mesh->positions()) {
                const glm::vec4 clip = to_clip * glm::vec4(position, 1);
                seen.add(glm::vec3(clip) / clip.w);
            }
        }
    }
    return seen;
}

MeshData cloud_of(int count, Random& random) {
    MeshData cloud{.topology = Topology::points};
    for (int i = 0; i < count; ++i) cloud.positions.push_back(random.point(-1, 1));
    return cloud;
}

bool is_framed_as(const Scene& scene, const Scene& clean) {
    return glm::distance(world_to_camera(camera_for(scene), CameraAxes::opengl)[3],
                         world_to_camera(camera_for(clean), CameraAxes::opengl)[3]) < 1e-3;
}

TEST_CASE("the subject is centred, and leaves the margin free on the tighter axis") {
    Random random(1);
    for (int trial = 0; trial < 40; ++trial) {
        const auto anywhere = [&] {
            return make_transform(random.point(-3, 3), random.point(0, 360), random.point(0.2f, 2));
        };
        Scene scene =
            small_scene({object_of(make_torus(1, 0.3f, 40), anywhere()), object_of(make_box(), anywhere())});
        scene.objects[1].instances = {{anywhere()}, {anywhere()}};
        scene.width = random.integer(40, 200);
        const float margin = random.real(0, 0.3f);
        scene.camera = {.lens = Perspective{random.real(10, 70)}, .margin = margin};
        if (trial % 4 == 1) scene.camera->lens = Intrinsics{90, 110, 10, 50};
        if (trial % 2 == 0) scene.camera->view = Side(trial / 2 % 6);

        const Bounds seen = projected_bounds(scene);
        CAPTURE(trial);
        CHECK(std::max(seen.size().x, seen.size().y) / 2 == Approx(1 - 2 * margin).margin(1e-3));
        CHECK(glm::length(glm::vec2(seen.center())) < 0.001f);
        CHECK((seen.min.z > 0 && seen.max.z < 1));
    }
}

TEST_CASE("a given target stays in the middle, with all else in view") {
    Scene scene = small_scene({object_of(make_box())});
    scene.camera = {.target = glm::vec3(2, 0, 0)};
    CHECK(camera_for(scene).target == glm::dvec3(2, 0, 0));
    const Bounds seen = projected_bounds(scene);
    CHECK(std::max({-seen.min.x, -seen.min.y, seen.max.x, seen.max.y}) == Approx(0.9).margin(1e-3));
}

TEST_CASE("a post seen from above does not hide its base") {
    Scene scene = small_scene(
        {object_of(make_box({3, 0.2f, 2})), object_of(make_box({0.5f, 4, 0.5f}), make_transform({0, 2, 0}))});
    scene.camera = {.view = Side::top};
    CHECK(pixels_of(scene, 1) > 5 * pixels_of(scene, 2));
    CHECK(projected_bounds(scene).size().y / 2 == Approx(0.9).margin(1e-3));
}

TEST_CASE("the picture is the same at any scale") {
    const auto picture = [](float scale) {
        return render(
            small_scene({object_of(make_torus(1, 0.3f, 16), make_transform({}, {}, glm::vec3(scale)))}));
    };
    CHECK(pixels_apart(picture(GENERATE(1e-9f, 1e-4f, 1e6f, 1e12f)), picture(1)) < 6);
}

TEST_CASE("sides and angles choose the direction, and beat a file's position") {
    Scene scene = small_scene({object_of(make_box())});
    scene.camera = {.position = glm::vec3(1, 2, 3), .target = glm::vec3(9)};
    const auto looks_from = [&](const char* key, const char* value, const glm::dvec3& direction) {
        set_scene_key(scene, key, value);
        return glm::distance(towards_camera(scene), glm::normalize(direction)) < 1e-6;
    };
    CHECK(looks_from("camera.view", "left", {-1, 0, 0}));
    CHECK(looks_from("camera.view", "top", {0, 1, 0}));
    CHECK(camera_for(scene).up == glm::vec3(0, 0, -1));
    CHECK(looks_from("camera.view", "back", {0, 0, -1}));
    CHECK(looks_from("camera.elevation", "45", {0, 1, -1}));
    CHECK(looks_from("camera.azimuth", "90", {1, 1, 0}));
    scene.camera->margin = 0.5f;
    CHECK_THROWS_WITH(render(scene), ContainsSubstring("margin"));
}

TEST_CASE("what cannot be seen is not framed") {
    const Scene clean = small_scene({object_of(make_box())});
    Scene scene = clean;
    const glm::mat4 away = make_transform({0, -500, 0});
    SECTION("faces without area") {
        MeshData box = make_box();
        const auto far = std::uint32_t(box.positions.size());
        box = {.positions = box.positions, .indices = box.indices};
        box.positions.emplace_back(0, -500, 0);
        box.indices.insert(box.indices.end(), {far, far, far, 0, far, far});
        scene.objects = {object_of(box)};
    }
    SECTION("a node scaled to nothing") {
        scene.objects.push_back(object_of(make_box(), make_transform({0, 50, 0}, {}, glm::vec3(0))));
    }
    SECTION("a clear part") {
        scene.objects.push_back(object_of(make_box(), away, {.opacity = 0, .alpha = AlphaMode::blend}));
    }
    SECTION("a stray point") {
        scene.objects.push_back(object_of({.positions = {{0, 0, 0}}, .topology = Topology::points}, away));
    }
    SECTION("a vast floor") {
        scene.objects.push_back(object_of(make_plane(5000, 8), make_transform({0, -1, 0})));
    }
    SECTION("a vast floor in the same mesh") {
        MeshData both{.positions = make_box().positions, .indices = make_box().indices};
        const MeshData floor = make_plane(5000);
        for (const std::uint32_t index : floor.indices)
            both.indices.push_back(index + std::uint32_t(both.positions.size()));
        both.positions.insert(both.positions.end(), floor.positions.begin(), floor.positions.end());
        scene.objects = {object_of(both)};
    }
    SECTION("a shadow card, though a coloured one is") {
        Image image(2, 2);
        const auto card = [&](const Rgba8& color) {
            std::ranges::fill(image.pixels(), color);
            const Material material{.albedo_map = {std::make_shared<Texture>(image.view())},
                                    .alpha = AlphaMode::blend};
            return object_of(make_plane(18), make_transform({0, -1, 0}), material);
        };
        scene.objects.push_back(card({40, 120, 255, 128}));
        CHECK_FALSE(is_framed_as(scene, clean));
        scene.objects.back() = card({0, 0, 0, 128});
    }
    CHECK(is_framed_as(scene, clean));
}

TEST_CASE("far points and faint splats are not framed") {
    Random random(2);
    MeshData cloud = cloud_of(GENERATE(300, 6000), random);
    const Scene clean = small_scene({object_of(cloud)});
    cloud.positions.insert(cloud.positions.end(), {{400, 0, 0}, {0, -60, 700}, {-9, 0, 0}});
    CHECK(is_framed_as(small_scene({object_of(cloud)}), clean));

    cloud.colors.assign(cloud.positions.size(), glm::vec4(1));
    for (int i = 0; i < 2000; ++i) {
        cloud.positions.push_back(random.point(-4, 4));
        cloud.colors.emplace_back(1, 1, 1, 0.05f);
    }
    CHECK(is_framed_as(small_scene({object_of(cloud, glm::dmat4(1), {.alpha = AlphaMode::blend})}), clean));
}

TEST_CASE("a scene in which nothing counts still gets a camera") {
    CHECK_NOTHROW(render(small_scene({})));
    CHECK(pixels_of(small_scene({object_of({.positions = {{3, 4, 5}}, .topology = Topology::points})}), 1) >
          0);
    Scene clear =
        small_scene({object_of(make_box(), glm::dmat4(1), {.opacity = 0, .alpha = AlphaMode::blend})});
    CHECK(is_framed_as(clear, small_scene({object_of(make_box())})));
}

TEST_CASE("the near plane spares a subject on an endless floor") {
    Scene scene =
        small_scene({object_of(make_box()), object_of(make_plane(100), make_transform({0, -1, 0}))});
    scene.camera = {.lens = GENERATE(Lens(Perspective{}), Lens(Orthographic{4}))};
    const std::ptrdiff_t expected = pixels_of(scene, 1);
    scene.objects[1].transform = make_transform({0, -1, 0}, {}, glm::vec3(1e3f));
    CHECK(double(pixels_of(scene, 1)) == Approx(expected).epsilon(0.005));
    // Corners this far away are rounded by a tenth of the box, which so sinks into the floor a little.
    scene.objects[1].transform = make_transform({0, -1, 0}, {}, glm::vec3(1e5f));
    CHECK(double(pixels_of(scene, 1)) == Approx(expected).epsilon(0.1));
}

TEST_CASE("a flat or one-sided model is seen from its face") {
    Random random(3);
    for (int trial = 0; trial < 20; ++trial) {
        const glm::mat4 turn =
            make_transform({}, trial < 4 ? glm::vec3(90 * trial, 0, 0) : random.point(0, 360));
        Scene scene = small_scene({object_of(make_plane(), turn, {.double_sided = false})});
        CHECK(glm::dot(towards_camera(scene), glm::dvec3(turn[1])) > 0.9);
    }
    const MeshData relief = make_surface(8, 8, [](glm::vec2 uv) {
        return SurfacePoint{{-uv.x, -uv.y, glm::dot(uv - 0.5f, uv - 0.5f)}, {0, 0, -1}};
    });
    CHECK(towards_camera(small_scene({object_of(relief)})).z < -0.5);
}

TEST_CASE("a room is seen through its open side") {
    const int open = GENERATE(0, 1, 2, 4, 5);
    const float thickness = GENERATE(0.0f, 0.2f);
    CAPTURE(open, thickness);
    Scene scene = small_scene({object_of(make_sphere(0.6f, 12))});
    const auto add_wall = [&](int side) {
        glm::vec3 size(4), center(0);
        size[side / 2] = thickness;
        center[side / 2] = side % 2 == 0 ? 2 : -2;
        scene.objects.push_back(object_of(make_box(size), make_transform(center)));
    };
    for (int side = 0; side < 6; ++side) {
        if (side != open) add_wall(side);
    }
    Scene alone = small_scene({scene.objects[0]});
    alone.camera = placed_camera(scene, Stage(scene), scene.width, scene.height);
    CHECK(pixels_of(scene, 1) == pixels_of(alone, 1));

    add_wall(open);
    CHECK(glm::distance(towards_camera(scene), towards_camera(small_scene({object_of(make_box())}))) < 1e-6);
}

TEST_CASE("the view of many copies does not depend on the threads") {
    Random random(4);
    Scene scene = small_scene({object_of(make_sphere(1, 6))});
    scene.objects[0].instances.emplace();
    for (int i = 0; i < 12'000; ++i)
        scene.objects[0].instances->push_back({make_transform(random.point(-40, 40), random.point(0, 360))});
    CHECK(tbb::task_arena(1).execute([&] { return camera_for(scene); }) == camera_for(scene));
    CHECK(projected_bounds(scene).size().y / 2 == Approx(0.9).margin(2e-3));
}

TEST_CASE("a turntable fills the picture at its widest, and no more") {
    const Scene scene = small_scene({object_of(make_box({4, 1, 1}), make_transform({7, 3, 0}, {0, 0, 20}))});
    const FrameSetup setup = play({.turntable = 50}, scene);
    Bounds seen;
    for (std::size_t frame = 0; frame < 50; ++frame) {
        Scene posed = scene;
        setup(frame, posed);
        seen.add(projected_bounds(posed));
    }
    CHECK(std::max(seen.size().x, seen.size().y) / 2 == Approx(0.9).margin(0.01));
    CHECK(glm::length(glm::vec2(seen.center())) < 0.015f);
}

TEST_CASE("a bare STL stands on Z, unless anything else is said") {
    test::ScratchFolder folder;
    const auto file = folder.write("part.stl",
                                   "solid a\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\n"
                                   "vertex 0 0 5\nendloop\nendfacet\nendsolid a\n");
    Scene scene = load_scene(file);
    CHECK(camera_for(scene).up == glm::vec3(0, 0, 1));
    CHECK(scene_bounds(scene).max == glm::dvec3(1, 0, 5));
    play({.turntable = 4}, scene)(1, scene);
    CHECK(resolve_up(scene) == UpAxis::z);

    // A camera that was placed at a pole still says so when it is given back.
    for (const Side side : {Side::top, Side::bottom}) {
        scene.camera = {.view = side};
        scene.camera = camera_for(scene);
        CHECK(resolve_up(scene) == UpAxis::z);
        CHECK(camera_to_world(*scene.camera, CameraAxes::opengl)[0].x == Approx(1));
    }

    scene.camera = {.position = glm::vec3(3, 3, 3)};
    CHECK(camera_for(scene).up == glm::vec3(0, 1, 0));
    CHECK(resolve_up(scene) == UpAxis::y);
    CHECK(load_scene(file, {.up = UpAxis::y}).up == UpAxis::y);
    CHECK(parse_scene(R"({"objects": [{"model": "part.stl"}]})", folder.path()).up == UpAxis::y);
}

}  // namespace
}  // namespace tessera::testing
