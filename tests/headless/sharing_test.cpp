// What scenes and views share, and that sharing it changes no picture.
#include <algorithm>
#include <atomic>
#include <string>
#include <vector>

#include <tbb/parallel_for.h>

#include <tessera/batch/views.hpp>
#include <tessera/error.hpp>
#include <tessera/geometry/shapes.hpp>
#include <tessera/geometry/transform.hpp>
#include <tessera/io/asset_cache.hpp>
#include <tessera/io/image_file.hpp>
#include <tessera/io/scene_file.hpp>
#include <tessera/render/renderer.hpp>

#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

using namespace tessera;

namespace {

constexpr const char* warning_obj = "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

std::string scene_of(const std::string& model) { return R"({"objects": [{"model": ")" + model + R"("}]})"; }

}  // namespace

TEST_CASE("scene files share models, textures and environments through a cache") {
    test::ScratchFolder folder;
    folder.write("m.obj", warning_obj);
    save_png(Image(8, 4), folder / "sky.png");
    const char* text = R"({"environment": "../sky.png",
                           "objects": [{"model": "../m.obj", "material": {"albedo_map": "../sky.png"}}]})";
    constexpr std::size_t count = 8;
    for (std::size_t i = 0; i < count; ++i) folder.write(std::to_string(i) + "/scene.json", text);

    AssetCache cache;
    std::atomic<std::size_t> warnings = 0;
    std::atomic<std::size_t> files = 0;
    const LoadOptions options{.on_warning = [&](const auto&) { ++warnings; },
                              .on_file = [&](const auto&) { ++files; },
                              .cache = &cache};
    std::vector<Scene> scenes(count);
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
        scenes[i] = load_scene(folder / std::to_string(i) / "scene.json", options);
    });

    const auto albedo_of = [](const Scene& scene) {
        return scene.objects[0].material.find(&Material::albedo_map)->texture;
    };
    for (const Scene& scene : scenes) {
        CHECK(scene.objects[0].model == scenes[0].objects[0].model);
        CHECK(scene.environment.value().map == scenes[0].environment.value().map);
        CHECK(albedo_of(scene) == albedo_of(scenes[0]));
    }
    CHECK(warnings == count);
    CHECK(files == 3 * count);
    CHECK_THROWS_AS(load_scene(folder / "0/scene.json", {.strict = true, .cache = &cache}), Error);
}

TEST_CASE("a cache drops what is over its budget or has changed, but not what the next scene names") {
    test::ScratchFolder folder;
    folder.write("a.obj", warning_obj);
    folder.write("b.obj", warning_obj);
    const auto load = [&](const char* name, AssetCache& cache) {
        return parse_scene(scene_of(name), folder.path(), {.cache = &cache}).objects[0].model;
    };
    for (const std::size_t budget : {std::size_t{0}, AssetCache::default_budget}) {
        AssetCache cache(budget);
        const auto first = load("a.obj", cache);
        CHECK(load("a.obj", cache) == first);
        CHECK(load("b.obj", cache) != first);
        CHECK((load("a.obj", cache) == first) == (budget > 0));
    }

    AssetCache cache;
    CHECK_THROWS_AS(load("late.obj", cache), Error);
    folder.write("late.obj", warning_obj);
    CHECK(load("late.obj", cache)->parts[0].mesh.primitive_count() == 1);
    folder.write("late.obj", std::string(warning_obj) + "v 0 0 1\nf 1 2 4\n");
    CHECK(load("late.obj", cache)->parts[0].mesh.primitive_count() == 2);
}

TEST_CASE("each of many views is the picture that a renderer gives alone") {
    const Scene scene{.objects = {{.model = make_model(Mesh(make_box({2, 1, 0.5f})))},
                                  {.model = make_model(Mesh(make_plane(3)))}},
                      .lights = {{{.direction = {-1, -2, -1}, .shadow = {{.size = 64}}}}},
                      .width = 20,
                      .height = 12};
    std::vector<Camera> cameras(11);
    for (int i = 0; i < 11; ++i) cameras[i] = {.position = glm::vec3(i - 5, 2, 4), .target = glm::vec3(0)};
    const FrameSetup turn = [](std::size_t pose, Scene& posed) {
        posed.objects[0].transform *=
            glm::dmat4(make_transform(glm::vec3(0), glm::vec3(0, 20 + 20 * pose, 0)));
    };
    const std::size_t pixels = std::size_t(scene.width) * scene.height;
    RendererPool pool;
    Renderer alone;
    for (const std::size_t poses : {1, 3}) {
        std::vector<Rgba8> color(poses * cameras.size() * pixels);
        std::vector<float> depth(color.size());
        render_views(scene, {cameras, poses, turn}, {.color = color, .depth = depth}, &pool);
        for (std::size_t view = 0; view < poses * cameras.size(); ++view) {
            Scene posed = scene;
            turn(view / cameras.size(), posed);
            posed.camera = cameras[view % cameras.size()];
            Image picture(scene.width, scene.height);
            Image distances(scene.width, scene.height, PixelFormat::r32f);
            alone.render(posed, {.color = picture.view(), .depth = distances.view()});
            CHECK(std::ranges::equal(picture.pixels(), std::span(color).subspan(view * pixels, pixels)));
            CHECK(std::ranges::equal(distances.pixels<float>(),
                                     std::span(depth).subspan(view * pixels, pixels)));
        }
        CHECK_THROWS_AS(render_views(scene, {cameras, poses + 1}, {.color = color}), Error);
    }
}
