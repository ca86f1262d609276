// Glass against the laws of optics, worked out here in doubles.
#include <tessera/shaders/transmission.hpp>

#include "glass/glass_scene.hpp"

namespace tessera::testing {
namespace {

/// Fresnel's equations for unpolarised light that comes from the air.
double exact_reflectance(double cosine, double ior) {
    const double inside = std::sqrt(1 - (1 - cosine * cosine) / (ior * ior));
    const double across = (cosine - ior * inside) / (cosine + ior * inside);
    const double along = (ior * cosine - inside) / (ior * cosine + inside);
    return (across * across + along * along) / 2;
}

struct TracedRay {
    glm::dvec3 landing;
    double share;
};

/// Through the unit ball at the origin, and on to the wall.
TracedRay through_ball(const glm::dvec3& origin, const glm::dvec3& direction, double ior) {
    const double to_middle = -glm::dot(origin, direction);
    const glm::dvec3 entry =
        origin + direction * (to_middle - std::sqrt(1 - glm::dot(origin, origin) + to_middle * to_middle));
    const glm::dvec3 inside = glm::refract(direction, entry, 1 / ior);
    const glm::dvec3 exit = entry - 2 * glm::dot(entry, inside) * inside;
    const glm::dvec3 outside = glm::refract(inside, -exit, ior);
    return {exit + outside * ((wall_z - exit.z) / outside.z),
            std::pow(1 - exact_reflectance(-glm::dot(direction, entry), ior), 2)};
}

glm::dvec2 place_of_pixel(int x, int y) {
    return glm::dvec2(x + 0.5, y + 0.5) * glm::dvec2(4, -4) / double(glass_pixels) + glm::dvec2(-2, 2);
}

/// The deviation of a Gaussian that would blur an edge down the middle of the picture as much, in scene
/// units.
double blur_of_edge(const Image& image) {
    const double dark = color_at(image, 0).r;
    const double bright = color_at(image, image.width() - 1).r;
    double misplaced = 0;
    for (int x = 0; x < image.width(); ++x) {
        const double share = (color_at(image, x).r - dark) / (bright - dark);
        misplaced += std::abs(share - (x < image.width() / 2 ? 0 : 1)) * 4 / image.width();
    }
    return misplaced * std::sqrt(std::numbers::pi / 2);
}

}  // namespace

TEST_CASE("a thin pane lets through what it neither reflects nor tints away") {
    const float ior = GENERATE(1.0f, 1.33f, 1.5f, 2.42f);
    const float amount = GENERATE(1.0f, 0.4f);
    const glm::vec3 tint(0.9f, 0.5f, 0.2f);
    const Image image =
        linear_picture(glass_scene({wall(), pane(glass({.ior = ior, .transmission = amount}, tint), {})}));
    CHECK(difference(color_at(image), glm::dvec3(tint) * (amount * (1 - exact_reflectance(1, ior)))) < 2e-3);
}

TEST_CASE("metal lets nothing through, and a map's red channel says where glass is") {
    Material metal = glass();
    metal.metallic = 1;
    CHECK(color_at(linear_picture(glass_scene({wall(), pane(metal, {})}))) == glm::dvec3(0));

    const Material mapped = glass({.transmission_map = map_of({{0, 1, 1, 1}, {0.5f, 0, 0, 1}})});
    const Image image = linear_picture(glass_scene({wall(), pane(mapped, {})}));
    CHECK(color_at(image, 24) == glm::dvec3(0));
    CHECK(difference(color_at(image, 40), glm::dvec3(head_on / 2)) < 2e-3);
}

TEST_CASE("a volume absorbs by Beer and Lambert's law, with its thickness scaled as its mesh is") {
    const float scale = GENERATE(0.25f, 1.0f, 2.0f);
    const glm::vec3 color(0.1f, 0.5f, 0.9f);
    const Material material = glass({.thickness = 2,
                                     .thickness_map = map_of({{0, 0.5f, 0, 1}}),
                                     .attenuation_color = color,
                                     .attenuation_distance = 0.8f});
    const Object slab = object_of(make_box(glm::vec3(1)), material, make_transform({}, {}, {2, 2, scale}));
    const glm::dvec3 expected = glm::exp(glm::log(glm::dvec3(color)) * (scale / 0.8)) * head_on * head_on;
    CHECK(difference(color_at(linear_picture(glass_scene({wall(), slab}))), expected) < 2e-3);
}

TEST_CASE("absorption has no trouble with black, or with no distance at all") {
    const Transmission dark{.attenuation_color = {0, 0.5f, 1}, .attenuation_distance = 1};
    const auto first_lane = [](const Vec3& v) { return glm::vec3(v.x[0], v.y[0], v.z[0]); };
    CHECK(first_lane(dark.transmittance(0)) == glm::vec3(1));
    CHECK(difference(first_lane(dark.transmittance(3)), glm::vec3(0, 0.125f, 1)) < 1e-5);
}

TEST_CASE("a ball is a lens, and each colour has its own index") {
    const bool in_perspective = GENERATE(false, true);
    const float dispersion = GENERATE(0.0f, 8.0f);
    Scene scene =
        glass_scene({wall({.model = PlaceAsColor{}}),
                     object_of(make_sphere(1, 128), glass({.thickness = 2, .dispersion = dispersion}))});
    if (in_perspective) scene.camera->lens = Perspective{float(glm::degrees(2 * std::atan(2 / 6.0)))};
    const Image image = linear_picture(scene);

    const double half_spread = 0.5 * dispersion / 40;
    WorstError error;
    for (int y = 0; y < glass_pixels; ++y) {
        for (int x = 0; x < glass_pixels; ++x) {
            const glm::dvec2 place = place_of_pixel(x, y);
            if (glm::length(place) > 0.6) continue;
            const glm::dvec3 origin(in_perspective ? glm::dvec2(0) : place, 6);
            const glm::dvec3 direction = glm::normalize(glm::dvec3(place, 0) - origin);
            const TracedRay green = through_ball(origin, direction, 1.5);
            const glm::dvec3 landings(through_ball(origin, direction, 1.5 - half_spread).landing.x,
                                      green.landing.y,
                                      through_ball(origin, direction, 1.5 + half_spread).landing.x);
            error.add((color_at(image, x, y) / green.share - 0.5) / 0.05, landings);
        }
    }
    CAPTURE(in_perspective, dispersion);
    // Rays land up to 1.5 from the axis. Schlick's approximation of the share accounts for 0.07.
    CHECK(error.value < 0.12);
}

TEST_CASE("a tilted slab shifts what is behind it by Snell's law") {
    const double angle = glm::radians(30.0);
    const Object slab =
        object_of(make_box({3, 3, 1}), glass({.thickness = 1}), make_transform({}, {0, 30, 0}));
    const glm::dvec3 seen = color_at(linear_picture(glass_scene({wall({.model = PlaceAsColor{}}), slab})));
    const double inside = std::asin(std::sin(angle) / 1.5);
    const glm::dvec2 place = place_of_pixel(glass_pixels / 2, glass_pixels / 2);
    // Nothing moves in y, so green tells the share that got through.
    const double share = seen.g / (0.5 + 0.05 * place.y);
    CHECK(difference((seen.r / share - 0.5) / 0.05, place.x - std::sin(angle - inside) / std::cos(inside)) <
          0.005);
}

TEST_CASE("roughness blurs more with distance and with the index, and not at all at an index of 1") {
    const auto blur = [](float roughness, float ior, float distance) {
        Scene scene = glass_scene(
            {wall(glowing(glm::vec3(0))), pane(glowing(glm::vec3(1)), {5, 0, wall_z + 0.001f}, 10),
             pane(glass({.ior = ior}, glm::vec3(1), roughness), {0, 0, wall_z + distance}, 10)});
        scene.width = scene.height = 2 * glass_pixels;
        return blur_of_edge(linear_picture(scene));
    };
    CHECK(blur(0, 1.5f, 2) < 1e-3);
    CHECK(blur(0.8f, 1, 2) < 1e-3);
    for (const auto& [roughness, ior, distance] :
         {std::tuple(0.3f, 1.5f, 2.0f), {0.3f, 1.5f, 4.0f}, {0.3f, 2.4f, 2.0f}, {0.5f, 1.5f, 2.0f}}) {
        // Half of GGX's slopes are below roughness^2, each side turns a ray by (ior - 1) times its slope, and
        // half of a round Gaussian lies within 1.177 deviations.
        const double expected = roughness * roughness * (ior - 1) * std::sqrt(2.0) * distance / 1.177;
        CAPTURE(roughness, ior, distance);
        CHECK(difference(blur(roughness, ior, distance) / expected, 1) < 0.25);
    }
}

TEST_CASE("in a white furnace, clear glass of any kind cannot be seen") {
    const float roughness = GENERATE(0.0f, 0.4f, 1.0f);
    const Pbr layers =
        GENERATE(Pbr{}, Pbr{.transmission = 0.5f}, Pbr{.thickness = 1},
                 Pbr{.ior = 2.4f, .thickness = 1, .dispersion = 2}, Pbr{.clearcoat = 1, .thickness = 1});
    const Material material = glass(layers, glm::vec3(1), roughness);
    Scene scene = glass_scene(
        {object_of(make_sphere(1, 128), material, make_transform({-0.5f, 0, 1})),
         object_of(make_box(glm::vec3(1.8f)), material, make_transform({0.4f, 0, -1}, {50, 20, 0}))});
    scene.environment = {
        .map = std::make_shared<CubeMap>(CubeMap::from_function(8, [](const Vec3&) { return Vec3(0.5f); }))};
    const Image image = linear_picture(scene);
    WorstError error;
    for (const glm::vec4& pixel : image.pixels<glm::vec4>()) error.add(pixel, glm::vec4(0.5f, 0.5f, 0.5f, 1));
    CHECK(error.value < 0.005);
}

TEST_CASE("rough glass glows with a lamp behind it, and clear glass does not") {
    const auto seen = [](float roughness, float lamp_z) {
        Scene scene = glass_scene({pane(glass({}, glm::vec3(1), roughness), {})});
        scene.background = {0, 0, 0, 1};
        scene.lights = {{.direction = {0.02f, 0, -lamp_z}}};
        return color_at(linear_picture(scene)).r;
    };
    CHECK(seen(0, -1) == 0);
    // GGX's peak, times pi, is 1 / (4 alpha^2).
    const double alpha = 0.8 * 0.8 * 0.5 / std::sqrt(2.0);
    CHECK(difference(seen(0.8f, -1) * 4 * alpha * alpha, 1) < 0.05);
}

}  // namespace tessera::testing
