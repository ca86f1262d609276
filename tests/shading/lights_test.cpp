#include <tessera/shaders/lighting.hpp>

#include "shading/bumpy_floor.hpp"

namespace tessera::testing {
namespace {

constexpr glm::dvec3 bulb(0.3, 1, -0.2);

double cosine_to_bulb(const glm::dvec3& point) { return glm::normalize(bulb - point).y; }

Light steady_spot(const ConeLaw& cone) {
    return {.type = LightType::spot, .position = bulb, .falloff = Attenuation{1, 0, 0}, .cone = cone};
}

/// Four colours, in reading order.
TextureMap quartered_slide() {
    Image image(2, 2, PixelFormat::rgba32f);
    std::ranges::copy(std::to_array<glm::vec4>({{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, {1, 1, 0, 1}}),
                      image.pixels<glm::vec4>().begin());
    return {std::make_shared<Texture>(image), Sampler::nearest()};
}

/// `at` runs from -1 to 1, rightwards and downwards.
glm::dvec3 slide_color(const glm::dvec2& at) {
    if (std::max(std::abs(at.x), std::abs(at.y)) > 1) return glm::dvec3(0);
    if (at.y < 0) return at.x < 0 ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0);
    return at.x < 0 ? glm::dvec3(0, 0, 1) : glm::dvec3(1, 1, 0);
}

Vec3 shade_blinn_phong(const Surface& surface, const Lighting& lighting) {
    const ShadingModel model = Shading::blinn_phong;
    return BoundModel(model)(surface, lighting);
}

/// Blinn-Phong over every light, as if there were no grid.
Vec3 shade_without_culling(const Surface& surface, const Lighting& lighting) {
    Lighting all;
    all.lights = lighting.lights;
    return shade_blinn_phong(surface, all);
}

}  // namespace

TEST_CASE("each distance law follows its formula") {
    const auto off = [](const DistanceLaw& law, double (*factor)(double)) {
        const Light light{.type = LightType::point, .position = bulb, .falloff = law};
        return levels_off(floor_scene(white_matte(), {light}), [&](glm::dvec3 p) {
            return glm::dvec3(factor(glm::distance(p, bulb)) * cosine_to_bulb(p));
        });
    };
    CHECK(off(Attenuation{1, 0.5f, 2}, [](double d) { return 1 / (1 + 0.5 * d + 2 * d * d); }) < 1);
    CHECK(off(InverseSquare{2}, [](double d) { return saturated(1 - std::pow(d / 2, 4)) / (d * d); }) < 1);
    CHECK(off(LinearFalloff{1.25f, 2}, [](double d) { return saturated((2 - d) / 0.75); }) < 1);
    CHECK(off(LinearFalloff{1.5f, 1.5f}, [](double d) { return d < 1.5 ? 1.0 : 0.0; }) < 1);
    CHECK(off(PowerFalloff{2.5f}, [](double d) { return std::pow(saturated(1 - d / 2.5), 2); }) < 1);
    CHECK(off(PowerFalloff{2.5f, 0.7f}, [](double d) { return std::pow(saturated(1 - d / 2.5), 0.7); }) < 1);
}

TEST_CASE("each cone law follows its formula") {
    const auto off = [](const ConeLaw& law, double (*factor)(double)) {
        return levels_off(floor_scene(white_matte(), {steady_spot(law)}), [&](glm::dvec3 p) {
            return glm::dvec3(factor(std::acos(cosine_to_bulb(p))) * cosine_to_bulb(p));
        });
    };
    CHECK(off(CutoffCone{30, 60},
              [](double a) { return saturated((std::cos(a) - 0.5) / (std::sqrt(0.75) - 0.5)); }) < 1);
    CHECK(off(CosineCone{7.5f}, [](double a) { return std::pow(std::cos(a), 7.5); }) < 1);
    CHECK(off(AngleCone{55}, [](double a) { return std::pow(saturated(1 - glm::degrees(a) / 55), 3); }) < 1);
}

TEST_CASE("hemisphere lights add up, and can follow the camera") {
    const Light day{.type = LightType::hemisphere,
                    .intensity = 0.5f,
                    .sky = {0.2f, 0.4f, 1},
                    .ground = {0.6f, 0.1f, 0},
                    .up = {3, 4, 0}};
    // The camera's up is the world's -Z.
    const Light red{.type = LightType::hemisphere, .space = LightSpace::camera, .sky = {0.3f, 0, 0}};
    CHECK(levels_off(floor_scene(white_matte(), {day, red}, bumpy_floor()), [&](glm::dvec3 p) {
              const glm::dvec3 n = dome_normal(p);
              return 0.5 * glm::mix(glm::dvec3(day.ground), glm::dvec3(day.sky),
                                    (0.6 * n.x + 0.8 * n.y + 1) / 2) +
                     glm::dvec3(red.sky) * (1 - n.z) / 2.0;
          }) < 1);
}

TEST_CASE("a projector shows its image upright, and nothing outside it") {
    Light light = steady_spot(CutoffCone{49, 50});
    light.projector = quartered_slide();
    light.up = {0, 0, -1};
    CHECK(levels_off(floor_scene(white_matte(), {light}), [](glm::dvec3 p) {
              const glm::dvec2 at = glm::dvec2(p.x - bulb.x, p.z - bulb.z) / std::tan(glm::radians(50.0));
              if (glm::length(at) > 0.95 && glm::length(at) < 1.01) return left_out;
              return glm::length(at) < 1 ? slide_color(at) * cosine_to_bulb(p) : glm::dvec3(0);
          }) < 1);

    light.type = LightType::directional;
    light.projector_height = 3;
    CHECK(levels_off(floor_scene(white_matte(), {light}), [](glm::dvec3 p) {
              return slide_color(glm::dvec2(p.x - bulb.x, p.z - bulb.z) / 1.5);
          }) < 1);
}

TEST_CASE("culling lights changes no bit of the picture") {
    Random random(7);
    std::vector<Light> lights = {{.intensity = 0.1f}};
    for (int i = 0; i < 200; ++i) {
        const float reach = random.real(0.2f, 1.2f);
        const std::array<DistanceLaw, 4> laws = {PowerFalloff{reach}, LinearFalloff{0, reach},
                                                 InverseSquare{reach}, Attenuation{}};
        const std::array<ConeLaw, 3> cones = {CutoffCone{5, random.real(5, 150)}, CosineCone{2},
                                              AngleCone{40}};
        lights.push_back({.type = i % 5 < 2 || i % 4 == 3 ? LightType::spot : LightType::point,
                          .color = random.point(0, 1),
                          .position = random.point(-2.5f, 2.5f) * glm::vec3(1, 0.3f, 1),
                          .falloff = laws[i % 4],
                          .direction = random.point(-1, 1),
                          .cone = cones[i % 3]});
    }
    Scene scene = floor_scene(white_matte(), lights, make_torus(1.2f, 0.7f, 24));
    scene.objects.push_back(object_of(make_plane(6)));
    // Both pictures go through the same shader variant.
    for (Object& object : scene.objects) object.material.set(&Material::model, shade_blinn_phong);
    const Image culled = float_picture(scene, 2);
    for (Object& object : scene.objects) object.material.set(&Material::model, shade_without_culling);
    CHECK(float_picture(scene, 1) == culled);
}

TEST_CASE("the light grid leaves out distant lights") {
    Lighting lighting;
    for (int i = 0; i < 100; ++i)
        lighting.add({.type = LightType::point, .position = {i, 0, 0}, .falloff = PowerFalloff{0.5f}});
    lighting.grid.build(lighting.lights, {glm::vec3(-100), glm::vec3(100)});
    std::vector<float> visited;
    for_each_light(glm::vec3(70, 0, 0), lighting,
                   [&](const PreparedLight& light) { visited.push_back(light.position.x); });
    CHECK(visited == std::vector<float>{70});
}

TEST_CASE("a beam gathers the light along each ray, as far as the first surface") {
    Light light = steady_spot(CutoffCone{15, 25});
    light.position = {-2.5f, 0.4f, 0.2f};
    light.direction = {1, 0.05f, 0};
    light.falloff = PowerFalloff{4.5f, 1};
    light.beam = 0.4f;
    Material black;
    black.albedo = glm::vec3(0);
    const auto gathered = [&](const glm::dvec3& from, const glm::dvec3& to) {
        constexpr int steps = 200;
        const double inner = std::cos(glm::radians(15.0));
        const double outer = std::cos(glm::radians(25.0));
        double sum = 0;
        for (int i = 0; i < steps; ++i) {
            const glm::dvec3 ray = glm::mix(from, to, (i + 0.5) / steps) - glm::dvec3(light.position);
            const double cosine = glm::dot(glm::normalize(ray), glm::normalize(glm::dvec3(light.direction)));
            sum += saturated((cosine - outer) / (inner - outer)) * saturated(1 - glm::length(ray) / 4.5);
        }
        return glm::dvec3(0.4 * sum * glm::distance(from, to) / steps);
    };
    Scene scene = floor_scene(black, {light});
    scene.camera->near = 0.001f;
    CHECK(levels_off(scene, [&](glm::dvec3 p) { return gathered(floor_eye, p); }) < 1.5);

    scene.camera->lens = Orthographic{4};
    scene.samples = 4;
    const auto from_above = [&](glm::dvec3 p) { return gathered({p.x, 2, p.z}, p); };
    CHECK(levels_off(scene, from_above) < 1.5);

    // A wall, edge-on to the camera, leaves the air behind it dark.
    scene.objects.push_back(object_of(make_plane(4), black, make_transform({0, 0, 0}, {0, 0, 90})));
    scene.lights->front().shadow = ShadowSettings{128};
    CHECK(levels_off(scene, [&](glm::dvec3 p) { return p.x > 0 ? glm::dvec3(0) : from_above(p); }) < 3);
}

TEST_CASE("lights that cannot be drawn are refused by name") {
    const auto refuses = [](const std::vector<Light>& lights, const char* cause) {
        CHECK_THROWS_WITH(render(floor_scene({}, lights)), ContainsSubstring(cause));
    };
    refuses({{}, {.type = LightType::hemisphere, .up = glm::vec3(0)}}, "light 1: up");
    refuses({{.type = LightType::hemisphere, .shadow = ShadowSettings{}}}, "casts no shadow");
    refuses({{.type = LightType::point, .falloff = PowerFalloff{0}}}, "falloff");
    refuses({{.type = LightType::point, .projector = quartered_slide()}}, "projector");
    refuses({{.shadow = ShadowSettings{.disc_radius = NAN}}}, "disc_radius");
    refuses({{.shadow = ShadowSettings{.cascades = 9}}}, "cascades");
    refuses(std::vector(1000, Light{.type = LightType::point, .shadow = ShadowSettings{}}), "2 GiB");
}

}  // namespace tessera::testing
