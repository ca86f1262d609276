// The extensions of the pbr model, each against its own formula in double precision and in a white furnace.
#include <complex>
#include <random>

#include "effects/pbr_reference.hpp"

namespace tessera::test {
namespace {

class Draws {
public:
    float unit() { return float(random_() % 1001) / 1000; }
    glm::vec3 color() { return {unit(), unit(), unit()}; }
    glm::dvec3 direction(double most_tilt) {
        const double tilt = unit() * most_tilt;
        return polar(tilt, unit() * 7.0);
    }

private:
    std::mt19937 random_{1};
};

double strongest(const glm::dvec3& color) { return std::max({color.x, color.y, color.z}); }

/// pi times the "Charlie" BRDF times N.L, as KHR_materials_sheen writes it.
double reference_sheen(const glm::dvec3& l, const glm::dvec3& v, double roughness) {
    if (l.y <= 0) return 0;
    const double alpha = roughness * roughness;
    const auto fit = [&](double x) {
        const auto between = [&](double rough, double smooth) {
            return glm::mix(rough, smooth, std::pow(1 - alpha, 2));
        };
        return between(21.5473, 25.3245) /
                   (1 + between(3.82987, 3.32435) * std::pow(x, between(0.19823, 0.16801))) +
               between(-1.97760, -1.27393) * x + between(-4.32054, -4.85967);
    };
    const auto lambda = [&](double x) { return std::exp(x < 0.5 ? fit(x) : 2 * fit(0.5) - fit(1 - x)); };
    const double sine = std::sin(std::acos(glm::normalize(l + v).y));
    const double distribution = (2 + 1 / alpha) * std::pow(sine, 1 / alpha) / (2 * exact_pi);
    return exact_pi * l.y * distribution / ((1 + lambda(v.y) + lambda(l.y)) * 4 * v.y * l.y);
}

glm::dvec3 sheen_under(const LightField& light, const glm::dvec3& v, double roughness) {
    return integral_over_sphere(
               [&](const glm::dvec3& l) { return light(l) * reference_sheen(l, v, roughness); }, 60) /
           exact_pi;
}

/// Airy's sum over all bounces in a film, wavelength by wavelength, weighted by the eye's response.
glm::dvec3 reference_film(const glm::dvec3& base_r0, double ior, double nanometres, double cosine) {
    struct Gaussian {
        int channel;
        double height, center, variance;
    };
    // KHR_materials_iridescence's fit of the colour matching functions, by waves per metre.
    constexpr std::array<Gaussian, 4> response{{{0, 5.4856e-13, 1.6810e6, 4.3278e9},
                                                {0, 9.7470e-14, 2.2399e6, 4.5282e9},
                                                {1, 4.4201e-13, 1.7953e6, 9.3046e9},
                                                {2, 5.2481e-13, 2.2084e6, 6.6121e9}}};
    const glm::dmat3 rgb_of_xyz(3.2404542, -0.9692660, 0.0556434, -1.5371385, 1.8760108, -0.2040259,
                                -0.4985314, 0.0415560, 1.0572252);
    const double inside = std::cos(std::asin(std::sin(std::acos(cosine)) / ior));
    const double top = reference_fresnel(std::pow((ior - 1) / (ior + 1), 2), cosine);
    glm::dvec3 result;
    for (int c = 0; c < 3; ++c) {
        const double base_ior = (1 + std::sqrt(base_r0[c])) / (1 - std::sqrt(base_r0[c]));
        const double bottom = reference_fresnel(std::pow((ior - base_ior) / (ior + base_ior), 2), inside);
        // The series' constant term counts as grey.
        const double mean = top + (1 - top) * (1 - top) * bottom / (1 - top * bottom);
        glm::dvec3 xyz(0);
        constexpr double step = 1e4;
        for (int i = 100; i < 300; ++i) {
            const double waves = i * step;
            const std::complex<double> delayed =
                std::copysign(std::sqrt(bottom), ior - base_ior) *
                std::polar(1.0, 4 * exact_pi * ior * nanometres * 1e-9 * inside * waves);
            const double reflected = std::norm((delayed - std::sqrt(top)) / (1.0 - std::sqrt(top) * delayed));
            for (const Gaussian& band : response) {
                xyz[band.channel] += (reflected - mean) * step * band.height / std::sqrt(2.0) / 1.0685e-7 *
                                     std::exp(-std::pow(waves - band.center, 2) / (4 * band.variance));
            }
        }
        result[c] = std::clamp(mean + (rgb_of_xyz * xyz)[c], 0.0, 1.0);
    }
    return result;
}

glm::dvec3 floor_under(const std::shared_ptr<const CubeMap>& map, const Material& material,
                       const glm::dvec3& v) {
    Scene scene = floor_seen_from(v, material);
    scene.environment = {.map = map, .sky = false};
    return center_light(scene);
}

const std::shared_ptr<const CubeMap>& white_environment() {
    static const auto white = panorama_of([](const glm::dvec3&) { return glm::dvec3(1); }, 8);
    return white;
}

void check_close(const glm::dvec3& found, const glm::dvec3& expected, double tolerance) {
    CHECK(largest_difference(found, expected) < tolerance * (1 + glm::length(expected)));
}

}  // namespace

TEST_CASE("ior and specular change a non-metal's Fresnel term as in glTF") {
    Draws draw;
    for (int i = 0; i < 100; ++i) {
        const Pbr layers{.ior = i % 10 == 0 ? 0 : 1 + 2 * draw.unit(),
                         .specular_weight = draw.unit(),
                         .specular_color = draw.color() * (i % 3 == 0 ? 30.0f : 1.0f)};
        const Material material{.model = layers,
                                .albedo = draw.color(),
                                .metallic = i % 2 == 0 ? 0 : draw.unit(),
                                .roughness = 0.1f + 0.9f * draw.unit()};
        const glm::dvec3 v = draw.direction(0.4);
        const glm::dvec3 l = draw.direction(1.5);
        const double v_dot_h = glm::dot(v, glm::normalize(l + v));
        const double lobe = exact_pi * reference_lobe(floor_normal, l, v, material.roughness);
        const double r0 = std::pow((layers.ior - 1.0) / (layers.ior + 1.0), 2);
        glm::dvec3 fresnel, metal;
        for (int c = 0; c < 3; ++c) {
            fresnel[c] = layers.specular_weight *
                         reference_fresnel(std::min(r0 * layers.specular_color[c], 1.0), v_dot_h);
            metal[c] = lobe * reference_fresnel(material.albedo[c], v_dot_h);
        }
        const glm::dvec3 dielectric = fresnel * lobe + glm::dvec3(material.albedo) * (1 - strongest(fresnel));
        CAPTURE(i);
        check_close(lit_floor(material, l, v), glm::mix(dielectric, metal, double(material.metallic)) * l.y,
                    0.002);
    }
}

TEST_CASE("sheen under a light is the Charlie lobe, over a base that gets what it leaves") {
    Draws draw;
    for (int i = 0; i < 40; ++i) {
        const Pbr layers{.sheen_color = draw.color(), .sheen_roughness = 0.25f + 0.75f * draw.unit()};
        const Material material{
            .model = layers, .albedo = draw.color(), .emission = {0, 0, 0.25f}, .metallic = 1};
        const glm::dvec3 v = draw.direction(1.4);
        const glm::dvec3 l = draw.direction(1.55);
        const double albedo =
            sheen_under([](const glm::dvec3&) { return glm::dvec3(1); }, v, layers.sheen_roughness).x;
        const glm::dvec3 color = layers.sheen_color;
        CAPTURE(i);
        check_close(lit_floor(material, l, v),
                    color * reference_sheen(l, v, layers.sheen_roughness) +
                        reference_pbr(material, l, v) * (1 - strongest(color) * albedo) +
                        glm::dvec3(material.emission),
                    0.003);
    }
}

TEST_CASE("sheen under an environment is near the lobe's integral") {
    const auto map = panorama_of(compass, 64);
    for (const float roughness : {0.3f, 0.6f, 1.0f}) {
        const Material material{
            .model = Pbr{.specular_weight = 0, .sheen_color = glm::vec3(1), .sheen_roughness = roughness},
            .albedo = glm::vec3(0)};
        for (const double tilt : {0.0, 0.8, 1.3}) {
            const glm::dvec3 v = polar(tilt, 0.5);
            const glm::dvec3 expected = sheen_under(compass, v, roughness);
            CAPTURE(roughness, tilt);
            CHECK(largest_difference(floor_under(map, material, v), expected) <
                  0.2 * glm::length(expected) + 0.001);
        }
    }
}

TEST_CASE("a thin film reflects what its waves add up to, under a light and under an environment") {
    Draws draw;
    for (int i = 0; i < 100; ++i) {
        const Pbr layers{.iridescence = i % 3 == 0 ? draw.unit() : 1,
                         .iridescence_ior = 1.1f + 0.7f * draw.unit(),
                         .iridescence_thickness_max = 20 + 1000 * draw.unit()};
        Material material{.model = layers,
                          .albedo = draw.color() * 0.6f + 0.01f,
                          .metallic = float(i % 2),
                          .roughness = 0.2f + 0.8f * draw.unit()};
        if (material.metallic == 0) material.albedo = glm::vec3(0);
        const glm::dvec3 r0 = material.metallic == 1 ? material.albedo : material.fresnel_r0;
        const auto fresnel = [&](double cosine) {
            return glm::mix(
                r0 + (1.0 - r0) * reference_fresnel(0, cosine),
                reference_film(r0, layers.iridescence_ior, layers.iridescence_thickness_max, cosine),
                double(layers.iridescence));
        };
        const glm::dvec3 v = draw.direction(1.0);
        const glm::dvec3 l = draw.direction(1.0);
        const double lobe = exact_pi * reference_lobe(floor_normal, l, v, material.roughness) * l.y;
        CAPTURE(i);
        // The model stops at the series' second term.
        constexpr double later_terms = 0.008;
        CHECK(largest_difference(lit_floor(material, l, v) / lobe,
                                 fresnel(std::min(glm::dot(v, glm::normalize(l + v)), 1.0))) < later_terms);
        material.roughness = 0;
        CHECK(largest_difference(floor_under(white_environment(), material, v), fresnel(v.y)) < later_terms);
    }
}

TEST_CASE("diffuse transmission moves matte light from the lit side to the other") {
    const Pbr layers{
        .specular_weight = 0, .diffuse_transmission = 0.25f, .diffuse_transmission_color = {1, 0.5f, 0.2f}};
    const Material material{.model = layers, .albedo = {0.2f, 0.8f, 0.4f}};
    const glm::dvec3 back = glm::dvec3(layers.diffuse_transmission_color) * 0.25;
    const glm::dvec3 front = glm::dvec3(material.albedo) * 0.75;
    const glm::dvec3 v = polar(0.7, 1);
    const glm::dvec3 l = polar(0.9, 3);
    check_close(lit_floor(material, l, v), front * l.y, 1e-5);
    check_close(lit_floor(material, -l, v), back * l.y, 1e-5);
    check_close(lit_floor(material, l, -v), back * l.y, 1e-5);
    // The cosine-weighted mean of a direction is 2/3 of the normal.
    check_close(floor_under(panorama_of(compass, 64), material, v),
                front * glm::dvec3(0.5, 5.0 / 6, 0.5) + back * glm::dvec3(0.5, 1.0 / 6, 0.5), 0.005);

    Material metal = material;
    metal.metallic = 1;
    CHECK(lit_floor(metal, -l, v) == glm::dvec3(0));
}

TEST_CASE("a translucent sheet shows the shadows that fall on its back, and does not shade itself") {
    Scene scene =
        floor_seen_from(floor_normal, {.model = Pbr{.specular_weight = 0, .diffuse_transmission = 1}});
    scene.lights = {{.direction = polar(0.5, 0)}};
    scene.lights->front().shadow.emplace().size = 64;
    scene.objects.push_back(shape(make_box(), {}, {6, -2, 0}));
    CHECK(center_light(scene).x == Approx(std::cos(0.5)).margin(1e-4));
    scene.objects.push_back(shape(make_plane(6), {}, {0, -2, 0}));
    CHECK(center_light(scene).x == 0);
}

TEST_CASE("each layer's maps multiply its factors, by the channels that glTF names") {
    const Pbr plain{.specular_weight = 0.4f,
                    .specular_color = {0.2f, 0.5f, 0.7f},
                    .sheen_color = {0.2f, 0.5f, 0.7f},
                    .sheen_roughness = 0.4f,
                    .iridescence = 0.2f,
                    .iridescence_thickness_max = 250,
                    .diffuse_transmission = 0.4f,
                    .diffuse_transmission_color = {0.2f, 0.5f, 0.7f}};
    const TextureMap map = flat_map({0.2f, 0.5f, 0.7f, 0.4f});
    const Pbr mapped{.specular_weight_map = map,
                     .specular_color_map = map,
                     .sheen_color = glm::vec3(1),
                     .sheen_color_map = map,
                     .sheen_roughness = 1,
                     .sheen_roughness_map = map,
                     .iridescence = 1,
                     .iridescence_map = map,
                     .iridescence_thickness_map = map,
                     .diffuse_transmission = 1,
                     .diffuse_transmission_map = map,
                     .diffuse_transmission_color_map = map};
    const glm::dvec3 v = polar(1.1, 0);
    for (const glm::dvec3& l : {polar(1.2, 0.3), polar(1.1, 3), polar(2.5, 0)})
        check_close(lit_floor({.model = mapped}, l, v), lit_floor({.model = plain}, l, v), 1e-4);
}

TEST_CASE("white layers never gain energy in a furnace of lights, and vanish in a white environment") {
    const std::array<Pbr, 8> kinds{
        {{.ior = 2.4f},
         {.specular_weight = 0.5f, .specular_color = glm::vec3(12)},
         {.sheen_color = glm::vec3(1), .sheen_roughness = 0.2f},
         {.sheen_color = glm::vec3(1), .sheen_roughness = 1},
         {.iridescence = 1},
         {.iridescence = 1, .iridescence_ior = 1.8f, .iridescence_thickness_max = 250},
         {.diffuse_transmission = 0.6f},
         {.clearcoat = 1,
          .clearcoat_roughness = 0.4f,
          .ior = 1.8f,
          .sheen_color = glm::vec3(0.5f),
          .sheen_roughness = 0.5f,
          .diffuse_transmission = 1}}};
    const std::size_t kind = GENERATE(range(0, 8));
    const Material material{.model = kinds[kind], .albedo = glm::vec3(1), .roughness = GENERATE(0.35f, 1.0f)};
    std::vector<Light> lights = furnace_lights();
    if (kinds[kind].diffuse_transmission > 0) {
        for (const Light& above : furnace_lights())
            lights.push_back({.intensity = above.intensity, .direction = -above.direction});
    }
    for (const double tilt : {0.0, 1.0, 1.4, 1.52}) {
        CAPTURE(kind, material.roughness, tilt);
        // A coloured reflection takes as much from the base as its strongest channel does.
        CHECK(strongest(floor_under(white_environment(), material, polar(tilt, 0.7))) ==
              Approx(1).margin(1e-3));
        Scene scene = floor_seen_from(polar(tilt, 0.7), material);
        scene.lights = lights;
        const double reflected = strongest(center_light(scene));
        CHECK(reflected < 1.01);
        CHECK(reflected > 0.6);
    }
}

TEST_CASE("layers give finite light that is not negative, at the ends of their ranges") {
    constexpr float most = std::numeric_limits<float>::max();
    const bool is_low = GENERATE(false, true);
    const Pbr layers{.anisotropy = GENERATE(0.0f, 1.0f),
                     .ior = is_low ? 1 : most,
                     .specular_color = glm::vec3(is_low ? 0 : most),
                     .sheen_color = glm::vec3(1),
                     .sheen_roughness = is_low ? 0.0f : 1.0f,
                     .iridescence = 1,
                     .iridescence_ior = is_low ? 1 : most,
                     .iridescence_thickness_max = GENERATE(0.0f, 1.0f, std::numeric_limits<float>::max()),
                     .diffuse_transmission = 0.5f};
    Scene scene = dark_scene(32);
    scene.camera = {.position = glm::vec3(0, 0, 3), .target = glm::vec3(0), .lens = Orthographic{2.1f}};
    scene.lights = {{.direction = {0, 0, 1}}, {.direction = {0, 0, -1}}, {.direction = {1, 0, 0}}};
    scene.environment = {.map = white_environment(), .sky = false};
    scene.objects = {shape(make_sphere(1, 12), {.model = layers,
                                                .albedo = {0, 0.5f, 1},
                                                .normal_map = flat_map({0.9f, 0.5f, 0.7f, 1}),
                                                .metallic = 0.5f,
                                                .roughness = 0})};
    const Image image = light_of(scene);
    CHECK(std::ranges::all_of(image.pixels<float>(),
                              [](float value) { return value >= 0 && std::isfinite(value); }));
}

TEST_CASE("a rough reflection of the environment is near the lobe's integral, round or brushed") {
    const LightField light = [](const glm::dvec3& d) { return compass(d) * compass(d); };
    const auto map = panorama_of(light, 64);
    const float anisotropy = GENERATE(0.0f, 0.3f, 0.7f);
    const float metallic = GENERATE(0.0f, 1.0f);
    for (const float roughness : {0.3f, 0.6f}) {
        const Material material{.model = Pbr{.anisotropy = anisotropy},
                                .albedo = glm::vec3(metallic),
                                .metallic = metallic,
                                .roughness = roughness};
        for (const double tilt : {0.3, 1.1}) {
            const glm::dvec3 v = polar(tilt, 0.8);
            const auto lobe = [&](const glm::dvec3& l) {
                return l.y > 0 ? reference_pbr(material, l, v) : glm::dvec3(0);
            };
            const glm::dvec3 expected =
                integral_over_sphere([&](const glm::dvec3& l) { return lobe(l) * light(l); }, 60) /
                integral_over_sphere(lobe, 60);
            CAPTURE(anisotropy, metallic, roughness, tilt);
            CHECK(largest_difference(
                      floor_under(map, material, v) / floor_under(white_environment(), material, v),
                      expected) < 0.12);
        }
    }
}

TEST_CASE("occlusion dims a mirror most at grazing angles, and a normal map can turn it on itself") {
    Material mirror{.model = Shading::pbr,
                    .albedo = glm::vec3(1),
                    .occlusion_map = flat_map(glm::vec4(0.7f)),
                    .metallic = 1,
                    .roughness = 0};
    const auto seen_at = [&](double tilt) {
        return floor_under(white_environment(), mirror, polar(tilt, 0)).x;
    };
    CHECK(seen_at(0.1) == Approx(1).margin(1e-3));
    CHECK(seen_at(exact_pi / 4) == Approx(0.7).margin(1e-3));
    CHECK(seen_at(1.4) < 0.4);
    mirror.occlusion_map = {};
    mirror.normal_map = flat_map({0.1f, 0.5f, 0.8f, 1});
    CHECK(seen_at(0.5) == Approx(1).margin(1e-3));
    // The reflection dips by a sine of 0.28, so some of the light bounces twice.
    mirror.albedo = glm::vec3(0.3f);
    CHECK(seen_at(0.0) == Approx(0.3 * (0.3 + 0.7 * 0.72 * 0.72)).margin(0.01));
}

}  // namespace tessera::test
