#include "shading/bumpy_floor.hpp"

namespace tessera::testing {
namespace {

/// The share of the light that the shadow lets through at each pixel; 1 where no light arrives anyway.
std::vector<double> visibility_in(Scene scene) {
    const Image shadowed = float_picture(scene);
    scene.lights->front().shadow.reset();
    const Image open = float_picture(scene);
    std::vector<double> shares;
    for (std::size_t i = 0; i < open.pixels<glm::vec4>().size(); ++i) {
        const double whole = open.pixels<glm::vec4>()[i].r;
        shares.push_back(whole > 0 ? shadowed.pixels<glm::vec4>()[i].r / whole : 1);
    }
    return shares;
}

/// A lone floor is never looked up in a shadow map, so this doubles it.
double least_visibility(Scene scene) {
    scene.objects.push_back(scene.objects.front());
    return std::ranges::min(visibility_in(scene));
}

struct Ball {
    glm::dvec3 center;
    double radius;

    /// How far a stretch of a ray passes from the surface; negative if it hits.
    [[nodiscard]] double clearance(const glm::dvec3& from, const glm::dvec3& direction, double length) const {
        const double along = std::clamp(glm::dot(center - from, direction), 0.0, length);
        return glm::distance(from + direction * along, center) - radius;
    }
};

/// Counts the pixels on `scene.objects[0]` that ray tracing puts clearly in or out of shadow,
/// and those drawn wrongly.
struct Verdict {
    int lit = 0, dark = 0, wrong = 0;

    Verdict(Scene scene, const std::vector<Ball>& balls, double blur) {
        for (const Ball& ball : balls)
            scene.objects.push_back(
                object_of(make_sphere(float(ball.radius), 32), {}, make_transform(ball.center)));
        Image depth(scene.width, scene.height, PixelFormat::r32f);
        Image ids(scene.width, scene.height, PixelFormat::r32u);
        Renderer().render(scene, {.depth = depth.view(), .ids = ids.view()});
        const std::vector<double> shares = visibility_in(scene);
        const Light& light = scene.lights->front();
        const glm::dmat4 to_world =
            glm::inverse(look_at(*scene.camera->position, *scene.camera->target, scene.camera->up));
        for (int y = 0; y < scene.height; ++y) {
            for (int x = 0; x < scene.width; ++x) {
                if (ids.at<std::uint32_t>(x, y) != 1) continue;
                const double distance = depth.at<float>(x, y);
                const glm::dvec2 aside = (glm::dvec2(x, y) + 0.5) * 2.0 / double(scene.width) - 1.0;
                const glm::dvec3 point =
                    to_world * glm::dvec4(glm::dvec3(aside.x, -aside.y, -1) * distance, 1);
                const glm::dvec3 to_light = light.type == LightType::directional
                                                ? -1e3 * glm::dvec3(light.direction)
                                                : glm::dvec3(light.position) - point;
                double clearance = 1e9;
                for (const Ball& ball : balls)
                    clearance = std::min(
                        clearance, ball.clearance(point, glm::normalize(to_light), glm::length(to_light)));
                if (std::abs(clearance) < blur * distance) continue;
                ++(clearance > 0 ? lit : dark);
                if (std::abs(shares[y * scene.width + x] - (clearance > 0 ? 1 : 0)) > 1e-5) ++wrong;
            }
        }
    }
};

}  // namespace

TEST_CASE("a flat floor has no acne under any filter, light, tilt or scale") {
    std::vector<ShadowSettings> filters = {{.size = 96, .disc_radius = 2},
                                           {.size = 96, .disc_radius = 20, .disc_taps = 8}};
    for (int pcf = 1; pcf <= 9; ++pcf) filters.push_back({96, pcf});
    for (const float scale : {0.001f, 1.0f, 1000.0f}) {
        for (const ShadowSettings& filter : filters) {
            for (int kind = 0; kind < 4; ++kind) {
                // A tilted floor slopes along the map's diagonal, where a box filter reaches farthest.
                for (const float tilt : {0.0f, 40.0f}) {
                    const glm::mat4 place = make_transform({}, {tilt, 0, 0}, glm::vec3(scale));
                    const glm::vec3 position = place * glm::vec4(3, filter.pcf % 2 == 0 ? 0.6f : 1.5f, 1, 1);
                    Light light{.type = LightType(kind % 3),
                                .position = position,
                                .falloff = Attenuation{1, 0, 0},
                                .direction = -position,
                                .cone = CutoffCone{40, 50},
                                .shadow = filter};
                    if (kind == 3) light.shadow->cascades = 3;
                    Scene scene = floor_scene(white_matte(), {light});
                    scene.width = scene.height = 32;
                    scene.objects[0].transform = place;
                    scene.camera->position = floor_eye * scale;
                    CAPTURE(scale, filter.pcf, filter.disc_radius, kind, tilt);
                    if (tilt > 0 && filter.disc_radius == 0 && filter.pcf <= 3) {
                        // Narrow boxes have only the normal offset by default,
                        // which their corner texel can exceed.
                        CHECK(least_visibility(scene) > 1 - 0.5 / 255);
                        scene.lights->front().shadow->receiver_plane = true;
                    }
                    CHECK(least_visibility(scene) == 1);
                }
            }
        }
    }
}

TEST_CASE("each kind of bias cures the acne that shows without it") {
    // The light is 63 degrees off the normal, so depth changes by two texels across each one.
    const auto least = [](const ShadowSettings& settings) {
        return least_visibility(floor_scene(white_matte(), {{.direction = {-2, -1, 0}, .shadow = settings}}));
    };
    CHECK(least({.size = 50, .normal_offset = 0}) < 0.8);
    CHECK(least({.size = 50, .normal_offset = 0, .bias = {.constant = 4}}) == 1);
    CHECK(least({.size = 50, .normal_offset = 0, .bias = {.slope = 2}}) == 1);
    CHECK(least({.size = 50, .normal_offset = 0, .bias = {.slope = 2, .clamp = 0.2f}}) < 0.8);
    CHECK(least({.size = 50, .pcf = 9, .normal_offset = 0.02f, .receiver_plane = false}) < 0.8);
    CHECK(least({.size = 50, .pcf = 9, .normal_offset = 0.02f}) == 1);
}

TEST_CASE("a point light's shadows agree with ray tracing all round a dome") {
    const glm::vec3 source(0.1f, -0.2f, 0.15f);
    Random random(3);
    std::vector<Ball> balls(24);
    for (Ball& ball : balls) ball = {source + glm::normalize(random.point(-1, 1)) * 1.2f, 0.25};
    for (const ShadowSettings& filter : {ShadowSettings{256}, ShadowSettings{512, 7}}) {
        Scene scene =
            floor_scene(white_matte(), {{.type = LightType::point, .position = source, .shadow = filter}},
                        make_sphere(2.5f));
        for (int face = 0; face < 6; ++face) {
            glm::vec3 ahead(0);
            ahead[face / 2] = face % 2 == 0 ? 1 : -1;
            scene.camera = Camera{-0.5f * ahead, ahead, {0.3f, 1, 0.2f}, Perspective{90}};
            const Verdict verdict(scene, balls, 0.03);
            CAPTURE(filter.pcf, face);
            CHECK(verdict.lit > 500);
            CHECK(verdict.dark > 20);
            CHECK(verdict.wrong == 0);
        }
    }
}

TEST_CASE("cascades agree with ray tracing from near to far, where one map of that size does not") {
    std::vector<Ball> balls;
    for (int i = 0; i < 8; ++i) {
        const double distance = 1.5 * std::pow(1.7, i);
        balls.push_back({glm::dvec3(i % 2 == 0 ? 0.4 : -0.4, 0.3, -1) * distance, 0.22 * distance});
    }
    Scene scene =
        floor_scene(white_matte(),
                    {{.direction = {0.2f, -1, 0.3f}, .shadow = ShadowSettings{.size = 512, .cascades = 4}}},
                    make_plane(200));
    scene.camera = Camera{glm::vec3(0, 0.6f, 0), glm::vec3(0, 0, -3), {0, 1, 0}, Perspective{90}};
    scene.width = scene.height = 128;
    const Verdict cascaded(scene, balls, 0.08);
    CHECK(cascaded.dark > 100);
    CHECK(cascaded.wrong == 0);
    scene.lights->front().shadow->cascades = 1;
    CHECK(Verdict(scene, balls, 0.08).wrong > 20);
}

TEST_CASE("a disc's penumbra is the share of a circle beyond the edge") {
    // The map spans the floor with 64 texels, so the disc's radius is 0.5.
    Scene scene = floor_scene(white_matte(), {{.shadow = ShadowSettings{.size = 64, .disc_radius = 8}}});
    scene.objects.push_back(object_of(make_plane(1), {}, make_transform({-1, 3, 0}, {}, {2, 1, 4})));
    const std::vector<double> shares = visibility_in(scene);
    for (int x = 16; x < 48; ++x) {
        double mean = 0;
        for (int y = 16; y < 48; ++y) mean += shares[y * floor_pixels + x] / 32;
        const double t = std::clamp((x - 31.5) / 8, -1.0, 1.0);
        CAPTURE(x);
        CHECK(mean ==
              Approx(0.5 + (t * std::sqrt(1 - t * t) + std::asin(t)) / std::numbers::pi).margin(0.025));
    }
}

TEST_CASE("skipping the filter away from edges loses no thin shadow") {
    // Facing the light, the receiver's plane changes nothing, so the plain filter is the truth.
    Scene scene = floor_scene(white_matte(), {{.shadow = ShadowSettings{256, 9}}});
    Random random(4);
    for (int i = 0; i < 20; ++i) {
        const glm::vec3 place = glm::vec3(0, 3, 0) + random.point(-1.2f, 1.2f) * glm::vec3(1, 0.1f, 1);
        scene.objects.push_back(object_of(make_plane(i == 0 ? 1.2f : 0.02f), {}, make_transform(place)));
    }
    const std::vector<double> soft = visibility_in(scene);
    scene.lights->front().shadow->receiver_plane = false;
    const std::vector<double> plain = visibility_in(scene);
    WorstError error;
    for (std::size_t i = 0; i < soft.size(); ++i) error.add(soft[i], plain[i]);
    CHECK(error.value < 1e-4);
    CHECK(std::ranges::min(soft) == 0);
}

TEST_CASE("the ground shows the share of light that is blocked, over a colour or over nothing") {
    // The only object is above the camera, and the ground lies far outside the scene's bounds.
    Scene scene =
        floor_scene({}, {{.intensity = 0.75f, .direction = {0.75f, -1, 0}, .shadow = ShadowSettings{256}}},
                    make_plane(1.5f));
    scene.objects[0].transform = make_transform({-2.5f, 4, 0});
    scene.ambient = glm::vec3(0.2f);
    scene.background = {0.2f, 0.5f, 0.9f, 1};
    scene.ground = Ground{.height = 0.0f, .opacity = 0.8f};
    constexpr double darkness = 0.8 * 0.6 / (0.6 + 0.2);
    const auto expected = [&](glm::dvec3 p) {
        const double outside = std::max(std::abs(p.x - 0.5), std::abs(p.z)) - 0.75;
        return std::abs(outside) < 0.05 ? left_out
                                        : glm::dvec3(scene.background) * (outside > 0 ? 1 : 1 - darkness);
    };
    CHECK(levels_off(scene, expected) < 1);
    scene.camera->lens = Orthographic{4};
    CHECK(levels_off(scene, expected) < 1);

    scene.background = glm::vec4(0);
    const Image image = render(scene);
    CHECK(image.at(40, 32) == Rgba8(0, 0, 0, std::lround(255 * darkness)));
    CHECK(image.at(8, 32) == Rgba8(0));
}

TEST_CASE("under automatic lights the ground gets a shadow, which leaves the object as it is") {
    Scene scene{.objects = {object_of(make_sphere(1, 16))},
                .background = glm::vec4(0),
                .width = 64,
                .height = 48,
                .samples = 1};
    scene.camera = {.position = glm::vec3(2, 3, 6)};
    const Image without = render(scene);
    scene.ground.emplace();
    const Image with = render(scene);
    const auto count = [](const Image& image, int least_alpha) {
        return std::ranges::count_if(image.pixels(),
                                     [&](const Rgba8& pixel) { return pixel.a >= least_alpha; });
    };
    CHECK(count(with, 255) == count(without, 255));
    CHECK(count(with, 20) > count(without, 20) + 30);
}

}  // namespace tessera::testing
