#include <cmath>
#include <random>

#include <tessera/error.hpp>
#include <tessera/scene/camera_controller.hpp>
#include <tessera/scene/framing.hpp>

#include "support/catch.hpp"

using namespace tessera;

namespace {

CameraController controller_at(float scale, bool orthographic = false) {
    CameraController controller({glm::vec3(3, 2, 5) * scale, glm::vec3(0)},
                                {glm::vec3(-scale), glm::vec3(scale)}, 100);
    if (orthographic) controller.set_orthographic(true);
    return controller;
}

/// From -1 to 1 across a picture twice as wide as high, y up.
glm::vec2 on_screen(const CameraController& controller, const glm::vec3& point) {
    Scene scene;
    scene.camera = controller.camera();
    const View view = view_of(resolve_camera(scene, 200, 100), 200, 100);
    const glm::vec4 clip = view.view_to_clip * view.world_to_view * glm::vec4(point, 1);
    return glm::vec2(clip) / clip.w;
}

template <class Vector>
bool close_to(const Vector& a, const Vector& b, float scale = 1) {
    return glm::distance(a, b) < 1e-3f * scale;
}

}  // namespace

TEST_CASE("Camera moves do the same to the picture at every scale") {
    const float scale = GENERATE(1e-4f, 1.0f, 1e5f);
    const bool orthographic = GENERATE(false, true);
    CameraController controller = controller_at(scale, orthographic);
    const glm::vec3 point = glm::vec3(0.5f, -0.3f, 0.8f) * scale;

    SECTION("A pan carries the target with the pointer") {
        controller.pan({0.5f, 0.25f});
        CHECK(close_to(on_screen(controller, glm::vec3(0)), {0.5f, -0.5f}));
    }
    SECTION("A zoom holds its point still, and magnifies what lies beside it") {
        controller.view_from(Side::front);
        const glm::vec3 beside = point + glm::vec3(0.1f * scale, 0, 0);
        const glm::vec2 before = on_screen(controller, point), gap = on_screen(controller, beside) - before;
        controller.zoom(0.5f, point);
        CHECK(close_to(on_screen(controller, point), before));
        CHECK(close_to(on_screen(controller, beside), before + 2.0f * gap));
    }
    SECTION("A new centre stays in the middle of an orbit") {
        controller.center_on(point);
        controller.orbit({70, -30});
        CHECK(close_to(on_screen(controller, point), {0, 0}));
    }
    SECTION("Framing fills the picture with the box") {
        const Bounds box{point, point + glm::vec3(3, 1, 2) * scale};
        controller.frame(box, 2);
        glm::vec2 reach(0);
        for (int i = 0; i < 8; ++i) reach = glm::max(reach, glm::abs(on_screen(controller, box.corner(i))));
        CHECK(std::max(reach.x, reach.y) < 1);
        CHECK(std::max(reach.x, reach.y) > 0.9f);
    }
    SECTION("A change of lens keeps the size of things at the target") {
        controller.view_from(Side::front);
        const glm::vec2 before = on_screen(controller, {scale, scale, 0});
        controller.set_orthographic(!orthographic);
        CHECK(close_to(on_screen(controller, {scale, scale, 0}), before));
    }
    SECTION("Five seconds of walking cross the scene") {
        controller.view_from(Side::right);
        controller.walk({0, 0, 1}, 5);
        CHECK(close_to(*controller.camera().target, {-std::sqrt(12.0f) * scale, 0, 0}, scale));
    }
}

TEST_CASE("An orbit keeps its distance and stops at the poles") {
    CameraController controller = controller_at(1);
    controller.orbit({90, 0});
    CHECK(close_to(*controller.camera().position, {-5, 2, 3}));
    controller.orbit({0, 500});
    CHECK(close_to(*controller.camera().position, {0, std::sqrt(38.0f), 0}));
}

TEST_CASE("Looking around leaves the eye where it is") {
    CameraController controller = controller_at(1);
    controller.look({10, 5});
    CHECK(close_to(*controller.camera().position, {3, 2, 5}));
    CHECK(on_screen(controller, glm::vec3(0)).x < 0);
    CHECK(on_screen(controller, glm::vec3(0)).y > 0);
}

TEST_CASE("A saved view from above comes back on the same turntable") {
    CameraController controller = controller_at(1);
    controller.view_from(Side::top);
    CHECK(on_screen(controller, {1, 0, -1}).x > 0);
    CHECK(on_screen(controller, {1, 0, -1}).y > 0);
    CameraController reopened(controller.camera(), {}, 100);
    reopened.orbit({0, -90});
    CHECK(close_to(*reopened.camera().position, {0, 0, std::sqrt(38.0f)}));
    CHECK(reopened.camera().up == glm::vec3(0, 1, 0));
}

TEST_CASE("A camera keeps its own up axis, and its planes until it moves") {
    const Camera start{glm::vec3(0, -4, 1), glm::vec3(0), {0, 0, 1}, Perspective{30}, 1.0f, 9.0f};
    CameraController controller(start, {}, 100);
    CHECK(controller.camera() == start);
    controller.orbit({180, 0});
    CHECK(close_to(*controller.camera().position, {0, 4, 1}));
    CHECK_FALSE(controller.camera().far.has_value());
    CHECK_THROWS_AS(CameraController(Camera{}, {}, 100), Error);
}

TEST_CASE("No run of moves leaves a camera that cannot be drawn") {
    std::mt19937 random(5);
    std::uniform_real_distribution<float> any(-1, 1);
    for (const float factor : {0.2f, 5.0f}) {
        CameraController controller = controller_at(1);
        for (int step = 0; step < 500; ++step) {
            controller.zoom(factor, *controller.camera().target);
            controller.orbit(glm::vec2{any(random), any(random)} * 200.0f);
            controller.pan({any(random), any(random)});
            controller.walk({any(random), any(random), any(random)}, 100);
            controller.set_orthographic(any(random) > 0.5f);
            REQUIRE(glm::length(on_screen(controller, *controller.camera().target)) < 0.1f);
        }
    }
}
