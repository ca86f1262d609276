// How a photo fits in with the rest of the renderer.
#include <algorithm>

#include <tessera/render/object_shader.hpp>

#include "photo/photo_scenes.hpp"

namespace tessera::test {
namespace {

Scene still_life(int width = 40, int height = 24) {
    Scene scene{.width = width, .height = height};
    scene.quality = Quality::photo;
    scene.photo.max_samples = 16;
    scene.ground = Ground{.reflection = 0.2f};
    scene.objects = {
        shape(make_torus(1, 0.35f, 16), {.model = Shading::pbr, .metallic = 1, .roughness = 0.2f}),
        shape(make_sphere(0.6f, 16), solid_glass(), {0, 0.6f, 0}),
        shape(make_box(glm::vec3(0.5f)), glowing({2, 1, 0}), {1.7f, 0, 0})};
    return scene;
}

TEST_CASE("A photo has the same bytes on any number of threads, and from a renderer that has drawn others") {
    const Scene scene = still_life();
    const Image alone = light_of(scene, 1);
    Renderer renderer(3);
    (void)renderer.render(still_life(16, 40));
    Image again(scene.width, scene.height, PixelFormat::rgba32f);
    renderer.render(scene, {.color = again.view()});
    CHECK(again == alone);
}

TEST_CASE("The last of a photo's steps is the photo") {
    const Scene scene = still_life();
    Image image(scene.width, scene.height);
    std::vector<Image> steps;
    std::vector<float> shares;
    Renderer().render(scene, {.color = image.view(),
                              .on_progress = [&](float done) { shares.push_back(done); },
                              .on_step = [&](float /*done*/) { steps.push_back(image); }});
    REQUIRE(steps.size() == 3);
    CHECK(steps.front() != steps.back());
    CHECK(steps.back() == render(scene));
    CHECK(std::ranges::is_sorted(shares));
    CHECK(shares.front() < 0.5f);
    CHECK(shares.back() == 1);
}

TEST_CASE("Throwing from the progress function cancels a photo, and the renderer can go on") {
    struct Cancelled {};
    const Scene scene = still_life();
    Image image(scene.width, scene.height);
    Renderer renderer;
    CHECK_THROWS_AS(
        renderer.render(scene, {.color = image.view(), .on_progress = [](float) { throw Cancelled(); }}),
        Cancelled);
    CHECK(renderer.render(scene) == render(scene));
}

TEST_CASE("Data outputs do not depend on the quality") {
    Scene scene = still_life();
    scene.samples = 1;
    const auto data_of = [&] {
        std::array images{Image(scene.width, scene.height, PixelFormat::r32f),
                          Image(scene.width, scene.height, PixelFormat::r32u)};
        Image color(scene.width, scene.height);
        Renderer().render(scene, {.color = color.view(), .depth = images[0].view(), .ids = images[1].view()});
        return images;
    };
    scene.ground.reset();
    const auto photo = data_of();
    scene.quality = Quality::fast;
    CHECK(data_of() == photo);
}

TEST_CASE("An edge's pixels are covered by their true share") {
    Scene scene = dark_photo(16);
    scene.camera = from_above(16);
    scene.background = glm::vec4(0);
    scene.objects = {shape(make_plane(40), glowing(glm::vec3(1)), {20.3f, 0, 0})};
    const Image image = light_of(scene);
    CHECK(image.at<glm::vec4>(7, 8).a == 0);
    CHECK(std::abs(image.at<glm::vec4>(8, 8).a - 0.7f) < 0.06f);
    CHECK(image.at<glm::vec4>(9, 8).a == 1);
}

TEST_CASE("The denoiser brings a photo nearer to the truth") {
    Scene scene = dark_photo(32);
    scene.objects = {shape(make_box(glm::vec3(1)), {}, {0, 1, 0}), shape(make_plane(8))};
    scene.camera = from_above(4);
    scene.ambient = glm::vec3(1);
    scene.photo = plain_samples(128);
    const Image truth = light_of(scene);
    const auto error_of = [&](const Image& image) {
        double sum = 0;
        for (std::size_t i = 0; i < image.pixels<glm::vec4>().size(); ++i)
            sum += std::pow(image.pixels<glm::vec4>()[i].x - truth.pixels<glm::vec4>()[i].x, 2);
        return sum;
    };
    scene.photo = plain_samples(4);
    const auto [noisy, filtered] =
        before_and_after(scene, [](Scene& changed) { changed.photo.denoise = true; });
    CHECK(error_of(filtered) < error_of(noisy) / 4);
}

struct PlainGreen : DepthShader {
    [[nodiscard]] static Vec3 fragment(const Fragment<Varyings>& /*in*/) { return {0, 1, 0}; }
};

TEST_CASE("Lines, unlit colours and objects with their own shaders show as they do at fast quality") {
    Scene scene{.width = 12, .height = 12};
    scene.camera = from_above(12);
    const MeshData line{.positions = {{-6, 1, 0.5f}, {6, 1, 0.5f}}, .topology = Topology::lines};
    scene.objects = {shape(make_plane(20), {.model = Shading::pbr}), shape(line, {.albedo = {1, 0, 0}}),
                     shape(make_plane(4), {.model = Shading::unlit, .albedo = {0.2f, 0.9f, 1}}, {4, 2, 0}),
                     shape(make_plane(4), {.shader = object_shader(PlainGreen{})}, {-4, 2, 0})};
    const auto [fast, photo] =
        before_and_after(scene, [](Scene& changed) { changed.quality = Quality::photo; });
    for (const int x : {1, 6, 10})
        CHECK(largest_difference(photo.at<glm::vec4>(x, 6), fast.at<glm::vec4>(x, 6)) < 1e-5);
}

TEST_CASE("A room with no light of its own is not black") {
    Scene scene{.width = 8, .height = 8};
    scene.quality = Quality::photo;
    scene.objects = {shape(make_box())};
    scene.camera = Camera{.position = glm::dvec3(0), .target = glm::dvec3(1, 0, 0)};
    CHECK(mean_of(light_of(scene)).x > 0.2);
}

TEST_CASE("A surface is lit and seen through hundreds of layers of gaps") {
    Scene scene = dark_photo(2);
    scene.camera = from_above(1);
    scene.lights = {Light{}};
    scene.objects = {shape(make_plane(4), {.albedo = glm::vec3(0.5f)}),
                     shape(make_plane(4), {.opacity = 0, .alpha = AlphaMode::mask})};
    scene.objects[1].instances.emplace();
    for (int i = 1; i <= 200; ++i)
        scene.objects[1].instances->push_back({make_transform({0, float(i) / 100, 0})});
    CHECK(std::abs(mean_of(light_of(scene)).x - 0.5) < 1e-4);
}

TEST_CASE("A photo looks the same at any scale") {
    const auto mean_at = [](float scale) {
        Scene scene = still_life();
        for (Object& object : scene.objects)
            object.transform = glm::dmat4(glm::dmat3(scale)) * object.transform;
        return glm::dvec3(mean_of(light_of(scene)));
    };
    const glm::dvec3 usual = mean_at(1);
    for (const float scale : {1e-6f, 1e6f}) CHECK(largest_difference(mean_at(scale), usual) < 0.003);
}

TEST_CASE("A photo of nothing is the background, and bad settings are refused") {
    Scene scene{.background = {0.25f, 0.5f, 1, 1}, .width = 3, .height = 1};
    scene.quality = Quality::photo;
    scene.ground.emplace();
    CHECK(mean_of(light_of(scene)) == glm::dvec4(scene.background));
    scene.photo.max_samples = 0;
    CHECK_THROWS_AS(render(scene), Error);
}

}  // namespace
}  // namespace tessera::test
