#include <tessera/shaders/models/hair.hpp>
#include <tessera/shaders/models/pbr.hpp>
#include <tessera/shaders/models/toon.hpp>

#include "shading/bumpy_floor.hpp"

namespace tessera::testing {
namespace {

constexpr glm::dvec3 lamp_position(-1.2, 0.9, 0.5);
constexpr glm::dvec3 paint(0.5, 0.3, 0.1);
constexpr glm::dvec3 gloss(0.2, 0.4, 0.6);

Material painted(Shading shading) {
    return {.model = shading, .albedo = paint, .specular = gloss, .shininess = 12};
}

Light lamp() {
    return {.type = LightType::point,
            .color = {0.9f, 0.8f, 0.7f},
            .position = lamp_position,
            .falloff = Attenuation{1, 0, 0}};
}

struct Parts {
    glm::dvec3 diffuse, highlight;
};

/// The worse of two pictures: under the lamp, and under the lamp with a highlight colour of its own.
double model_off(const Material& material, const std::function<Parts(const Angles&)>& model) {
    double worst = 0;
    for (const std::optional<glm::vec3>& specular :
         {std::optional<glm::vec3>(), std::optional(glm::vec3(0, 1.5f, 0.2f))}) {
        Light light = lamp();
        light.specular = specular;
        worst = std::max(worst, levels_off(floor_scene(material, {light}, bumpy_floor()), [&](glm::dvec3 p) {
                             const Angles a(p, lamp_position);
                             if (a.n_dot_l < 1e-4) return a.n_dot_l < -1e-4 ? glm::dvec3(0) : left_out;
                             const Parts parts = model(a);
                             return parts.diffuse * glm::dvec3(light.color) +
                                    parts.highlight * glm::dvec3(specular.value_or(light.color));
                         }));
    }
    return worst;
}

Parts blinn_phong_parts(const Angles& a) {
    return {paint * a.n_dot_l, gloss * std::pow(saturated(glm::dot(a.n, a.h)), 12)};
}

}  // namespace

TEST_CASE("a shininess map multiplies the exponent") {
    Material mapped = painted(GENERATE(Shading::blinn_phong, Shading::phong, Shading::hair, Shading::toon));
    const Image expected = render(floor_scene(mapped, {lamp()}, bumpy_floor()));
    mapped.shininess *= 4;
    mapped.shininess_map = map_of({glm::vec4(0.25f)});
    const Image image = render(floor_scene(mapped, {lamp()}, bumpy_floor()));
    CHECK(std::ranges::equal(image.pixels<std::uint8_t>(), expected.pixels<std::uint8_t>(),
                             [](int a, int b) { return std::abs(a - b) <= 1; }));
}

TEST_CASE("Blinn-Phong and Phong follow their formulas") {
    CHECK(model_off(painted(Shading::blinn_phong), blinn_phong_parts) < 1);
    CHECK(model_off(painted(Shading::phong), [](const Angles& a) {
              return Parts{paint * a.n_dot_l,
                           gloss * std::pow(saturated(glm::dot(glm::reflect(-a.l, a.n), a.v)), 12)};
          }) < 1);
}

TEST_CASE("a physically based metal shows only a light's highlight colour") {
    const Material metal{
        .model = Pbr{.clearcoat = 0.5f, .clearcoat_roughness = 0.4f}, .albedo = paint, .metallic = 1};
    Scene scene = floor_scene(metal, {lamp()}, bumpy_floor());
    const Image plain = float_picture(scene);
    scene.lights->front().specular = std::exchange(scene.lights->front().color, {0, 0, 5});
    const Image tinted = float_picture(scene);
    WorstError error;
    for (std::size_t i = 0; i < plain.pixels<float>().size(); ++i)
        error.add(tinted.pixels<float>()[i], plain.pixels<float>()[i]);
    CHECK(error.value < 1e-5);
}

TEST_CASE("Fresnel Blinn-Phong follows its formula") {
    for (const float roughness : {0.0f, 0.9f, 1.0f}) {
        Material material = painted(Shading::fresnel_blinn_phong);
        material.roughness = roughness;
        material.fresnel_r0 = gloss;
        CAPTURE(roughness);
        CHECK(model_off(material, [&](const Angles& a) {
                  const double m = 256 * (1.0 - roughness);
                  const glm::dvec3 fresnel = gloss + (1.0 - gloss) * std::pow(1 - glm::dot(a.l, a.h), 5);
                  const glm::dvec3 s = fresnel * (m + 8) / 8.0 * std::pow(saturated(glm::dot(a.n, a.h)), m);
                  return Parts{paint * a.n_dot_l, s / (s + 1.0) * a.n_dot_l};
              }) < 1);
    }
}

TEST_CASE("Gouraud interpolates Blinn-Phong from the vertices, on either side") {
    MeshData mesh{{{-6, 0, 3}, {6, 0, 3}, {0, 0, -7}}};
    for (const glm::vec3& corner : mesh.positions) mesh.normals.emplace_back(dome_normal(corner / 8.0f));
    Light light = lamp();
    light.position.y = 6;
    const auto expected = [&](glm::dvec3 p) {
        const glm::dmat3 corners(-6, 3, 1, 6, 3, 1, 0, -7, 1);
        const glm::dvec3 weights = glm::inverse(corners) * glm::dvec3(p.x, p.z, 1);
        glm::dvec3 sum(0);
        for (int i = 0; i < 3; ++i) {
            const glm::dvec3 corner(corners[i].x, 0, corners[i].y);
            Angles a(corner, light.position);
            a.n = dome_normal(corner / 8.0);
            a.n_dot_l = glm::dot(a.n, a.l);
            if (a.n_dot_l > 0)
                sum += weights[i] * (blinn_phong_parts(a).diffuse + blinn_phong_parts(a).highlight);
        }
        return sum * glm::dvec3(light.color);
    };
    CHECK(levels_off(floor_scene(painted(Shading::gouraud), {light}, mesh), expected) < 1);

    mesh.indices = {0, 2, 1};
    for (glm::vec3& normal : mesh.normals) normal = -normal;
    CHECK(levels_off(floor_scene(painted(Shading::gouraud), {light}, mesh), expected) < 1);
}

TEST_CASE("hair has two shifted bands across its strands") {
    for (const bool along_u : {false, true}) {
        Material material = painted(Shading::hair);
        material.model = Hair{.shift_map = map_of({glm::vec4(0.75f)}),
                              .second_specular = {0.3f, 0.1f, 0},
                              .second_shininess = 5,
                              .along_u = along_u};
        CAPTURE(along_u);
        CHECK(model_off(material, [&](const Angles& a) {
                  const glm::dvec3 tangent = glm::normalize(glm::dvec3(1, 0, 0) - a.n * a.n.x);
                  const auto band = [&](double shift, double exponent) {
                      const glm::dvec3 strand = along_u ? tangent : glm::cross(a.n, tangent);
                      const double cosine = glm::dot(glm::normalize(strand + (shift + 0.25) * a.n), a.h);
                      return glm::smoothstep(-1.0, 0.0, cosine) *
                             std::pow(std::sin(std::acos(cosine)), exponent);
                  };
                  return Parts{paint * a.n_dot_l,
                               gloss * band(-0.1, 12) + glm::dvec3(0.3, 0.1, 0) * band(0.15, 5)};
              }) < 1);
    }
}

TEST_CASE("hair is never negative or NaN, even without texture coordinates") {
    MeshData ball = make_sphere(1, 16);
    for (int attempt = 0; attempt < 2; ++attempt, ball.uvs.clear()) {
        const Image image =
            float_picture(floor_scene(painted(Shading::hair), {{}, {.direction = {0, 1, 0}}}, ball));
        CHECK(
            std::ranges::all_of(image.pixels<float>(), [](float value) { return value >= 0 && value < 4; }));
    }
}

TEST_CASE("toon cuts light into bands, or reads it from a ramp") {
    Material material = painted(Shading::toon);
    material.model = Toon{.bands = 3, .softness = 0};
    const auto highlight = [](const Angles& a) {
        return std::pow(glm::dot(a.n, a.h), 12) > 0.5 ? gloss : glm::dvec3(0);
    };
    CHECK(model_off(material, [&](const Angles& a) {
              return Parts{paint * std::ceil(a.n_dot_l * 3) / 3.0, highlight(a)};
          }) < 1);

    material.model = Toon{.softness = 0, .ramp = map_of({{0, 0, 1, 1}, {1, 0.5f, 0, 1}})};
    CHECK(model_off(material, [&](const Angles& a) {
              const double share = saturated(a.n_dot_l * 2 - 0.5);
              return Parts{paint * glm::mix(glm::dvec3(0, 0, 1), glm::dvec3(1, 0.5, 0), share), highlight(a)};
          }) < 1);
}

TEST_CASE("a face is lit where its map exceeds the threshold, and turns with its instance") {
    const std::array<float, 4> map = {0.002f, 0.02f, 0.06f, 0.2f};
    Material material = painted(Shading::toon);
    material.model =
        Toon{.softness = 0,
             .face_map = map_of({glm::vec4(map[0]), glm::vec4(map[1]), glm::vec4(map[2]), glm::vec4(map[3])}),
             .face_forward = {0, 2, 0},
             .face_right = {1, 0, 0}};
    for (const double degrees : {-70.0, -35.0, 10.0, 35.0, 55.0, 70.0}) {
        for (const int turned : {1, -1}) {
            const double angle = glm::radians(degrees);
            Scene scene =
                floor_scene(material, {{.direction = -glm::dvec3(std::sin(angle), std::cos(angle), 0.7)}});
            scene.objects[0].transform = make_transform({}, {0, turned > 0 ? 0 : 180, 0});
            CAPTURE(degrees, turned);
            // Turning the head swaps both the side that the light is on and the way that u runs.
            CHECK(levels_off(scene, [&](glm::dvec3 p) {
                      const double value = map.at(std::size_t((degrees > 0 ? p.x : -p.x) + 2));
                      return value > std::pow((1 - std::cos(angle)) / 2, 2) ? paint : glm::dvec3(0);
                  }) < 1);
        }
    }
}

TEST_CASE("the lit rim ignores shadows and wraps past the terminator, and the Fresnel rim ignores lights") {
    Material material{.albedo = glm::vec3(0),
                      .rim = paint,
                      .rim_power = 1.5f,
                      .fresnel_rim = gloss,
                      .fresnel_rim_power = 4};
    Light light = lamp();
    light.shadow = ShadowSettings{64};
    light.position.y = 3.5f;
    for (const Shading shading : {Shading::blinn_phong, Shading::gouraud, Shading::toon}) {
        material.model = shading;
        Scene scene = floor_scene(material, {light}, bumpy_floor());
        scene.objects.push_back(object_of(make_plane(8), {}, make_transform({0, 3, 0})));
        CHECK(levels_off(scene, [&](glm::dvec3 p) {
                  const Angles a(p, light.position);
                  const double edge_on = 1 - saturated(glm::dot(a.n, a.v));
                  return paint * glm::dvec3(light.color) *
                             std::pow((1 - saturated(-a.n_dot_l)) * edge_on, 1.5) +
                         gloss * std::pow(edge_on, 4);
              }) < 1);
    }
}

TEST_CASE("an outline is a band of its width round the silhouette") {
    const Material material{
        .model = Shading::unlit, .albedo = paint, .outline_width = 90, .outline_color = gloss};
    Scene scene = floor_scene(material, {}, make_sphere(1, 96));
    scene.camera->lens = Orthographic{4};
    scene.background = {0, 0, 0, 1};
    CHECK(levels_off(scene, [](glm::dvec3 p) {
              const double radius = glm::length(p);
              if (std::abs(radius - 1) < 0.01 || std::abs(radius - 1.5) < 0.01) return left_out;
              return radius < 1 ? paint : radius < 1.5 ? gloss : glm::dvec3(0);
          }) < 1);
}

}  // namespace tessera::testing
