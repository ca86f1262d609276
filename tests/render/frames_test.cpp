// Objects, instances, cameras, and renderers that are reused or run side by side.
#include <thread>

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

#include <tessera/scene/framing.hpp>

#include "render/floor_scene.hpp"

namespace tessera::testing {
namespace {

/// Instances, glass, a cut-out, and two kinds of shadow.
Scene busy_scene() {
    Random random(2);
    Material glass;
    glass.alpha = AlphaMode::blend;
    glass.opacity = 0.5f;
    Material fence;
    fence.alpha = AlphaMode::mask;
    fence.albedo_map = map_of({glm::vec4(1), glm::vec4(0), {0, 1, 0, 1}});

    Scene scene;
    scene.objects = {object_of(make_plane(6)), object_of(make_torus(0.4f, 0.15f, 16)),
                     object_of(make_sphere(1, 16), glass),
                     object_of(make_box(), fence, make_transform({2, 1, -1}))};
    std::vector<ObjectInstance>& rings = scene.objects[1].instances.emplace(12);
    for (ObjectInstance& ring : rings) {
        ring.transform = make_transform(random.point(-2, 2), {30, 0, 0});
        ring.material.set(&Material::albedo, random.point(0, 1));
    }
    scene.lights = {{.intensity = 0.6f, .direction = {1, -2, -1}, .shadow = ShadowSettings{200}},
                    {.type = LightType::spot,
                     .position = {0, 5, 0},
                     .cone = CutoffCone{20, 35},
                     .shadow = ShadowSettings{128}}};
    scene.width = 150;
    scene.height = 100;
    return scene;
}

/// The box around the pixels that are not clear.
Bounds drawn_pixels(const Image& image) {
    Bounds drawn;
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            if (image.at(x, y).a > 0) drawn.add(glm::vec3(x, y, 0));
        }
    }
    return drawn;
}

}  // namespace

TEST_CASE("an instance's transform and material apply after its object's") {
    Scene scene = floor_scene({}, {}, make_plane(1));
    scene.shading = Shading::unlit;
    Object& object = scene.objects[0];
    object.transform = make_transform({}, {}, {1, 1, 4});
    object.material.set(&Material::albedo, {0, 0.5f, 0});
    std::vector<ObjectInstance>& strips = object.instances.emplace(4);
    for (int i = 0; i < 4; ++i)
        strips[i].transform = make_transform({float(i) - 1.5f, 0, 0}) * make_transform({}, {0, 180 * i, 0});
    strips[1].material.set(&Material::albedo, {0.7f, 0, 0.2f});
    strips[2].visible = false;
    strips[3].material.set(&Material::model, Shading::normals);
    const std::array<glm::dvec3, 4> colors = {{{0, 0.5, 0}, {0.7, 0, 0.2}, scene.background, {0.5, 1, 0.5}}};
    CHECK(levels_off(scene, [&](glm::dvec3 p) { return colors[int(p.x + 2)]; }) < 1);
}

TEST_CASE("a reused renderer shows each change, with the bytes of a fresh one") {
    const std::vector<std::function<void(Scene&)>> changes = {
        [](Scene& s) {
            s.objects[2].transform = make_transform({-1, 1, 0});
        },
        [](Scene& s) { s.objects[1].instances->resize(5); },
        [](Scene& s) { s.objects[3].visible = false; },
        [](Scene& s) {
            s.objects[0].material.set(&Material::albedo, {0, 0, 1});
        },
        [](Scene& s) { s.objects[2].model = make_model(Mesh(make_box())); },
        [](Scene& s) {
            s.camera = Camera{glm::vec3(1, 2, 2), glm::vec3(1, 0, 1)};
        },
        [](Scene& s) {
            s.lights->front().direction = {-1, -1, 0};
        },
        [](Scene& s) { s.camera.reset(); },
        [](Scene& s) {
            s.lights->front().shadow = ShadowSettings{64, 5};
        },
        [](Scene& s) { s.lights->erase(s.lights->begin()); },
        [](Scene& s) { s.samples = 8; },
        [](Scene& s) { s.width = 31; },
        [](Scene& s) { s.shading = Shading::pbr; },
        [](Scene& s) { s.lights.reset(); },
        [](Scene& s) { s.objects.clear(); },
    };
    Scene scene = busy_scene();
    Renderer reused;
    Image before = reused.render(scene);
    for (std::size_t i = 0; i < changes.size(); ++i) {
        changes[i](scene);
        const Image after = reused.render(scene);
        CAPTURE(i);
        CHECK(after != before);
        CHECK(after == render(scene));
        before = after;
    }
}

TEST_CASE("recentred survey tiles stand where their files say") {
    Scene scene;
    for (const double east : {500'000.0, 500'010.0}) {
        const auto tile = make_model(Mesh(make_plane(10)));
        tile->origin = {east, 80, -4'000'000};
        scene.objects.push_back({.model = tile});
    }
    CHECK(scene_bounds(scene) == WorldBounds{{499'995, 80, -4'000'005}, {500'015, 80, -3'999'995}});
}

TEST_CASE("a model changed in place is drawn as it now is") {
    const std::shared_ptr<Model> model = make_model(Mesh(make_plane(1)));
    Scene scene = floor_scene({}, {Light{}});
    scene.objects[0].model = model;
    Renderer renderer;
    const Image before = renderer.render(scene);
    model->parts[0].mesh.set_positions(make_plane(4).positions);
    model->materials[0].albedo = {0, 1, 0};
    const Image after = renderer.render(scene);
    CHECK(before.at(0, 0) != before.at(32, 32));
    CHECK(std::ranges::count(after.pixels(), Rgba8(0, 255, 0, 255)) == floor_pixels * floor_pixels);
}

TEST_CASE("renderers on any number of threads, side by side or in a host's arena, agree") {
    const Scene scene = busy_scene();
    const Image expected = Renderer(1).render(scene);
    std::vector<Image> images(12);
    {
        std::vector<std::jthread> threads;
        for (const int count : {0, 1, 2, 7})
            threads.emplace_back(
                [&, count, slot = threads.size()] { images[slot] = Renderer(count).render(scene); });
    }
    tbb::task_arena(3).execute([&] { tbb::parallel_for(4, 12, [&](int i) { images[i] = render(scene); }); });
    CHECK(std::ranges::count(images, expected) == 12);
}

TEST_CASE("a frame can go into part of the caller's memory") {
    const Scene scene = busy_scene();
    const Image expected = render(scene);
    Image poster(200, 110);
    Renderer().render(scene, {{&poster.at(7, 3), 150, 100, PixelFormat::srgb8, std::ptrdiff_t{200} * 4}});
    Image pasted(200, 110);
    for (int y = 0; y < 100; ++y) std::copy_n(&expected.at(0, y), 150, &pasted.at(7, 3 + y));
    CHECK(poster == pasted);
}

TEST_CASE("the automatic camera and lights show all of a model, large and lit, whatever its size and shape") {
    for (const float scale : {1e-6f, 1.0f, 1e6f}) {
        for (const glm::vec3 shape : {glm::vec3(1), glm::vec3(9, 1, 1), glm::vec3(1, 9, 1)}) {
            for (const glm::ivec2 size : {glm::ivec2(120, 60), glm::ivec2(50, 100)}) {
                Scene scene;
                scene.objects = {
                    object_of(make_box(shape * scale), {}, make_transform(glm::vec3(40, 0, -70) * scale))};
                scene.background = glm::vec4(0);
                scene.width = size.x;
                scene.height = size.y;
                const Image image = render(scene);
                const Bounds drawn = drawn_pixels(image);
                CAPTURE(scale, shape.x, shape.y, size.x);
                CHECK(Bounds{{1, 1, 0}, {size - 2, 0}}.contains(drawn));
                CHECK(std::max(drawn.size().x / float(size.x), drawn.size().y / float(size.y)) > 0.7f);
                CHECK(image.at(size.x / 2, size.y / 2).g > 100);
            }
        }
    }
}

TEST_CASE("intrinsics put a point on the pixel that OpenCV's formula gives") {
    Scene scene = floor_scene({}, {}, make_plane(0.03f));
    scene.objects[0].transform = make_transform({0.5f, 0, -0.25f});
    scene.camera->lens = Intrinsics{40, 48, 20, 35};
    scene.background = glm::vec4(0);
    CHECK(drawn_pixels(render(scene)) == Bounds{{30, 29, 0}, {30, 29, 0}});
}

TEST_CASE("a stage of many objects keeps their order, drops empty meshes, and sets the floor apart") {
    Scene scene;
    for (int i = 0; i < 3000; ++i) {
        const MeshData shape = i == 2000     ? make_plane(9000)
                               : i % 10 == 0 ? MeshData{}
                               : i == 5      ? make_plane(4)
                                             : make_box(glm::vec3(1));
        scene.objects.push_back({.model = make_model(Mesh(shape)), .transform = make_transform({i, 0, 0})});
        if (i % 3 == 0) scene.objects.back().material.set(&Material::shininess, float(i));
    }
    const Stage stage(scene);
    REQUIRE(stage.batches().size() == 2701);
    const auto object_of = [](const StagedBatch& batch) { return batch.placements[0].object; };
    CHECK(std::ranges::is_sorted(stage.batches(), {}, object_of));
    CHECK(std::ranges::all_of(stage.batches(), [&](const StagedBatch& batch) {
        return batch.material->shininess == float(object_of(batch) % 3 == 0 ? object_of(batch) : 32);
    }));
    CHECK(stage.bounds() == Bounds{{-2500, -0.5f, -4500}, {6500, 0.5f, 4500}});
    CHECK(stage.bounds_without_floor() == Bounds{{0.5f, -0.5f, -2}, {2999.5f, 0.5f, 2}});
}

TEST_CASE("a frame is drawn whole inside a task group that has been cancelled") {
    Image image;
    tbb::task_group group;
    group.run_and_wait([&] {
        group.cancel();
        image = render(busy_scene());
    });
    CHECK(image == render(busy_scene()));
}

TEST_CASE("a scene that is not valid is refused by name, and the renderer carries on") {
    const Scene good = busy_scene();
    Renderer renderer;
    const auto refuses = [&](const std::function<void(Scene&)>& spoil, const char* cause) {
        Scene scene = good;
        spoil(scene);
        CHECK_THROWS_WITH(renderer.render(scene), ContainsSubstring(cause));
    };
    refuses([](Scene& s) { s.width = 0; }, "16384");
    refuses([](Scene& s) { s.samples = 3; }, "sample count");
    refuses([](Scene& s) { s.objects[0].model = nullptr; }, "model");
    CHECK(renderer.stage().batches().empty());
    refuses([](Scene& s) { s.camera = Camera{glm::vec3(1), glm::vec3(1)}; }, "position and target");
    refuses([](Scene& s) { s.camera = Camera{.lens = Perspective{180}}; }, "fov_y");
    refuses([](Scene& s) { s.camera = Camera{.near = 2, .far = 1}; }, "far");
    refuses([](Scene& s) { s.lights->front().direction = glm::vec3(0); }, "direction");
    refuses([](Scene& s) { s.lights->front().shadow->pcf = 10; }, "pcf");
    refuses([](Scene& s) { s.lights->front().shadow->size = 0; }, "shadow");
    CHECK_THROWS_AS(renderer.render(good, {}), Error);
    CHECK(renderer.render(good) == render(good));
}

}  // namespace tessera::testing
