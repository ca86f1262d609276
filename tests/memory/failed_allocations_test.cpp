// This suite is a program of its own because it replaces operator new.
#include <algorithm>
#include <cstdlib>
#include <new>

#include <tbb/task_arena.h>

#include <tessera/scene/picking.hpp>
#include <tessera/tessera.hpp>

#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

namespace {

// NOLINTNEXTLINE(*-non-const-global-variables): operator new can reach nothing else.
thread_local int allocations_until_failure = 0;

}  // namespace

[[gnu::noinline]] void* operator new(std::size_t size) {
    const bool fails = allocations_until_failure > 0 && --allocations_until_failure == 0;
    void* const memory = fails ? nullptr : std::malloc(std::max<std::size_t>(size, 1));
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}
// The sanitizers bring their own of this form, whose memory could not be given to free.
[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    return std::malloc(std::max<std::size_t>(size, 1));
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }

namespace tessera {
namespace {

/// Runs the call with its first allocation failing, then its second, and so on until it needs no more.
/// Returns what was wrong with the first failure that was not reported as a lack of memory.
template <class Call>
std::string first_misreport(const Call& call) {
    return tbb::task_arena(1).execute([&]() -> std::string {
        for (int failing = 1;; ++failing) {
            allocations_until_failure = failing;
            try {
                call();
            } catch (const std::exception& thrown) {
                const auto* error = dynamic_cast<const Error*>(&thrown);
                allocations_until_failure = 0;
                if (error == nullptr || error->kind() != ErrorKind::memory)
                    return "allocation " + std::to_string(failing) + ": " + thrown.what();
            }
            if (std::exchange(allocations_until_failure, 0) > 0)
                return failing > 1 ? "" : "nothing was allocated";
        }
    });
}

TEST_CASE("a failed allocation anywhere in a public call is an Error of kind memory") {
    test::ScratchFolder folder;
    const auto model = folder.write("model.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    const auto cameras = folder.write("cameras.json", R"({"position": [0, 0, 9]})");
    const auto saved = folder / "saved.json", picture = folder / "picture.png";
    const Scene scene = load_scene(model);
    const Stage stage(scene);
    const Camera camera = resolve_camera(scene, 8, 8);
    const Image image(4, 4);
    const Ray ray = ray_through(view_of(camera, 8, 8), {8, 8}, {4, 4});

    CHECK(first_misreport([&] { return Stage(scene).bounds(); }) == "");
    CHECK(first_misreport([&] { return resolve_camera(scene, stage, 8, 8); }) == "");
    CHECK(first_misreport([&] { return resolve_lights(scene); }) == "");
    CHECK(first_misreport([&] { return count_scene(scene); }) == "");
    CHECK(first_misreport([&] { return id_table(scene); }) == "");
    CHECK(first_misreport([&] { return pose_model(*scene.objects[0].model); }) == "");
    CHECK(first_misreport([&] { return RayPicker(stage).pick(ray); }) == "");
    CHECK(first_misreport([&] { return play({.turntable = 3}, scene); }) == "");
    CHECK(first_misreport([&] { return make_model(Mesh(make_box())); }) == "");
    CHECK(first_misreport([&] { return Renderer(1); }) == "");
    CHECK(first_misreport([&] { return describe_camera(camera, 8, 8); }) == "");
    CHECK(first_misreport([&] { save_png(image, picture); }) == "");
    CHECK(first_misreport([&] { return load_image(picture); }) == "");
    CHECK(first_misreport([&] { return load_model(model); }) == "");
    CHECK(first_misreport([&] { return load_cameras(cameras); }) == "");
    CHECK(first_misreport([&] { save_scene(scene, saved); }) == "");
    CHECK(first_misreport([&] { return load_scene(saved); }) == "");
}

}  // namespace
}  // namespace tessera
