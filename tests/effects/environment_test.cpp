#include <random>

#include <tessera/image/cube_sampling.hpp>
#include <tessera/scene/framing.hpp>

#include "effect_scenes.hpp"

using namespace tessera;
using namespace tessera::test;

namespace {

Material perfect_mirror() {
    return {.albedo = glm::vec3(0), .reflection = 1, .roughness = 0, .fresnel_r0 = glm::vec3(1)};
}

CubeMap noisy_cube(int size) {
    std::mt19937 random(3);
    std::vector<Texture> images;
    for (int face = 0; face < 6; ++face) {
        Image image(size, size, PixelFormat::rgba32f);
        for (float& value : image.pixels<float>()) value = float(random() % 256) / 256;
        images.emplace_back(image);
    }
    return CubeMap::from_faces({images.data(), &images[1], &images[2], &images[3], &images[4], &images[5]});
}

/// A closed box whose walls glow in the colour of their position.
Object glowing_room(float half_size, const glm::vec3& center = {0, 0, 0}) {
    MeshData box = make_box(glm::vec3(2 * half_size));
    for (const glm::vec3& p : box.positions) box.colors.emplace_back(p / half_size * 0.5f + 0.5f, 1);
    return shape(box, {.model = Shading::unlit, .albedo = glm::vec3(1)}, center);
}

}  // namespace

TEST_CASE("six faces are laid out as in OpenGL") {
    std::vector<Texture> images;
    for (int face = 0; face < 6; ++face) {
        Image image(2, 2, PixelFormat::rgba32f);
        for (int i = 0; i < 4; ++i) image.at<glm::vec4>(i % 2, i / 2) = {face, i % 2, i / 2, 1};
        images.emplace_back(image);
    }
    const CubeMap map =
        CubeMap::from_faces({images.data(), &images[1], &images[2], &images[3], &images[4], &images[5]});
    // Towards each face's top right texel.
    const std::array<glm::vec3, 6> directions{
        {{2, 1, -1}, {-2, 1, 1}, {1, 2, -1}, {1, -2, 1}, {1, 1, 2}, {-1, 1, -2}}};
    for (int face = 0; face < 6; ++face) CHECK(sample(map, directions[face])[0] == glm::vec3(face, 1, 0));

    const Texture oblong(2, 3, PixelFormat::rgba8);
    CHECK_THROWS_WITH(CubeMap::from_faces({&oblong, &oblong, &oblong, &oblong, &oblong, &oblong}),
                      ContainsSubstring("square"));
}

TEST_CASE("a cube map has no seam at any edge, corner or roughness, and any direction is safe") {
    const CubeMap map = noisy_cube(GENERATE(1, 5, 16));
    for (const float roughness : {0.0f, 0.1f, 0.5f, 1.0f}) {
        double widest = 0;
        for (int edge = 0; edge < 12; ++edge) {
            for (int step = -10; step <= 10; ++step) {
                glm::vec3 one;
                one[edge % 3] = float(step) / 10;
                one[(edge + 1) % 3] = edge / 3 % 2 == 0 ? 1 : -1;
                one[(edge + 2) % 3] = edge / 6 == 0 ? 1 : -1;
                glm::vec3 other = one;
                one[(edge + 1) % 3] *= 1.00001f;
                other[(edge + 2) % 3] *= 1.00001f;
                widest = std::max(widest, largest_difference(sample(map, one, roughness)[0],
                                                             sample(map, other, roughness)[0]));
            }
        }
        CHECK(widest < 0.002);
        for (const glm::vec3& odd : {glm::vec3(0), glm::vec3(NAN), glm::vec3(INFINITY, -INFINITY, 0)})
            CHECK(largest_difference(sample(map, odd, roughness)[0], glm::dvec3(0.5)) <= 0.5);
    }
}

TEST_CASE("the blurred levels are the GGX convolution, even of a sun") {
    const glm::dvec3 sun = polar(0.9, 0.75);
    const LightField light = [&](const glm::dvec3& d) {
        return compass(d) + 300 * std::exp(1500 * (glm::dot(d, sun) - 1));
    };
    const auto map = panorama_of(light, 512);
    for (int level = 1; level < CubeMap::levels; ++level) {
        const double roughness = double(level) / (CubeMap::levels - 1);
        for (const double away : {0.0, 0.3, 1.0, 2.1}) {
            const glm::dvec3 n = polar(0.9 + away, 0.75);
            double total = 0;
            const glm::dvec3 sum = integral_over_sphere([&](const glm::dvec3& l) {
                const double n_dot_h = glm::dot(n, glm::normalize(n + l));
                const double weight = std::max(glm::dot(n, l), 0.0) /
                                      std::pow(n_dot_h * n_dot_h * (std::pow(roughness, 4) - 1) + 1, 2);
                total += weight * std::hypot(l.x, l.z) * std::pow(exact_pi / 200, 2);
                return light(l) * weight;
            });
            const glm::dvec3 found = sample(*map, glm::vec3(n), roughness)[0];
            CAPTURE(level, away, found.x, sum.x / total);
            CHECK(largest_difference(found, sum / total) <
                  (level == CubeMap::levels - 1 ? 0.02 : 0.08) * glm::length(sum / total));
        }
    }
}

TEST_CASE("a matte surface shows the irradiance, and smooth metal the mirror image") {
    const glm::dvec3 v = polar(0.6, 2);
    Material material{
        .model = Shading::pbr, .albedo = glm::vec3(1), .roughness = 0, .fresnel_r0 = glm::vec3(0)};
    const Environment environment{.map = panorama_of(compass), .intensity = 2};
    Scene scene = floor_seen_from(v, material);
    scene.environment = environment;
    // The cosine-weighted mean of a direction over a hemisphere is two thirds of its axis.
    CHECK(largest_difference(center_light(scene), {1, 1 + 2.0 / 3, 1}) < 0.01 * environment.intensity);
    scene.objects[0].material.set(&Material::metallic, 1);
    CHECK(largest_difference(center_light(scene), 2.0 * compass({-v.x, v.y, -v.z})) < 0.01);
}

TEST_CASE("the sky shows the direction of each empty pixel, and is shaded nowhere else") {
    Scene scene = dark_scene();
    scene.camera = {
        .position = glm::vec3(0, 0, 3), .target = glm::vec3(0), .lens = Intrinsics{40, 50, 20, 30}};
    scene.objects = {shape(make_box(glm::vec3(1)))};
    scene.environment = {.map = panorama_of(compass), .rotate = 90};
    const Image image = light_of(scene);
    for (const glm::ivec2 pixel : {glm::ivec2(0, 0), {63, 5}, {50, 63}}) {
        const glm::dvec3 ray((pixel.x - 20) / 40.0, (30 - pixel.y) / 50.0, -1);
        CHECK(largest_difference(image.at<glm::vec4>(pixel.x, pixel.y), compass({-ray.z, ray.y, ray.x})) <
              0.005);
    }
    CHECK(image.at<glm::vec4>(20, 30) == glm::vec4(0, 0, 0, 1));
    Renderer renderer;
    std::ignore = renderer.render(scene);
    CHECK(renderer.stats().camera.pixels_shaded == 64 * 64);

    scene.background = glm::vec4(0);
    CHECK(light_of(scene).at<glm::vec4>(0, 0).a == 0);
}

TEST_CASE("reflections are weighted by Fresnel and smoothness, and corrected to a box") {
    Material material = perfect_mirror();
    material.reflection = 0.5f;
    material.roughness = 0.1f;
    material.fresnel_r0 = {0.1f, 0.4f, 0.9f};
    const glm::dvec3 v = polar(1.2, 0);
    const glm::dvec3 ray(-v.x, v.y, 0);
    const glm::dvec3 weight =
        0.5 * 0.9 * glm::mix(glm::dvec3(material.fresnel_r0), glm::dvec3(1), std::pow(1 - v.y, 5));
    const glm::dvec3 point(1, 0, 2);
    Scene scene = floor_seen_from(v, material, point);
    scene.environment = {.map = panorama_of(compass)};
    CHECK(largest_difference(center_light(scene), weight * compass(ray)) < 0.003);

    scene.environment->box = {{-3, 0, -3}, {3, 4, 3}};
    const glm::dvec3 on_wall = point + ray * (4 / v.x);
    CHECK(largest_difference(center_light(scene), weight * compass(on_wall - glm::dvec3(0, 2, 0))) < 0.003);
}

TEST_CASE("a probe in a room gives a mirror the true image of every wall") {
    const glm::dvec3 point(0.5, 0, -1);
    for (int way = 0; way < 12; ++way) {
        const glm::dvec3 v = polar(way % 3 == 0 ? 0.2 : 1.2, way * 1.1) * (way % 6 == 0 ? -1.0 : 1.0);
        Scene scene = floor_seen_from(v, perfect_mirror(), point);
        scene.objects[0].name = "mirror";
        scene.objects.push_back(glowing_room(4));
        scene.objects.back().cull = Cull::front;
        scene.probes = {{.position = {1, 1, 1},
                         .size = 32,
                         .box = Bounds{glm::vec3(-4), glm::vec3(4)},
                         .hide = {"mirror"}}};
        const glm::dvec3 ray(-v.x, v.y, -v.z);
        const glm::dvec3 steps = (4.0 - glm::sign(ray) * point) / glm::abs(ray);
        const glm::dvec3 on_wall = point + ray * std::min({steps.x, steps.y, steps.z});
        CAPTURE(way);
        CHECK(largest_difference(center_light(scene), on_wall / 8.0 + 0.5) < 0.01);
    }
}

TEST_CASE("probes blend by distance, and fade into the environment") {
    const auto plain = [](const glm::dvec3& color) {
        return panorama_of([=](const glm::dvec3&) { return color; }, 8);
    };
    Scene scene = floor_seen_from({0, 1, 0}, perfect_mirror());
    scene.environment = {.map = plain({0, 0, 1})};
    scene.probes = {{.position = {1, 0, 0}, .baked = plain({1, 0, 0})},
                    {.position = {-2, 0, 0}, .baked = plain({0, 1, 0})}};
    CHECK(largest_difference(center_light(scene), {0.8, 0.2, 0}) < 1e-4);
    scene.probes[1].radius = 1.9f;
    scene.probes[0].radius = 8.0f / 7;
    CHECK(largest_difference(center_light(scene), {0.5, 0, 0.5}) < 1e-4);
}

TEST_CASE("a baked probe keeps what it saw, and a dynamic one follows the scene") {
    Scene scene = floor_seen_from({0, 1, 0}, perfect_mirror());
    scene.objects.push_back(glowing_room(4));
    scene.probes = {{.position = {0, 1, 0}, .size = 8, .dynamic = GENERATE(false, true)}};
    const glm::dvec3 before = center_light(scene);
    Renderer().bake_probes(scene);
    CHECK(center_light(scene) == before);
    scene.objects[1].material.set(&Material::albedo, glm::vec3(0.5f));
    CHECK(center_light(scene).y == Approx(scene.probes[0].dynamic ? 0.5 : 1));

    scene.probes = {{.hide = {"ghost"}}};
    CHECK_THROWS_WITH(render(scene), ContainsSubstring("\"ghost\""));
}

TEST_CASE("bare metal is lit by the studio, unless the scene brings its own lights") {
    Scene scene{.background = glm::vec4(1), .width = 32, .height = 32};
    scene.objects = {shape(make_sphere(), {.model = Shading::pbr, .metallic = 1, .roughness = 0})};
    const Image image = render(scene);
    CHECK(std::ranges::min(image.pixels<std::uint8_t>()) > 60);
    scene.lights.emplace();
    CHECK(render(scene).at(16, 16) == Rgba8(0, 0, 0, 255));
}

TEST_CASE("a model's camera is used only when asked for") {
    const std::shared_ptr<Model> model = make_model(Mesh(make_box()));
    Scene scene{.objects = {{.model = model}}};
    const Camera automatic = resolve_camera(scene, 64, 64);
    scene.model_camera = true;
    CHECK_THROWS_WITH(render(scene), ContainsSubstring("no model of the scene has a camera"));

    model->nodes[0].camera = {
        .position = glm::vec3(0, 0, 9), .target = glm::vec3(0), .lens = Perspective{20}};
    CHECK(resolve_camera(scene, 64, 64).position == glm::dvec3(0, 0, 9));
    CHECK(resolve_camera(scene, 64, 64).lens == Lens(Perspective{20}));
    scene.model_camera = false;
    CHECK(resolve_camera(scene, 64, 64) == automatic);
}
