// What is drawn into or after a scene's own pass: overlays, mirrors and bloom.
#include <tessera/pipeline/pipeline.hpp>
#include <tessera/scene/stage.hpp>

#include "effects/effect_scenes.hpp"

namespace tessera::test {
namespace {

struct FlatGreen {
    using Varyings = NoVaryings;

    static Vec3 vertex(const Vertex& in, Varyings& /*out*/) { return in.world_position(); }
    [[nodiscard]] static Vec3 fragment(const Fragment<Varyings>& /*in*/) { return {0, 1, 0}; }
};

/// How many pixels differ by more than `margin` in some channel.
int pixels_apart(const Image& a, const Image& b, float margin) {
    int count = 0;
    for (std::size_t i = 0; i < a.pixels<glm::vec4>().size(); ++i) {
        const glm::vec4 gap = glm::abs(a.pixels<glm::vec4>()[i] - b.pixels<glm::vec4>()[i]);
        count += int{!glm::all(glm::lessThanEqual(gap, glm::vec4(margin)))};
    }
    return count;
}

/// A shiny ball and a box above the plane y = 0, under a slanting sun.
Scene ball_and_box(const Lens& lens) {
    Scene scene = dark_scene(96);
    scene.background = {0.1f, 0.2f, 0.3f, 1};
    scene.samples = 4;
    scene.ambient = glm::vec3(0.2f);
    scene.lights = {Light{.direction = {0.5f, -0.6f, -1}}};
    scene.camera = {.position = glm::vec3(1, 2, 6), .target = glm::vec3(0), .lens = lens};
    scene.objects = {
        shape(make_sphere(0.5f), {.albedo = {1, 0.2f, 0.1f}, .specular = glm::vec3(0.5f)}, {-0.7f, 0.8f, 0}),
        shape(make_box(glm::vec3(0.6f)), {.albedo = {0.1f, 0.9f, 0.2f}}, {0.7f, 0.6f, 0})};
    return scene;
}

/// The objects' images in the plane y = 0, with the light's, and nothing else.
Scene turned_upside_down(Scene scene) {
    for (Object& object : scene.objects)
        object.transform = glm::dmat4(make_transform({0, 0, 0}, {0, 0, 0}, {1, -1, 1})) * object.transform;
    for (Light& light : scene.lights.value()) light.direction.y *= -1;
    return scene;
}

/// What shows of `objects` over `behind`, where `objects` was drawn on a transparent background.
Image laid_over(Scene objects, const Image& behind) {
    objects.background = glm::vec4(0);
    Image front = light_of(objects);
    for (std::size_t i = 0; i < front.pixels<glm::vec4>().size(); ++i) {
        glm::vec4& pixel = front.pixels<glm::vec4>()[i];
        pixel = glm::mix(behind.pixels<glm::vec4>()[i], glm::vec4(glm::vec3(pixel), 1), pixel.a);
    }
    return front;
}

}  // namespace

TEST_CASE("an overlay shares the scene's depth and samples, as an object would") {
    const Mesh bar(make_box({30, 0.1f, 0.1f}));
    const glm::mat4 place = make_transform({0, 0.7f, 0}, {0, 70, 10});
    Scene scene = ball_and_box(GENERATE(Lens(Perspective{}), Lens(Orthographic{4})));
    Scene as_object = scene;
    as_object.objects.push_back(
        {.model = make_model(bar, {.model = Shading::unlit, .albedo = {0, 1, 0}}), .transform = place});
    CHECK(pixels_apart(light_of(scene), light_of(as_object), 0.01f) > 100);

    // The bar reaches far beyond the objects, which the near and far planes are otherwise fitted to.
    scene.overlays.emplace_back([&](Pass& pass, const Stage&) { pass.draw(bar, place, FlatGreen{}); });
    CHECK(pixels_apart(light_of(scene), light_of(as_object), 0.01f) <= 2);
}

TEST_CASE("a perfect mirror shows the scene upside down, and nothing that is behind it") {
    Scene scene = ball_and_box(GENERATE(Lens(Perspective{}), Lens(Orthographic{4})));
    const Image expected = laid_over(scene, light_of(turned_upside_down(scene)));
    REQUIRE(pixels_apart(light_of(scene), expected, 0.02f) > 200);
    const bool is_ground = GENERATE(false, true);
    if (is_ground) {
        scene.ground = {.height = 0, .reflection = 1, .contact = 0};
    } else {
        const bool is_slab = GENERATE(false, true);
        scene.objects.push_back(is_slab ? shape(make_box({200, 0.5f, 200}), {.mirror = 1}, {0, -0.25f, 0})
                                        : shape(make_plane(200), {.mirror = 1}));
        scene.objects.push_back(shape(make_sphere(0.5f), {}, {0, -1.2f, 0}));
    }
    CHECK(pixels_apart(light_of(scene), expected, 0.02f) <= 12);
}

TEST_CASE("a mirror mixes its image with its own shading") {
    Scene scene = ball_and_box(Perspective{});
    scene.samples = 1;
    scene.objects.push_back(shape(make_plane(6)));
    const auto with_mirror = [&](float amount) {
        scene.objects.back().material.set(&Material::mirror, amount);
        return light_of(scene);
    };
    Image mixed = with_mirror(0);
    const Image perfect = with_mirror(1);
    for (std::size_t i = 0; i < mixed.pixels<glm::vec4>().size(); ++i)
        mixed.pixels<glm::vec4>()[i] =
            glm::mix(mixed.pixels<glm::vec4>()[i], perfect.pixels<glm::vec4>()[i], 0.25f);
    CHECK(pixels_apart(with_mirror(0.25f), mixed, 1e-5f) == 0);

    scene.objects[0].material.set(&Material::mirror, 0.5f);
    CHECK_THROWS_WITH(light_of(scene), ContainsSubstring("not flat"));
}

TEST_CASE("a mirror is found by its area, whatever else its object holds") {
    Scene scene = ball_and_box(Perspective{});
    MeshData floor = make_plane(6);
    scene.objects.push_back(shape(floor, {.mirror = 1}));
    const Image plain = light_of(scene);

    // Hidden under the floor: very many small triangles, and a line.
    const MeshData bead = make_sphere(0.01f);
    for (const std::uint32_t index : bead.indices)
        floor.indices.push_back(index + std::uint32_t(floor.positions.size()));
    for (const glm::vec3& position : bead.positions)
        floor.positions.push_back(position - glm::vec3(0, 0.1f, 0));
    scene.objects.back() = shape({.positions = floor.positions, .indices = floor.indices}, {.mirror = 1});
    scene.objects.push_back(
        shape({.positions = {{0, -0.1f, 0}, {0.1f, -0.1f, 0}}, .topology = Topology::lines}, {.mirror = 1}));
    CHECK(pixels_apart(light_of(scene), plain, 0.02f) <= 2);
}

TEST_CASE("bloom spreads the light above its threshold, and keeps the total") {
    Scene scene = dark_scene(128);
    scene.camera = {.position = glm::vec3(0, 5, 0), .target = glm::vec3(0), .lens = Orthographic{16}};
    const auto total_red = [&](float brightness) {
        scene.objects = {shape(make_plane(1), {.model = Shading::unlit, .albedo = {brightness, 0, 0}})};
        const Image light = light_of(scene);
        double sum = 0;
        for (const glm::vec4& pixel : light.pixels<glm::vec4>()) sum += pixel.r;
        return sum;
    };
    constexpr double lit_pixels = 8 * 8;
    scene.bloom = {.strength = 0.5f, .threshold = 2, .radius = 0.15f};
    CHECK(total_red(1.5f) == Approx(1.5 * lit_pixels));
    CHECK(total_red(10) == Approx((10 + 0.5 * (10 - 2)) * lit_pixels).epsilon(0.002));

    const Image light = light_of(scene);
    CHECK(light.at<glm::vec4>(70, 64).r > light.at<glm::vec4>(76, 64).r);
    CHECK(light.at<glm::vec4>(76, 64).r > 0);
    CHECK(light.at<glm::vec4>(70, 64).r == Approx(light.at<glm::vec4>(57, 63).r));
    CHECK(light.at<glm::vec4>(120, 64).r == 0);
}

}  // namespace tessera::test
