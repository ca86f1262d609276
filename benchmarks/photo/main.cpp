// tessera-photo-bench: what a photo costs in fast frames of the same scene, and how that grows with pixels
// and with triangles. It fails past 200 frames, or if either grows faster than linearly.
#include <array>
#include <cstdio>
#include <string>

#include <tessera/io/scene_file.hpp>
#include <tessera/shaders/models/pbr.hpp>

#include "bench/props.hpp"
#include "bench/workload.hpp"
#include "common/program.hpp"

namespace tessera::bench {
namespace {

constexpr double most_fast_frames = 200;

/// Metal, varnished paint and a matte box under the automatic camera and lights, on the ground.
Scene product_shot(int segments, glm::ivec2 size) {
    Scene scene{.width = size.x, .height = size.y, .ground = Ground{}};
    const Material gold{.model = Shading::pbr, .albedo = {1, 0.77f, 0.34f}, .metallic = 1, .roughness = 0.3f};
    const Material paint{.model = Pbr{.clearcoat = 1}, .albedo = {0.6f, 0.05f, 0.03f}};
    scene.objects = {
        props::solid(make_torus(1, 0.35f, segments), gold, make_transform({0, 0.35f, 0})),
        props::solid(make_sphere(0.8f, segments), paint, make_transform({0, 0.9f, 0})),
        props::solid(make_box(glm::vec3(1)), {.model = Shading::pbr}, make_transform({2.1f, 0.5f, 0}))};
    return scene;
}

/// Prints a row, and returns the photo's milliseconds. `is_cheap` becomes false if it costs too many frames.
double time_photo(const std::string& name, Scene scene, bool& is_cheap) {
    Image image(scene.width, scene.height);
    Renderer renderer;
    const std::array<std::function<void()>, 1> draw{[&] { renderer.render(scene, {.color = image.view()}); }};
    scene.quality = Quality::fast;
    draw[0]();
    const double fast = time_in_turns(draw, 15)[0];
    scene.quality = Quality::photo;
    const double photo = time_in_turns(draw, 1)[0];
    std::printf("%-28s %9.2f %10.0f %12.0f\n", name.c_str(), fast, photo, photo / fast);
    is_cheap = is_cheap && photo <= most_fast_frames * fast;
    return photo;
}

}  // namespace
}  // namespace tessera::bench

int main(int argc, char** argv) {
    using namespace tessera;
    using namespace tessera::bench;
    return app::run_program([&] {
        bool is_cheap = true;
        std::printf("%-28s %9s %10s %12s\n", "scene", "fast, ms", "photo, ms", "fast frames");
        for (const std::filesystem::path file : std::span(argv + 1, argv + argc))
            time_photo(file.stem(), load_scene(file), is_cheap);
        if (argc > 1) return is_cheap ? 0 : 1;

        Scene bare = product_shot(128, {1280, 720});
        bare.ground.reset();
        time_photo("without a ground", bare, is_cheap);
        const double usual = time_photo("33,000 triangles, 720p", product_shot(128, {1280, 720}), is_cheap);
        const double pixels =
            time_photo("4 times the pixels", product_shot(128, {2560, 1440}), is_cheap) / usual;
        const double triangles =
            time_photo("64 times the triangles", product_shot(1024, {1280, 720}), is_cheap) / usual;
        std::printf("the pixels take %.2f times as long, and the triangles %.2f times\n", pixels, triangles);
        // A tenth is allowed for the timing's own noise.
        return is_cheap && pixels <= 4.4 && triangles <= 64 ? 0 : 1;
    });
}
