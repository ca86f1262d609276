// Photos against what the laws of light give.
#include "photo/photo_scenes.hpp"

namespace tessera::test {
namespace {

struct OwnMatte {
    static constexpr auto name = "own-matte";
    Vec3 operator()(const Surface& surface, const Lighting& lighting) const {
        return sum_over_lights(surface, lighting, [](const LightSample& light) { return light.n_dot_l; }) *
               surface.albedo;
    }
};

/// A ball on a floor, with the camera's picture covered by the two.
Scene ball_on_floor(const Material& material, int size) {
    Scene scene = dark_photo(size);
    scene.objects = {shape(make_sphere(1, 32), material, {0, 1, 0}), shape(make_plane(6), material)};
    scene.camera =
        Camera{.position = glm::dvec3(0, 4, 3), .target = glm::dvec3(0, 0.5, 0), .lens = Orthographic{3}};
    return scene;
}

TEST_CASE("A white object vanishes in a white furnace") {
    const glm::vec3 white(1);
    const std::vector<Material> materials{
        {.albedo = white},
        {.model = Shading::gouraud, .albedo = white},
        {.model = OwnMatte{}, .albedo = white},
        {.model = Shading::pbr, .albedo = white, .roughness = 0.3f},
        {.model = Shading::pbr, .albedo = white, .metallic = 1, .roughness = 0},
        {.model = Shading::pbr, .albedo = white, .metallic = 1, .roughness = 0.8f},
        {.model = Pbr{.diffuse_transmission = 0.5f}, .albedo = white},
        {.albedo = white, .opacity = 0.5f, .alpha = AlphaMode::blend},
        {.albedo = white, .mirror = 0.5f},
        solid_glass()};
    for (std::size_t i = 0; i < materials.size(); ++i) {
        CAPTURE(i);
        Scene scene = ball_on_floor(materials[i], 12);
        scene.environment = even_sky(0.5f);
        scene.photo = plain_samples(32, 32);
        CHECK(largest_difference(mean_of(light_of(scene)), glm::dvec3(0.5)) < 0.01);
    }
}

TEST_CASE("Aiming at the bright parts of a sky does not change how much light it gives") {
    const auto light = [](const glm::dvec3& d) {
        return glm::dvec3(0.2 + 30 * std::exp(40 * (glm::dot(d, polar(0.8, 1)) - 1)));
    };
    double expected = 0;
    constexpr int steps = 200;
    for (int row = 0; row < steps; ++row) {
        const double tilt = (row + 0.5) / steps * exact_pi / 2;
        for (int column = 0; column < steps; ++column)
            expected += light(polar(tilt, 2 * exact_pi * column / steps)).x * std::cos(tilt) * std::sin(tilt);
    }
    expected *= exact_pi / (steps * steps);

    Scene scene = dark_photo(8);
    scene.objects = {shape(make_plane(6), {.albedo = glm::vec3(1)})};
    scene.camera = from_above(1);
    scene.environment = Environment{.map = panorama_of(light, 128)};
    scene.photo = plain_samples(64);
    CHECK(std::abs(mean_of(light_of(scene)).x / expected - 1) < 0.02);
}

TEST_CASE("A ball's shadow under an even sky is the share of the sky that it hides") {
    // A ball of radius r whose centre is h above a point and d away hides r^2 h / d^3 of its light.
    const auto hidden = [](double x, double z) { return 1 / std::pow(x * x + z * z + 1, 1.5); };
    constexpr int size = 16;
    Scene scene = dark_photo(size);
    scene.objects = {shape(make_sphere(1, 64), {.albedo = glm::vec3(0)}, {0, 1, 0})};
    scene.camera = from_above(6);
    scene.ambient = glm::vec3(1);
    scene.background = glm::vec4(0);
    scene.photo = plain_samples(512);
    const bool is_caught = GENERATE(false, true);
    if (is_caught) {
        scene.ground.emplace();
    } else {
        scene.objects.push_back(shape(make_plane(8), {.albedo = glm::vec3(1)}));
    }
    const Image image = light_of(scene);
    double worst = 0;
    for (int y = 0; y < size; ++y) {
        for (int x = 0; x < size; ++x) {
            const glm::dvec2 at = (glm::dvec2(x, y) + 0.5) * (6.0 / size) - 3.0;
            if (glm::length(at) < 1.3) continue;
            const glm::vec4& pixel = image.at<glm::vec4>(x, y);
            worst = std::max(worst, std::abs((is_caught ? pixel.a : 1 - pixel.r) - hidden(at.x, at.y)));
        }
    }
    CAPTURE(is_caught);
    CHECK(worst < 0.025);
}

TEST_CASE("No light leaks into a closed box") {
    const bool is_instanced = GENERATE(false, true);
    Scene scene = dark_photo(24);
    // Its walls are turned, so that rounding puts points on both sides of them.
    scene.objects = {shape(make_box(), {.model = Shading::pbr})};
    scene.objects[0].transform = make_transform({0.1f, 0.2f, 0.3f}, {20, 30, 40});
    if (is_instanced) {
        scene.objects[0].instances.emplace(2000);
        for (std::size_t i = 1; i < 2000; ++i)
            (*scene.objects[0].instances)[i].transform = make_transform({5 * float(i), 0, 0});
    }
    scene.camera = Camera{.position = glm::dvec3(0), .target = glm::dvec3(1, 1, 1), .lens = Perspective{110}};
    scene.environment = even_sky(50);
    scene.ambient = glm::vec3(5);
    scene.lights = {{.intensity = 50}, {.type = LightType::point, .intensity = 50, .position = {0, 0, -3}}};
    scene.objects.push_back(shape(make_sphere(1, 8), glowing(glm::vec3(50)), {0, -4, 0}));
    CHECK(mean_of(light_of(scene)) == glm::dvec4(0, 0, 0, 1));
}

TEST_CASE("Inside a glowing ball, each bounce adds the albedo's next power") {
    Scene scene = dark_photo(8);
    scene.objects = {shape(make_sphere(1, 24), {.albedo = glm::vec3(0.5f), .emission = glm::vec3(0.25f)})};
    scene.camera = Camera{.position = glm::dvec3(0), .target = glm::dvec3(1, 0, 0)};
    for (const int bounces : {0, 1, 8}) {
        scene.photo = plain_samples(64, bounces);
        CHECK(std::abs(mean_of(light_of(scene)).x - 0.5 * (1 - std::pow(0.5, bounces + 2))) < 0.005);
    }
}

TEST_CASE("Lamps give a lone floor the light that they give at fast quality") {
    Scene scene = dark_photo(12);
    scene.objects = {shape(make_plane(6), {.specular = glm::vec3(0.5f), .shininess = 8})};
    scene.camera = from_above(2);
    scene.lights = {
        {.intensity = 0.2f, .direction = {1, -2, 0}, .specular = glm::vec3(1, 0, 0)},
        {.type = LightType::spot, .intensity = 0.3f, .position = {0, 3, 0}, .cone = CosineCone{}}};
    // Past four, a sample takes one of them by chance.
    const int extra = GENERATE(0, 6);
    for (int i = 0; i < extra; ++i)
        scene.lights->push_back(
            {.type = LightType::point, .color = {0.1f, 0.02f * float(i), 0}, .position = {i - 3, 1, 1}});
    const auto [photo, fast] =
        before_and_after(scene, [](Scene& changed) { changed.quality = Quality::fast; });
    CHECK(largest_difference(mean_of(photo), mean_of(fast)) < 0.004);
}

TEST_CASE("A surface shades by the share of it that is there") {
    Scene scene = dark_photo(4);
    scene.camera = from_above(0.5f);
    scene.lights = {{.intensity = std::numbers::sqrt2_v<float>, .direction = {1, -1, 0}}};
    scene.photo.bounces = 0;
    const auto light_under = [&](const Material& roof) {
        scene.objects = {shape(make_plane(2), {.albedo = glm::vec3(1)}),
                         shape(make_plane(2), roof, {-3, 3, 0})};
        return glm::dvec3(mean_of(light_of(scene)));
    };
    CHECK(largest_difference(light_under({}), glm::dvec3(0)) == 0);
    CHECK(largest_difference(light_under({.opacity = 0.25f, .alpha = AlphaMode::blend}), glm::dvec3(0.75)) <
          1e-4);
    CHECK(largest_difference(light_under({.opacity = 0.25f, .alpha = AlphaMode::mask}), glm::dvec3(1)) <
          1e-4);
    const Material tinted{.model = Pbr{.transmission = 1}, .albedo = {1, 0.5f, 0}, .roughness = 0};
    CHECK(largest_difference(light_under(tinted), glm::dvec3(1, 0.5, 0) * 0.958) < 0.01);
}

}  // namespace
}  // namespace tessera::test
