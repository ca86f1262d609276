#include <tessera/batch/sequence.hpp>
#include <tessera/io/camera_file.hpp>
#include <tessera/scene/camera_pose.hpp>

#include "framing/pictures.hpp"

namespace tessera::testing {
namespace {

/// A triangle, and a camera with this lens.
Scene scene_with_camera(const std::string& lens) {
    test::ScratchFolder folder;
    Scene scene = load_scene(folder.write("model.gltf", triangle_gltf(R"("cameras": [{)" + lens + R"(}],
        "nodes": [{"mesh": 0}, {"camera": 0, "translation": [0, 0, 5]}])")));
    scene.model_camera = true;
    return scene;
}

TEST_CASE("a model's camera is never cropped") {
    const Scene parallel = scene_with_camera(
        R"("type": "orthographic", "orthographic": {"xmag": 3, "ymag": 1, "znear": 0.1, "zfar": 9})");
    CHECK(resolve_camera(parallel, 100, 100).lens == Lens(Orthographic{6}));
    CHECK(resolve_camera(parallel, 400, 100).lens == Lens(Orthographic{2}));

    const Scene wide = scene_with_camera(
        R"("type": "perspective", "perspective": {"yfov": 0.5, "aspectRatio": 2, "znear": 0.1})");
    CHECK(intrinsics_of(resolve_camera(wide, 200, 300).lens, 200, 300)->fx == Approx(50 / std::tan(0.25)));
}

TEST_CASE("a model's camera keeps whatever a setting does not change") {
    Scene scene = scene_with_camera(R"("type": "perspective", "perspective": {"yfov": 0.25, "znear": 0.5})");
    Camera expected = resolve_camera(scene, 64, 64);
    set_scene_key(scene, "camera.far", "50");
    expected.far = 50;
    CHECK(resolve_camera(scene, 64, 64) == expected);
    set_scene_key(scene, "camera.fov_y", "40");
    CHECK(resolve_camera(scene, 64, 64).lens == Lens(Perspective{40}));
}

TEST_CASE("a camera file may give sizes, and a pose as three rows") {
    test::ScratchFolder folder;
    Sequence sequence;
    const CameraList list = load_camera_list(folder.write("cameras.json", R"([
        {"size": [30, 20], "camera": {"opengl_camera_to_world": [[1, 0, 0, 1], [0, 1, 0, 2], [0, 0, 1, 3]]}},
        {"position": [0, 0, 9]}])"));
    sequence.cameras = list.cameras;
    sequence.sizes = list.sizes;
    CHECK(sequence.cameras[0].position == glm::dvec3(1, 2, 3));
    const Scene scene = small_scene({object_of(make_box())});
    for (const std::size_t frame : {0, 1}) {
        Scene posed = scene;
        play(sequence, scene)(frame, posed);
        CHECK(posed.width == (frame == 0 ? 30 : scene.width));
    }
}

TEST_CASE("automatic lights stand still across a set of cameras") {
    const Scene scene = small_scene({object_of(make_box())});
    Sequence sequence;
    for (const float x : {-4.0f, 0.0f, 3.0f})
        sequence.cameras.push_back({glm::vec3(x, 2, 5), glm::vec3(0, 0, 1)});
    std::vector<Rgba8> colors;
    for (std::size_t frame = 0; frame < 3; ++frame) {
        Scene posed = scene;
        play(sequence, scene)(frame, posed);
        colors.push_back(render(posed).at(48, 32));
    }
    CHECK(std::ranges::count(colors, colors[0]) == 3);
}

}  // namespace
}  // namespace tessera::testing
