#include <glm/geometric.hpp>

#include <tessera/io/camera_file.hpp>
#include <tessera/scene/camera_pose.hpp>

#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

using namespace tessera;

TEST_CASE("Each pose key means the direction and axes in its name") {
    // One camera at (5, 2, 0) that looks along -X with +Y up, so that its right is -Z.
    test::ScratchFolder folder;
    const std::vector<Camera> cameras = load_cameras(folder.write("cameras.json", R"([
        {"opencv_camera_to_world": [[0, 0, -1, 5], [0, -1, 0, 2], [-1, 0, 0, 0], [0, 0, 0, 1]]},
        {"opencv_world_to_camera": [[0, 0, -1, 0], [0, -1, 0, 2], [-1, 0, 0, 5], [0, 0, 0, 1]]},
        {"opengl_camera_to_world": [[0, 0, 1, 5], [0, 1, 0, 2], [-1, 0, 0, 0], [0, 0, 0, 1]]},
        {"opengl_world_to_camera": [[0, 0, -1, 0], [0, 1, 0, -2], [1, 0, 0, -5], [0, 0, 0, 1]]}])"));
    REQUIRE(cameras.size() == 4);
    for (const Camera& camera : cameras) {
        CHECK(camera.position == glm::dvec3(5, 2, 0));
        CHECK(glm::distance(glm::normalize(*camera.target - *camera.position), glm::dvec3(-1, 0, 0)) < 1e-6f);
        CHECK(camera.up == glm::vec3(0, 1, 0));
        CHECK(glm::distance(world_to_camera(camera, CameraAxes::opencv) * glm::dvec4(1, 3, -2, 1),
                            glm::dvec4(2, -1, 4, 1)) < 1e-6);
    }
}

TEST_CASE("A described camera loads again") {
    const Camera camera{
        glm::vec3(1.1f, 2, 3), glm::vec3(0, 0.3f, 0), {0, 1, 0}, Intrinsics{500, 510, 300.5f, 200}};
    test::ScratchFolder folder;
    CHECK(load_cameras(folder.write("camera.json", describe_camera(camera, 640, 480))) ==
          std::vector{camera});
    CHECK_THROWS_WITH(load_cameras(folder.write("bad.json", R"([{}, {"near": "x"}])")),
                      ContainsSubstring("bad.json: [1].near"));
}

TEST_CASE("A field of view is a pinhole at the centre of the picture") {
    const Intrinsics pinhole = intrinsics_of(Perspective{90}, 640, 480).value();
    CHECK(pinhole.fx == Approx(240));
    CHECK(pinhole.fy == Approx(240));
    CHECK(glm::vec2(pinhole.cx, pinhole.cy) == glm::vec2(319.5f, 239.5f));
    CHECK_FALSE(intrinsics_of(Orthographic{}, 640, 480).has_value());
}
