#include <array>

#include "datasets/still_life.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"

namespace tessera::test {
namespace {

LensModel lens_with(const Distortion& distortion) {
    return {{.lens = Intrinsics{500, 510, 320.5f, 240.25f}, .distortion = distortion}, 640, 480};
}

constexpr std::array every_coefficient{-.3,  .1,   .002,  -.001, -.01, .02, .003,
                                       .001, .001, -.002, .003,  .001, .01, -.02};
constexpr Distortion bent_fisheye{.k1 = .05, .k2 = -.01, .k3 = .003, .k4 = -.0005, .fisheye = true};

TEST_CASE("points project where OpenCV 4.13 puts them") {
    const auto miss = [](const LensModel& lens, const glm::dvec3& point, const glm::dvec2& pixel) {
        return glm::distance(lens.project(point).value(), pixel);
    };
    const LensModel rational = lens_with(opencv_distortion(every_coefficient)),
                    fisheye = lens_with(bent_fisheye);
    CHECK(miss(rational, {.4, -.3, 1}, {506.18965889, 98.881085433}) < 1e-3);
    CHECK(miss(rational, {-1.1, .7, 2}, {78.700893223, 398.178453637}) < 1e-3);
    CHECK(miss(fisheye, {.4, -.3, 1}, {507.872067102, 96.910368667}) < 1e-3);
    CHECK(miss(fisheye, {-3, 2, .5}, {-321.922283768, 677.097152962}) < 1e-3);
}

TEST_CASE("a pixel's ray projects back to it") {
    const LensModel lens = lens_with(GENERATE(opencv_distortion(every_coefficient), bent_fisheye, barrel));
    testing::Random random(1);
    for (int i = 0; i < 200; ++i) {
        const glm::dvec2 pixel{random.real(0, 640), random.real(0, 480)};
        CHECK(glm::distance(lens.project(lens.ray(pixel).value()).value(), pixel) < 1e-3);
    }
}

TEST_CASE("a lens sees nothing past where its polynomial turns back") {
    const LensModel lens = lens_with({.k1 = -1});  // r - r^3 peaks at r = 0.577, where it is 0.385.
    CHECK(lens.project({0.57, 0, 1}));
    CHECK_FALSE(lens.project({0.9, 0, 1}));
    CHECK(lens.ray({320.5 + 500 * 0.38, 240.25}));
    CHECK_FALSE(lens.ray({320.5 + 500 * 0.39, 240.25}));
}

TEST_CASE("depth, ids and UVs are those on the ray through each pixel's centre") {
    Scene scene = still_life();
    const float fisheye = GENERATE(0.f, 100.f, 250.f, 360.f);
    scene.camera->distortion = barrel;
    if (fisheye > 0) use_fisheye(scene, fisheye);
    scene.camera->distortion->depth_along_rays = fisheye == 360;
    scene.objects[1].transform[0] *= -1;
    scene.objects[1].cull = Cull::front;
    const Drawn drawn = draw(scene);
    Image uvs(scene.width, scene.height, PixelFormat::rgba32f), normals = uvs;
    Renderer().render(scene, {.normals = normals.view(), .uvs = uvs.view()});

    const Stage stage(scene);
    RayPicker picker(stage);
    const LensModel lens(*scene.camera, scene.width, scene.height);
    const glm::dmat4 pose = camera_to_world(*scene.camera, CameraAxes::opencv);
    int wrong = 0, behind = 0, on_floor = 0;
    for (int y = 0; y < scene.height; ++y) {
        for (int x = 0; x < scene.width; ++x) {
            const std::optional<glm::dvec3> ray = lens.ray({x, y});
            const auto pick = ray ? picker.pick({glm::vec3(pose[3]), glm::dmat3(pose) * *ray}) : std::nullopt;
            const double distance = pick ? glm::distance(pick->position, glm::dvec3(pose[3])) : 0;
            const double depth = pick && fisheye != 360 ? distance * ray->z : distance;
            wrong += int(drawn.ids.at<std::uint32_t>(x, y) != (pick ? pick->placement->id : 0) ||
                         std::abs(drawn.depth.at<float>(x, y) - depth) > 1e-4 * distance ||
                         std::abs(glm::length(glm::vec3(normals.at<glm::vec4>(x, y))) -
                                  float(pick.has_value())) > 1e-3);
            behind += int(pick && ray->z < 0);
            if (!pick || pick->placement->id != 4) continue;
            ++on_floor;
            wrong += int(glm::distance(glm::dvec2(uvs.at<glm::vec4>(x, y)),
                                       glm::dvec2(pick->position.x, pick->position.z) / 12.0 + 0.5) > 1e-4);
        }
    }
    CHECK(wrong == 0);
    CHECK(on_floor > 200);
    CHECK((behind > 0) == (fisheye > 180));
}

TEST_CASE("a lens without distortion draws the pinhole's picture") {
    Scene scene = still_life();
    scene.background.a = GENERATE(1.f, 0.f);
    const Drawn pinhole = draw(scene);
    scene.camera->distortion.emplace();
    const Drawn resampled = draw(scene);
    // Straight colours may differ freely where alpha is nearly 0.
    const auto weighted = [](Image image) {
        for (Rgba8& pixel : image.pixels()) pixel = Rgba8(glm::ivec3(pixel) * int(pixel.a) / 255, pixel.a);
        return image;
    };
    CHECK(compare_images(weighted(pinhole.color), weighted(resampled.color)).psnr > 33);
    int wrong = 0;
    for (std::size_t i = 0; i < pinhole.ids.pixels<std::uint32_t>().size(); ++i)
        wrong += int(pinhole.ids.pixels<std::uint32_t>()[i] != resampled.ids.pixels<std::uint32_t>()[i]);
    CHECK(wrong <= 3);  // A pass snaps vertices to 1/256 pixel.
}

TEST_CASE("cut-outs and points show through a lens") {
    Scene scene = still_life();
    use_fisheye(scene, 200);
    const Drawn solid = draw(scene);
    Image half_clear(2, 1);
    half_clear.at(0, 0) = Rgba8(255);
    scene.objects[3]
        .material.set(&Material::alpha, AlphaMode::mask)
        .set(&Material::albedo_map, {std::make_shared<Texture>(half_clear, Mipmaps::no), Sampler::nearest()});
    const glm::vec3 point(-3, 3, 2);
    scene.objects.push_back(placed({.positions = {point}, .topology = Topology::points}, glm::vec3(0)));
    const Drawn cut = draw(scene);

    int kept = 0, lost = 0, off = 0;
    for (std::size_t i = 0; i < solid.depth.pixels<float>().size(); ++i) {
        if (solid.ids.pixels<std::uint32_t>()[i] != 4) continue;
        const bool is_kept = cut.ids.pixels<std::uint32_t>()[i] == 4;
        ++(is_kept ? kept : lost);
        off +=
            int(is_kept && std::abs(cut.depth.pixels<float>()[i] - solid.depth.pixels<float>()[i]) > 1e-3f);
    }
    CHECK(kept == Approx(lost).epsilon(0.2));
    CHECK(off < kept / 8);  // Only at the edges of the floor and its hole.
    const glm::dvec3 seen = world_to_camera(*scene.camera, CameraAxes::opencv) * glm::dvec4(point, 1);
    const glm::ivec2 pixel =
        glm::round(LensModel(*scene.camera, scene.width, scene.height).project(seen).value());
    int nearby = 0;
    for (int i = 0; i < 9; ++i)
        nearby += int(cut.ids.at<std::uint32_t>(pixel.x + i % 3 - 1, pixel.y + i / 3 - 1) == 5);
    CHECK(nearby > 0);
}

TEST_CASE("a fisheye's faces meet without a seam, and it is black where it sees nothing") {
    Scene scene = still_life();
    use_fisheye(scene, 300);
    scene.objects = {placed(make_plane(1e4f), {0, 0, 0})};
    const Drawn drawn = draw(scene);
    // The automatic lights follow the camera, and light a matt plane evenly.
    const Rgba8 floor = drawn.color.at(50, 55);
    int tested = 0, wrong = 0;
    for (int y = 2; y + 2 < scene.height; ++y) {
        for (int x = 2; x + 2 < scene.width; ++x) {
            bool is_inside = true;
            for (int i = 0; i < 9; ++i)
                is_inside &= drawn.ids.at<std::uint32_t>(x + i % 3 * 2 - 2, y + i / 3 * 2 - 2) == 1;
            tested += int(is_inside);
            wrong += int(is_inside && std::abs(drawn.color.at(x, y).g - floor.g) > 1);
        }
    }
    CHECK(tested > 1500);
    CHECK(wrong == 0);
    CHECK(drawn.color.at(0, 0) == Rgba8(0, 0, 0, 255));
}

TEST_CASE("an automatic camera fits the subject to a distorting lens") {
    Scene scene{.objects = {placed(make_box({2, 1, 1}), glm::vec3(0))}, .width = 80, .height = 60};
    scene.camera = Camera{
        .lens = Perspective{60}, .margin = 0.03f, .distortion = Distortion{.k1 = GENERATE(0.8, -0.15)}};
    const Drawn drawn = draw(scene);
    Rect box;
    for (int i = 0; i < 80 * 60; ++i) {
        if (drawn.ids.pixels<std::uint32_t>()[i] != 0) box = enclosing(box, {i % 80, i / 80, 1, 1});
    }
    CHECK(box == box.intersect({1, 1, 78, 58}));
    CHECK(box.width > 56);
}

TEST_CASE("one renderer draws with and without a lens in turn") {
    const Scene plain = still_life();
    Scene scene = plain;
    use_fisheye(scene, 190);
    const Drawn expected = draw(scene);
    Renderer renderer(1);
    std::ignore = renderer.render(plain);
    CHECK(Drawn(renderer, scene).color == expected.color);
    scene.camera = plain.camera;
    Image again(scene.width, scene.height);
    renderer.render_from_new_camera(scene, {again.view()});
    CHECK(again == render(plain));

    scene.camera->lens = Orthographic{};
    scene.camera->distortion = barrel;
    CHECK_THROWS_WITH(renderer.render(scene), ContainsSubstring("orthographic"));
}

TEST_CASE("a background image keeps its pixels, and shows through edges as a colour would") {
    Scene scene = still_life();
    scene.objects.pop_back();
    scene.exposure = 1;
    scene.tone_mapping = ToneMapping::aces;
    if (GENERATE(false, true)) scene.camera->distortion = barrel;
    Image photograph(scene.width, scene.height);
    for (int i = 0; i < scene.width * scene.height; ++i)
        photograph.pixels()[i] = Rgba8(i % 256, i % 251, i % 7, 255);
    scene.background_image.texture = std::make_shared<Texture>(photograph);
    const Drawn drawn = draw(scene);
    CHECK(Image(ConstImageView(drawn.color).rows(0, 8)) == Image(ConstImageView(photograph).rows(0, 8)));

    // Only the middle of a wider image shows.
    Image stripes(60, 10);
    for (int i = 0; i < 600; ++i)
        stripes.pixels()[i] = i % 60 / 20 == 1 ? Rgba8(0, 255, 0, 255) : Rgba8(255, 0, 0, 255);
    scene.background_image.texture = std::make_shared<Texture>(stripes);
    const Image over_image = render(scene);
    scene.background_image = {};
    scene.background = {0, 1, 0, 1};
    CHECK(compare_images(render(scene), over_image).max_difference <= 2);
}

}  // namespace
}  // namespace tessera::test
