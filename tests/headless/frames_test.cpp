#include <atomic>
#include <vector>

#include <tbb/task_arena.h>

#include <tessera/batch/sequence.hpp>
#include <tessera/error.hpp>
#include <tessera/geometry/shapes.hpp>
#include <tessera/io/scene_file.hpp>
#include <tessera/render/renderer.hpp>

#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

using namespace tessera;

namespace {

constexpr const char* scene_fixtures = TESSERA_SOURCE_DIR "/tests/scene_files/fixtures/";

Scene plank_scene() {
    return {.objects = {{.model = make_model(Mesh(make_box({6, 1, 0.5f})))}}, .width = 48, .height = 64};
}

std::vector<Image> id_frames(const Scene& scene, const Sequence& sequence) {
    std::vector<Image> frames(sequence.frame_count());
    render_frames(scene, frames.size(), play(sequence, scene),
                  [&](Frame& frame) { frames[frame.index] = std::move(frame[Output::ids]); },
                  {.outputs = {{Output::ids, PixelFormat::r32u}}});
    return frames;
}

bool is_whole_in_view(const Image& ids) {
    bool is_seen = false;
    for (int y = 0; y < ids.height(); ++y) {
        for (int x = 0; x < ids.width(); ++x) {
            if (ids.at<std::uint32_t>(x, y) == 0) continue;
            if (x == 0 || y == 0 || x == ids.width() - 1 || y == ids.height() - 1) return false;
            is_seen = true;
        }
    }
    return is_seen;
}

}  // namespace

TEST_CASE("Frames that run side by side are those that run alone") {
    const Scene scene = plank_scene();
    const FrameSetup setup = play({.turntable = 12}, scene);
    for (const int threads : {1, 2, 7}) {
        std::vector<Image> frames(12);
        tbb::task_arena(threads).execute([&] {
            render_frames(scene, 12, setup,
                          [&](Frame& frame) { frames[frame.index] = frame[Output::color]; });
        });
        for (std::size_t i = 0; i < frames.size(); ++i) {
            Scene posed = scene;
            setup(i, posed);
            REQUIRE(frames[i] == render(posed));
        }
        CHECK(frames[0] != frames[1]);
    }
}

TEST_CASE("A sink's exception stops the frames, and the earliest reaches the caller") {
    std::atomic<int> calls = 0;
    const auto sink = [&](const Frame& frame) {
        ++calls;
        if (frame.index >= 3) throw Error("frame " + std::to_string(frame.index));
    };
    CHECK_THROWS_WITH(render_frames(plank_scene(), 1000, {}, sink, {.frames_at_once = 4}), "frame 3");
    CHECK(calls <= 7);
}

TEST_CASE("A turntable orbits anticlockwise from the given camera") {
    Scene scene = plank_scene();
    scene.camera = {.position = glm::vec3(1, 2, 5), .target = glm::vec3(1, 0, 0)};
    const FrameSetup setup = play({.turntable = 4}, scene);
    const std::vector<glm::dvec3> positions = {{1, 2, 5}, {6, 2, 0}, {1, 2, -5}, {-4, 2, 0}};
    for (std::size_t i = 0; i < 4; ++i) {
        Scene posed = scene;
        setup(i, posed);
        CHECK(posed.camera->position == positions[i]);
    }
}

TEST_CASE("An automatic camera keeps a whole turntable in view") {
    for (const Image& ids : id_frames(plank_scene(), {.turntable = 24})) REQUIRE(is_whole_in_view(ids));
}

TEST_CASE("An automatic camera holds still and keeps a whole animation in view") {
    Scene scene = load_scene(std::string(scene_fixtures) + "flag.gltf");
    scene.width = scene.height = 96;
    for (const Image& ids : id_frames(scene, {.animation = 8})) REQUIRE(is_whole_in_view(ids));

    const FrameSetup setup = play({.animation = 8}, scene);
    Scene first = scene;
    Scene last = scene;
    setup(0, first);
    setup(7, last);
    CHECK(first.camera.value() == last.camera.value());
    CHECK(last.time == 1.75f);
    CHECK_THROWS_WITH(play({.animation = 8}, plank_scene()), ContainsSubstring("no animation"));
}

TEST_CASE("A saved scene renders to the same bytes") {
    const test::ScratchFolder folder;
    for (const char* name : {"version-1.json", "quad.obj", "flag.gltf"}) {
        const Scene scene = load_scene(std::string(scene_fixtures) + name);
        save_scene(scene, folder / "saved.json");
        CHECK(render(load_scene(folder / "saved.json")) == render(scene));
    }
}
