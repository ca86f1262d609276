#include <cmath>

#include "effects/effect_scenes.hpp"

namespace tessera::test {
namespace {

/// Alpha along a line of the ground from the origin, seen from just above it, so that nothing hides it.
std::vector<float> contact_along_x(Object object, float length) {
    Scene scene{
        .objects = {std::move(object)}, .background = glm::vec4(0), .width = 512, .height = 3, .samples = 1};
    scene.lights.emplace();
    scene.ground = Ground{.height = 0};
    scene.camera = {.position = glm::vec3(length / 2, 1e-3f * length, 0),
                    .target = glm::vec3(length / 2, 0, 0),
                    .up = {0, 0, -1},
                    .lens = Orthographic{length * 3 / 512},
                    .near = 0,
                    .far = 5e-4f * length};
    const Image image = light_of(scene);
    std::vector<float> alphas(scene.width);
    for (int x = 0; x < scene.width; ++x) alphas[x] = image.at<glm::vec4>(x, 1).a;
    return alphas;
}

}  // namespace

TEST_CASE("the contact shadow is the share of the sky that a ball hides, fading with distance") {
    const float radius = GENERATE(1e-3f, 1.0f, 1e4f);
    Object ball = shape(make_sphere(radius, 32));
    ball.transform = make_transform({0, radius, 0});
    const std::vector<float> alphas = contact_along_x(ball, 2.5f * radius);
    for (std::size_t x = 0; x < alphas.size(); x += 8) {
        const double distance = 2.5 * (double(x) + 0.5) / double(alphas.size());
        const double hidden = std::pow(1 + distance * distance, -1.5);
        CAPTURE(distance);
        CHECK(alphas[x] < hidden + 0.05);
        if (distance < 0.9) CHECK(alphas[x] > hidden - 0.08);
        if (distance > 2.1) CHECK(alphas[x] == 0);
        if (x > 0) CHECK(alphas[x] < alphas[x - 8] + 0.005f);
    }
}

TEST_CASE("an automatic camera keeps the ground's shadow in the picture") {
    Scene scene{.background = glm::vec4(0), .width = 96, .height = 72, .samples = 1, .ground = Ground{}};
    scene.objects = {
        shape(make_box(GENERATE(glm::vec3(1), glm::vec3(0.1f, 1, 0.1f), glm::vec3(1, 0.1f, 2))))};
    scene.objects[0].transform = make_transform({}, {}, glm::vec3(GENERATE(1e-4f, 1e4f)));
    scene.up = GENERATE(UpAxis::y, UpAxis::z);
    scene.camera = GENERATE(Camera{}, Camera{.view = Side::left}, Camera{.azimuth = 200, .elevation = 60});

    const Image image = render(scene);
    int at_edge = 0, in_shadow = 0;
    for (int y = 0; y < scene.height; ++y) {
        for (int x = 0; x < scene.width; ++x) {
            const int alpha = image.at(x, y).a;
            if (x == 0 || y == 0 || x == scene.width - 1 || y == scene.height - 1)
                at_edge = std::max(at_edge, alpha);
            in_shadow += int(alpha > 10 && alpha < 255);
        }
    }
    CHECK(at_edge <= 3);
    if (!scene.camera->view) CHECK(in_shadow > 0);  // From the side, the ground may be edge-on.
}

}  // namespace tessera::test
