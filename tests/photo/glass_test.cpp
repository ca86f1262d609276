#include "photo/photo_scenes.hpp"

namespace tessera::test {
namespace {

constexpr int columns = 64;
constexpr float picture_width = 2;

/// A slab 1 thick, tilted about Z, between the camera and a floor that glows where x is above 0.
Scene slab_over_edge(const Material& glass, float tilt) {
    Scene scene = dark_photo(columns);
    scene.height = 2;
    scene.camera = from_above(picture_width * 2 / columns);
    scene.objects = {shape(make_box({8, 1, 8}), glass),
                     shape(make_plane(20), glowing(glm::vec3(1)), {10, -5, 0})};
    scene.objects[0].transform = make_transform(glm::vec3(0), {0, 0, tilt});
    scene.photo = plain_samples(32);
    return scene;
}

/// Where the picture shows the floor's edge, by channel. It looks only around `near`, since reflections
/// within the slab add fainter edges farther along.
glm::dvec3 edge_in(const Image& image, double near) {
    constexpr int reach = 6;
    const int middle = int(std::lround((near / picture_width + 0.5) * columns));
    const auto column = [&](int x) {
        return glm::dvec3(image.at<glm::vec4>(x, 0) + image.at<glm::vec4>(x, 1));
    };
    const glm::dvec3 dark = column(middle - reach - 1), lit = column(middle + reach);
    glm::dvec3 edge(middle + reach);
    for (int x = middle - reach; x < middle + reach; ++x) edge -= (column(x) - dark) / (lit - dark);
    return (edge / double(columns) - 0.5) * double(picture_width);
}

double snell_shift(double degrees, double ior) {
    const double outside = degrees * exact_pi / 180, inside = std::asin(std::sin(outside) / ior);
    return std::sin(outside - inside) / std::cos(inside);
}

TEST_CASE("A slab moves what lies behind it as Snell's law says") {
    const auto [tilt, ior] = GENERATE(table<float, float>({{20, 1.5f}, {45, 1.33f}, {45, 1.8f}}));
    CAPTURE(tilt, ior);
    const double edge =
        edge_in(light_of(slab_over_edge(solid_glass({.ior = ior}), tilt)), -snell_shift(tilt, ior)).y;
    CHECK(std::abs(edge + snell_shift(tilt, ior)) < 0.006);
}

TEST_CASE("A long rod of clear glass loses no light, however often it reflects it inside") {
    Scene scene = dark_photo(8);
    scene.environment = even_sky();
    scene.camera =
        Camera{.position = glm::dvec3(3, 3, 0), .target = glm::dvec3(0), .lens = Orthographic{0.2f}};
    scene.objects = {shape(make_box({1, 400, 1}), solid_glass(), {0, -200, 0})};
    scene.photo = plain_samples(16);
    CHECK(std::abs(mean_of(light_of(scene)).x - 1) < 0.03);
}

TEST_CASE("A thin wall moves nothing") {
    const Material thin{.model = Pbr{.transmission = 1}, .albedo = glm::vec3(1), .roughness = 0};
    CHECK(std::abs(edge_in(light_of(slab_over_edge(thin, 45)), 0).y) < 0.006);
}

TEST_CASE("Dispersion bends blue more than red") {
    // At an Abbe number of 2, the two indices lie (1.5 - 1) / 2 apart.
    const glm::dvec3 edges =
        edge_in(light_of(slab_over_edge(solid_glass({.dispersion = 10}), 45)), -snell_shift(45, 1.5));
    CHECK(largest_difference(-edges, {snell_shift(45, 1.375), snell_shift(45, 1.5), snell_shift(45, 1.625)}) <
          0.01);
}

TEST_CASE("Glass absorbs over the way that light really takes through it") {
    const glm::vec3 left(0.9f, 0.5f, 0.2f);
    const Material glass = solid_glass({.ior = 1, .attenuation_color = left, .attenuation_distance = 0.5f});
    const Image image = light_of(slab_over_edge(glass, 30));
    const double way = 1 / std::cos(exact_pi / 6);
    CHECK(largest_difference(image.at<glm::vec4>(columns - 1, 0),
                             glm::pow(glm::dvec3(left), glm::dvec3(way / 0.5))) < 0.003);
}

TEST_CASE("Under a lamp a glass ball casts a shadow, and a pane hardly any") {
    const auto light_behind = [](const MeshData& mesh) {
        Scene scene = dark_photo(2);
        scene.camera = from_above(0.1f, {0, 0, 0.7});
        scene.lights = {{.intensity = std::numbers::sqrt2_v<float>, .direction = {1, -1, 0}}};
        scene.photo.bounces = 0;
        scene.objects = {shape(make_plane(2), {.albedo = glm::vec3(1)}),
                         shape(mesh, solid_glass(), {-3, 3, 0})};
        return mean_of(light_of(scene)).x;
    };
    CHECK(light_behind(make_sphere(1, 32)) < 0.4);
    CHECK(light_behind(make_box({2, 0.1f, 2})) > 0.9);
}

TEST_CASE("Over a transparent background, clear glass is as opaque as it reflects") {
    Scene scene = slab_over_edge(solid_glass(), 0);
    scene.objects.pop_back();
    scene.background = glm::vec4(0);
    scene.environment = even_sky();
    scene.environment->sky = false;
    // Two faces that each reflect 4%, with the light that goes to and fro between them.
    CHECK(std::abs(mean_of(light_of(scene)).a - 2 * 0.04 / 1.04) < 0.004);
}

}  // namespace
}  // namespace tessera::test
