#include <functional>
#include <new>
#include <optional>

#include <tessera/error.hpp>
#include <tessera/geometry/shapes.hpp>
#include <tessera/io/camera_file.hpp>
#include <tessera/io/image_file.hpp>
#include <tessera/io/model_file.hpp>
#include <tessera/io/scene_file.hpp>
#include <tessera/render/renderer.hpp>

#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

using namespace tessera;

namespace {

template <class Call>
std::optional<ErrorKind> kind_thrown_by(const Call& call) {
    try {
        call();
    } catch (const Error& error) {
        return error.kind();
    }
    return std::nullopt;
}

constexpr const char* one_triangle_obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

}  // namespace

TEST_CASE("a missing or damaged input is a bad file, also when a scene file names it") {
    test::ScratchFolder folder;
    folder.write("damaged.obj", "v 0 0 0\nf 1 2 3\n");
    folder.write("damaged.png", "not a picture");
    folder.write("uses_damaged.json", R"({"objects": [{"model": "damaged.obj"}]})");
    folder.write("unknown_key.json", R"({"objects": [], "colour": 1})");
    for (const char* name : {"missing.obj", "damaged.obj", "uses_damaged.json", "unknown_key.json"}) {
        CAPTURE(name);
        CHECK(kind_thrown_by([&] { return load_scene(folder / name); }) == ErrorKind::bad_file);
    }
    CHECK(kind_thrown_by([&] { return load_image(folder / "damaged.png"); }) == ErrorKind::bad_file);
    CHECK(kind_thrown_by([&] { return load_cameras(folder / "damaged.obj"); }) == ErrorKind::bad_file);

    const auto warns = folder.write("warns.obj", std::string("mtllib missing.mtl\n") + one_triangle_obj);
    CHECK(kind_thrown_by([&] { return load_model(warns, {.strict = true}); }) == ErrorKind::bad_file);
}

TEST_CASE("input past a limit keeps that kind through the files that name it") {
    test::ScratchFolder folder;
    folder.write("huge.ply", "ply\nformat ascii 1.0\nelement vertex 99999999999\nend_header\n");
    folder.write("scene.json", R"({"objects": [{"model": "huge.ply"}]})");
    CHECK(kind_thrown_by([&] { return load_model(folder / "huge.ply"); }) == ErrorKind::limit);
    CHECK(kind_thrown_by([&] { return load_scene(folder / "scene.json"); }) == ErrorKind::limit);
    CHECK(kind_thrown_by([] { return Image(max_image_size + 1, 1); }) == ErrorKind::limit);
}

TEST_CASE("an allocation that fails in a frame is a lack of memory") {
    Scene scene{.width = 8, .height = 8};
    scene.post_processes.emplace_back([](auto&...) { throw std::bad_alloc(); });
    CHECK(kind_thrown_by([&] { return render(scene); }) == ErrorKind::memory);
}

TEST_CASE("a file that cannot be written is an output error") {
    test::ScratchFolder folder;
    const auto below_a_file = folder.write("file", "") / "out";
    CHECK(kind_thrown_by([&] { save_png(Image(1, 1), below_a_file); }) == ErrorKind::output);
    CHECK(kind_thrown_by([&] { save_scene({}, below_a_file); }) == ErrorKind::output);
}

TEST_CASE("a value from the caller that is not valid is misuse") {
    Scene scene{.objects = {{.model = make_model(Mesh(make_box({1, 1, 1})))}}, .width = 8, .height = 8};
    CHECK(kind_thrown_by([&] { set_scene_key(scene, "samples", "many"); }) == ErrorKind::misuse);
    scene.samples = 3;
    CHECK(kind_thrown_by([&] { return render(scene); }) == ErrorKind::misuse);
    CHECK(kind_thrown_by([] { return Renderer(-1); }) == ErrorKind::misuse);
}
