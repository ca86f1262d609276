// tessera-batch-bench: what many views cost, what depth and ids add, and what many scene files of one model
// cost.
#include <array>
#include <cstdio>
#include <string>

#include <tessera/batch/batch.hpp>
#include <tessera/batch/views.hpp>
#include <tessera/error.hpp>
#include <tessera/io/scene_file.hpp>
#include <tessera/render/renderer.hpp>
#include <tessera/scene/framing.hpp>

#include "bench/workload.hpp"
#include "common/program.hpp"
#include "robot.hpp"

namespace tessera::bench {
namespace {

void time_robot() {
    constexpr std::size_t poses = 64;
    const Scene robot = make_robot();
    const std::vector<Camera> cameras = robot_cameras();
    const std::size_t views = poses * cameras.size();
    const std::size_t pixels = views * robot.width * robot.height;
    std::vector<Rgba8> color(pixels);
    std::vector<float> depth(pixels);
    std::vector<std::uint32_t> ids(pixels);

    RendererPool pool;
    const std::array<std::function<void()>, 1> job{[&] {
        render_views(robot, {cameras, poses, pose_robot}, {.color = color, .depth = depth, .ids = ids},
                     &pool);
    }};
    job[0]();
    const double ms = time_in_turns(job, 9)[0];
    std::printf("robot: %.0f views a second, with colour, depth and ids\n", 1000 * double(views) / ms);
}

/// Returns whether depth and ids add at most a fifth to the colour's time, at the scene's size and one
/// sample.
bool time_data(const std::filesystem::path& file) {
    Scene scene = load_scene(file);
    scene.samples = 1;
    Image color(scene.width, scene.height);
    Image depth(scene.width, scene.height, PixelFormat::r32f);
    Image ids(scene.width, scene.height, PixelFormat::r32u);
    Renderer renderer;
    const std::array<std::function<void()>, 3> jobs{
        [&] { renderer.render(scene, {.color = color.view()}); },
        [&] { renderer.render(scene, {.color = color.view(), .depth = depth.view(), .ids = ids.view()}); },
        [&] { renderer.render(scene, {.depth = depth.view()}); }};
    for (const auto& job : jobs) job();
    const std::vector<double> ms = time_in_turns(jobs, 15);
    std::printf("colour: %.2f ms; with depth and ids: %.2f ms, ratio %.2f; depth alone: %.2f ms\n", ms[0],
                ms[1], ms[1] / ms[0], ms[2]);
    return ms[1] <= 1.2 * ms[0];
}

/// Returns whether the scene files cost under twice as much as the cameras.
bool time_scene_files(const std::filesystem::path& model, const std::filesystem::path& folder) {
    constexpr std::size_t count = 60;
    Scene scene = load_scene(model);
    scene.width = scene.height = 256;
    const FrameSetup orbit = play({.turntable = count}, scene);

    Batch as_files{.images = {{Output::color, folder / "files/{name}.png"}}};
    Batch as_cameras{.inputs = {folder / "0.json"},
                     .images = {{Output::color, folder / "cameras/{frame}.png"}}};
    for (std::size_t index = 0; index < count; ++index) {
        orbit(index, scene);
        as_cameras.sequence.cameras.push_back(scene.camera.value());
        save_scene(scene, as_files.inputs.emplace_back(folder / (std::to_string(index) + ".json")));
    }
    const auto run = [](const Batch& batch) {
        const BatchResult result = run_batch(batch);
        if (!result.errors.empty()) throw Error(result.errors[0]);
    };
    const std::array<std::function<void()>, 2> jobs{[&] { run(as_files); }, [&] { run(as_cameras); }};
    for (const auto& job : jobs) job();
    const std::vector<double> ms = time_in_turns(jobs, 3);
    std::printf("%zu scene files: %.0f ms; as many cameras: %.0f ms; ratio %.2f\n", count, ms[0], ms[1],
                ms[0] / ms[1]);
    return ms[0] < 2 * ms[1];
}

}  // namespace
}  // namespace tessera::bench

int main(int argc, char** argv) {
    using namespace tessera;
    return app::run_program([&] {
        if (argc == 3) return bench::time_scene_files(argv[1], argv[2]) ? 0 : 1;
        if (argc == 2) return bench::time_data(argv[1]) ? 0 : 1;
        if (argc != 1) throw Error("usage: tessera-batch-bench [SCENE | MODEL FOLDER]");
        bench::time_robot();
        return 0;
    });
}
