// How a photo fits in with the rest of the renderer.
#include <algorithm>

#include <tessera/render/object_shader.hpp>
#include <tessera/scene/framing.hpp>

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

TEST_CASE("Points with normals are lit as they are at fast quality") {
    Scene scene{.width = 16, .height = 16};
    scene.tone_mapping = ToneMapping::none;
    MeshData points = make_sphere(1, 16);
    points.indices.clear();
    points.topology = Topology::points;
    scene.objects = {shape(points, {.albedo = glm::vec3(0.8f)})};
    const auto [fast, photo] =
        before_and_after(scene, [](Scene& changed) { changed.quality = Quality::photo; });
    CHECK(largest_difference(mean_of(photo), mean_of(fast)) < 1e-5);
}

TEST_CASE("Of two faces that lie back to back, rays find the one that faces them") {
    const bool is_mirrored = GENERATE(false, true), is_behind_glass = GENERATE(false, true);
    const Cull cull = GENERATE(Cull::back, Cull::none);
    CAPTURE(is_mirrored, is_behind_glass, cull);
    Scene scene = dark_photo(16);
    scene.camera = from_above(1);
    // The camera looks down through a pane, or at a mirror that shows what is above the camera.
    const Material pane{.model = Pbr{.ior = 1, .transmission = 1}, .albedo = glm::vec3(1), .roughness = 0};
    scene.objects = {shape(make_plane(4), is_behind_glass ? pane : Material{.mirror = 1})};
    for (const bool faces_up : {false, true}) {
        Object side = shape(make_plane(8), glowing(glm::vec3(faces_up == is_behind_glass ? 1 : 0)));
        side.cull = cull;
        side.transform = make_transform({0, is_behind_glass ? -3 : 12, 0}, {17, 0, 9}) *
                         make_transform(glm::vec3(0), {faces_up ? 0 : 180, faces_up ? 0 : 31, 0});
        if (is_mirrored) side.transform[0] *= -1;
        scene.objects.push_back(side);
    }
    CHECK(mean_of(light_of(scene)).x > 0.999);
}

TEST_CASE("A wide lens does not change a photo's automatic lights") {
    Scene scene{.width = 16, .height = 16};
    scene.quality = Quality::photo;
    scene.photo.max_samples = 4;
    scene.objects = {shape(make_box())};
    scene.camera = Camera{.position = glm::dvec3(0), .target = glm::dvec3(1, 0, 0), .lens = Perspective{200}};
    scene.camera->distortion = Distortion{.fisheye = true};
    CHECK(light_of(scene).at<glm::vec4>(8, 8).x > 0.2);
}

TEST_CASE("The ground's shadow does not depend on how far back an orthographic camera stands") {
    Scene scene{.background = glm::vec4(1), .width = 16, .height = 16};
    scene.quality = Quality::photo;
    scene.ground.emplace();
    scene.objects = {shape(make_box(glm::vec3(1)))};
    scene.camera =
        Camera{.position = glm::dvec3(0, 0.5, 1), .target = glm::dvec3(0), .lens = Orthographic{4}};
    const auto [close, distant] =
        before_and_after(scene, [](Scene& changed) { changed.camera->position = glm::dvec3(0, 5, 10); });
    CHECK(distant.at<glm::vec4>(8, 13).x < 0.99f);
    CHECK(largest_difference(close.at<glm::vec4>(8, 13), distant.at<glm::vec4>(8, 13)) < 0.005);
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

TEST_CASE("Under the automatic lights, the ground's shadow ends within the picture") {
    Scene scene{.background = glm::vec4(1), .width = 64, .height = 64};
    scene.quality = Quality::photo;
    scene.ground.emplace();
    scene.objects = {shape(make_sphere(1, 16), {})};
    const auto darkest_at_border = [&] {
        const Image picture = render(scene);
        int darkest = 255;
        for (int i = 0; i < 64; ++i) {
            for (const int side : {0, 63})
                darkest = std::min({darkest, int(picture.at(i, side).g), int(picture.at(side, i).g)});
        }
        return darkest;
    };
    CHECK(darkest_at_border() == 255);
    fix_lighting(scene, Stage(scene));
    CHECK(darkest_at_border() < 252);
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
