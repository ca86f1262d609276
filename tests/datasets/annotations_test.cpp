#include "datasets/still_life.hpp"
#include "support/catch.hpp"
#include "support/random.hpp"

namespace tessera::test {
namespace {

std::vector<InstanceAnnotation> annotations_of(const Scene& scene) {
    Renderer renderer;
    const Drawn drawn(renderer, scene);
    return Annotator().annotate(scene, renderer.stage(), drawn.depth, drawn.ids);
}

PixelMask mask_of_id(const Scene& scene, std::uint32_t id) {
    Image ids(scene.width, scene.height, PixelFormat::r32u);
    Renderer().render(scene, {.ids = ids.view()});
    PixelMask mask{scene.width, scene.height};
    for (int i = 0; i < scene.width * scene.height; ++i) {
        if (ids.pixels<std::uint32_t>()[i] == id) mask.add(i % scene.width, i / scene.width);
    }
    return mask;
}

TEST_CASE("masks are those of the id output, with the other objects and without") {
    Scene scene = still_life();
    scene.samples = GENERATE(1, 4);
    scene.camera->distortion = GENERATE(std::optional<Distortion>(), barrel, Distortion{.fisheye = true});
    const std::vector<InstanceAnnotation> annotations = annotations_of(scene);
    REQUIRE(annotations.size() == 4);
    for (const InstanceAnnotation& each : annotations) {
        CHECK(each.visible == mask_of_id(scene, each.id));
        Scene alone = scene;
        for (std::size_t i = 0; i < 4; ++i) alone.objects[i].visible = i == each.object;
        CHECK(each.whole == mask_of_id(alone, each.id));

        auto& lens = std::get<Intrinsics>(alone.camera->lens);
        lens.cx += float(scene.width);
        lens.cy += float(scene.height);
        alone.width *= 3;
        alone.height *= 3;
        const PixelMask uncut = mask_of_id(alone, each.id);
        CHECK(double(each.whole_area) == Approx(double(uncut.area())).epsilon(1e-3).margin(2));
        const Rect box = uncut.box();
        CHECK(each.whole_box == Rect{box.x - scene.width, box.y - scene.height, box.width, box.height});
    }
    CHECK(annotations[0].visible_fraction() < 0.9);
    CHECK(annotations[1].visible_fraction() == 1);
    CHECK(annotations[2].whole_area > annotations[2].whole.area());
}

TEST_CASE("instances that share an id are told apart, and scenery is left out") {
    Scene scene = still_life();
    scene.objects[1].instances = {{},
                                  {.visible = false},
                                  {.transform = make_transform({0, 0, -2})},
                                  {.transform = make_transform({0, 0, 50})}};
    scene.objects[1].category = 7;
    const std::vector<InstanceAnnotation> numbered = annotations_of(scene);
    for (Object& object : scene.objects) object.id = 0;
    const std::vector<InstanceAnnotation> alike = annotations_of(scene);

    REQUIRE(alike.size() == 3);
    CHECK(alike[1].instance == 2);
    CHECK(alike[1].category == 7);
    CHECK(numbered[1].id == 4);
    CHECK(alike[1].visible_fraction() < 0.5);
    CHECK(alike[1].visible == numbered[1].visible);
    CHECK(alike[2].whole_area == 0);  // It is behind the camera.
    const glm::dvec3 center =
        world_to_camera(*scene.camera, CameraAxes::opencv) * glm::dvec4(-0.3, 0.51, -1.6, 1);
    CHECK(glm::distance(glm::dvec3(alike[1].model_to_camera[3]), center) < 1e-5);
}

TEST_CASE("without categories, each model is one") {
    Scene scene = still_life();
    scene.objects[2].model = scene.objects[0].model;
    CHECK(categories_of(scene) == std::vector<std::uint32_t>{1, 2, 1, 3});
    scene.objects[1].category = 0;
    CHECK(categories_of(scene) == std::vector<std::uint32_t>{1, 0, 1, 2});
}

TEST_CASE("a mask's PNG decodes to its pixels, for runs of every length") {
    testing::Random random(2);
    PixelMask mask{GENERATE(1, 700), 600};
    for (int y = 0; y < mask.height; ++y) {
        const int first = random.integer(0, mask.width / 8);
        for (int x = first; x < std::min(first + y, mask.width); ++x) mask.add(x, y);
    }
    const Image decoded = decode_image(encode_mask_png(mask));
    std::vector<std::uint8_t> bits;
    for (const Rgba8& pixel : decoded.pixels()) bits.push_back(pixel.r == 255 ? 1 : pixel.r == 0 ? 0 : 2);
    CHECK((bits == mask.pixels()));

    mask.runs.push_back({0, 0, 1});
    CHECK_THROWS_WITH(encode_mask_png(mask), ContainsSubstring("in order"));
}

TEST_CASE("views on a sphere are evenly spread, and each holds the subject") {
    Scene scene = still_life();
    scene.objects.pop_back();
    scene.camera.reset();
    const SphereViews views = GENERATE(SphereViews{24}, SphereViews{24, 10, 60});
    const std::vector<Camera> cameras = cameras_on_sphere(scene, views);
    REQUIRE(cameras.size() == 24);
    const auto direction = [](const Camera& camera) {
        return glm::normalize(*camera.position - *camera.target);
    };
    const double low = std::sin(glm::radians(views.lowest)), high = std::sin(glm::radians(views.highest));
    const double cell_side = std::sqrt(glm::radians(360.0) * (high - low) / 24);
    for (const Camera& camera : cameras) {
        CHECK(direction(camera).y == Approx((low + high) / 2).margin((high - low) / 2));
        CHECK(std::ranges::count_if(cameras, [&](const Camera& other) {
                  return glm::distance(direction(camera), direction(other)) < 0.6 * cell_side;
              }) == 1);
        scene.camera = camera;
        for (const InstanceAnnotation& each : annotations_of(scene)) {
            CHECK(each.whole_box == each.whole_box.intersect({3, 3, scene.width - 6, scene.height - 6}));
            CHECK(each.whole_area > 20);
        }
    }
}

TEST_CASE("frames come with annotations") {
    const Scene scene = still_life();
    const FrameList list = parse_frame_list(R"([{}, {"objects": {"1": {"visible": false}}}])");
    std::array<double, 2> fractions{};
    render_frames(
        scene, list.count, play({.frames = list}, scene),
        [&](Frame& frame) { fractions.at(frame.index) = frame.annotations.at(0).visible_fraction(); },
        {.annotate = true});
    CHECK(fractions[0] < 0.9);
    CHECK(fractions[1] > 0.99);
}

}  // namespace
}  // namespace tessera::test
