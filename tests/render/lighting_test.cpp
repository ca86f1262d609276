// Lights, Blinn-Phong and maps, against their formulas.
#include "render/floor_scene.hpp"

namespace tessera::testing {
namespace {

constexpr glm::dvec3 floor_normal(0, 1, 0);

double distance_factor(const Light& light, double d) {
    if (const auto* law = std::get_if<Attenuation>(&light.falloff))
        return 1 / (law->constant + law->linear * d + law->quadratic * d * d);
    return std::max(1 - std::pow(d / std::get<InverseSquare>(light.falloff).range, 4), 0.0) / (d * d);
}

double cone_factor(const Light& light, const glm::dvec3& to_light) {
    const auto& cone = std::get<CutoffCone>(light.cone);
    const double inner = std::cos(glm::radians(double{cone.inner}));
    const double outer = std::cos(glm::radians(double{cone.outer}));
    const double cosine = glm::dot(-to_light, glm::normalize(glm::dvec3(light.direction)));
    const double ramp =
        inner == outer ? double(cosine > outer) : std::clamp((cosine - outer) / (inner - outer), 0.0, 1.0);
    return cone.squared ? ramp * ramp : ramp;
}

glm::dvec3 exact_blinn_phong(const Scene& scene, const Material& material, const glm::dvec3& point,
                             const glm::dvec3& normal = floor_normal) {
    const glm::dvec3 albedo = material.albedo;
    const bool parallel = std::holds_alternative<Orthographic>(scene.camera.value().lens);
    const glm::dvec3 to_eye = parallel ? floor_normal : glm::normalize(glm::dvec3(floor_eye) - point);
    glm::dvec3 sum =
        glm::dvec3(material.emission) + glm::dvec3(scene.ambient.value_or(glm::vec3(0))) * albedo;
    for (const Light& light : scene.lights.value()) {
        const glm::dvec3 offset = glm::dvec3(light.position) - point;
        const glm::dvec3 to_light =
            glm::normalize(light.type == LightType::directional ? -glm::dvec3(light.direction) : offset);
        if (glm::dot(normal, to_light) <= 0) continue;
        double strength = light.intensity;
        if (light.type != LightType::directional) strength *= distance_factor(light, glm::length(offset));
        if (light.type == LightType::spot) strength *= cone_factor(light, to_light);
        const double n_dot_h = std::max(glm::dot(normal, glm::normalize(to_light + to_eye)), 0.0);
        sum += glm::dvec3(light.color) * strength *
               (albedo * glm::dot(normal, to_light) +
                glm::dvec3(material.specular) * std::pow(n_dot_h, material.shininess));
    }
    return sum;
}

Material glossy(float shininess = 32) {
    Material material;
    material.albedo = {0.6f, 0.3f, 0.1f};
    material.specular = {0.2f, 0.4f, 0.5f};
    material.shininess = shininess;
    return material;
}

Light sun() { return {.color = {1, 0.9f, 0.7f}, .intensity = 0.8f, .direction = {1, -3, 0.5f}}; }

Light lamp(LightType type, DistanceLaw falloff, CutoffCone cone = {}) {
    return {.type = type,
            .intensity = 1.5f,
            .position = {0.5f, 1.2f, -0.4f},
            .falloff = falloff,
            .direction = {-0.6f, -2, 0.8f},
            .cone = cone};
}

}  // namespace

TEST_CASE("each light matches its formula within one 8-bit level") {
    const std::array lights = {sun(),
                               Light{.direction = {0, 1, 0}},
                               lamp(LightType::point, Attenuation{1, 0.4f, 0.3f}),
                               lamp(LightType::point, Attenuation{0, 0, 1}),
                               lamp(LightType::point, InverseSquare{2.5f}),
                               lamp(LightType::spot, Attenuation{}, {20, 45}),
                               lamp(LightType::spot, Attenuation{}, {30, 30}),
                               lamp(LightType::spot, InverseSquare{}, {0, 80, true})};
    for (std::size_t i = 0; i < lights.size(); ++i) {
        for (const Material& material : {Material{}, glossy(0), glossy(1), glossy(32), glossy(1000)}) {
            const Scene scene = floor_scene(material, {lights[i]});
            CAPTURE(i, material.shininess);
            CHECK(levels_off(scene, [&](glm::dvec3 p) { return exact_blinn_phong(scene, material, p); }) < 1);
        }
    }
}

TEST_CASE("a hundred lights, ambient light and emission add up, through either lens") {
    Random random(1);
    Material material = glossy();
    material.emission = {0.02f, 0, 0.1f};
    Scene scene = floor_scene(material, {});
    scene.ambient = {0.1f, 0.2f, 0.05f};
    for (int i = 0; i < 100; ++i) {
        scene.lights->push_back({.type = LightType(i % 3),
                                 .color = random.point(0, 0.1f),
                                 .position = random.point(-2, 2),
                                 .direction = random.point(-1, 1),
                                 .cone = CutoffCone{30, 60}});
    }
    for (const Lens& lens : {Lens(Perspective{90}), Lens(Orthographic{4})}) {
        scene.camera->lens = lens;
        CHECK(levels_off(scene, [&](glm::dvec3 p) { return exact_blinn_phong(scene, material, p); }) < 1);
    }
}

TEST_CASE("a light in camera space moves with the camera") {
    Light carried = lamp(LightType::spot, Attenuation{}, {20, 45});
    const Scene fixed = floor_scene(glossy(), {carried});
    const auto to_camera = [](const glm::vec3& v) { return glm::vec3(v.x, -v.z, v.y); };
    carried.space = LightSpace::camera;
    carried.position = to_camera(glm::vec3(carried.position) - floor_eye);
    carried.direction = to_camera(carried.direction);
    CHECK(levels_off(floor_scene(glossy(), {carried}),
                     [&](glm::dvec3 p) { return exact_blinn_phong(fixed, glossy(), p); }) < 1);
}

TEST_CASE("maps and vertex colours multiply their factors") {
    const std::vector<glm::vec4> texels = {{0.9f, 0.5f, 0.2f, 1}, {0.1f, 0.8f, 0.6f, 1}};
    Material material = glossy(4);
    material.emission = glm::vec3(0.1f);
    material.albedo_map = material.specular_map = material.emission_map = map_of(texels);
    material.specular_map.transform.scale = {2, 1};
    material.emission_map.uv_set = 1;
    MeshData mesh = make_plane(4);
    for (const glm::vec2& uv : mesh.uvs) {
        mesh.colors.emplace_back(uv, 0.5f, 1);
        mesh.second_uvs.emplace_back(uv.y, 0);
    }
    const Scene scene = floor_scene(material, {sun()}, mesh);
    CHECK(levels_off(scene, [&](glm::dvec3 p) {
              const glm::vec2 uv = glm::dvec2(p.x, p.z) / 4.0 + 0.5;
              Material here = material;
              here.albedo *= glm::vec3(texels[int(uv.x * 2)]) * glm::vec3(uv, 0.5f);
              here.specular *= glm::vec3(texels[int(uv.x * 4) % 2]);
              here.emission *= glm::vec3(texels[int(uv.y * 2)]);
              return exact_blinn_phong(scene, here, p);
          }) < 1);
}

TEST_CASE("a normal map follows the texture's axes, mirrored or not, with or without tangents") {
    const glm::vec3 bent(0.48f, 0.6f, 0.64f);
    Material material = glossy();
    material.normal_map = map_of({{bent * 0.5f + 0.5f, 1}});
    for (int variant = 0; variant < 32; ++variant) {
        const auto sign_of = [&](int bit) { return (variant & bit) != 0 ? -1.0f : 1.0f; };
        const glm::vec2 uv_sign(sign_of(1), sign_of(2));
        MeshData mesh = make_plane(4);
        const bool by_transform = (variant & 16) != 0;
        material.normal_map.transform.scale = by_transform ? uv_sign : glm::vec2(1);
        for (glm::vec2& uv : mesh.uvs) uv *= by_transform ? glm::vec2(1) : uv_sign;
        // Not at right angles to the normal, as interpolated tangents seldom are.
        if ((variant & 8) != 0) mesh.tangents.assign(4, {uv_sign.x, 0.3f, 0, uv_sign.x * uv_sign.y});
        Scene scene = floor_scene(material, {sun(), lamp(LightType::point, Attenuation{2})}, mesh);
        scene.objects[0].transform = make_transform({}, {}, {sign_of(4), 1, 1});
        const glm::dvec3 normal(bent.x * uv_sign.x * sign_of(4), bent.z, -bent.y * uv_sign.y);
        CAPTURE(variant);
        CHECK(levels_off(scene, [&](glm::dvec3 p) { return exact_blinn_phong(scene, material, p, normal); }) <
              1);
    }
}

TEST_CASE("normals go through the inverse transpose, and turn to face the viewer on a back face") {
    MeshData mesh = make_plane(4);
    mesh.normals.assign(4, glm::normalize(glm::vec3(1, 1, 0)));
    Scene scene = floor_scene({}, {}, mesh);
    scene.shading = Shading::normals;
    scene.objects[0].transform = make_transform({}, {}, {4, 3, 1});
    CHECK(levels_off(scene, [](glm::dvec3) { return glm::dvec3(0.6, 0.8, 0) * 0.5 + 0.5; }) < 1);
    scene.objects[0].transform = make_transform({}, {180, 0, 0}, {4, 3, 1});
    CHECK(levels_off(scene, [](glm::dvec3) { return glm::dvec3(-0.6, 0.8, 0) * 0.5 + 0.5; }) < 1);
    scene.objects[0].cull = Cull::back;
    CHECK(levels_off(scene, [&](glm::dvec3) { return glm::dvec3(scene.background); }) < 1);
}

TEST_CASE("a texture that was drawn into cuts out like a loaded one") {
    const auto texture = std::make_shared<Texture>(2, 1, PixelFormat::rgba32f);
    *texture->view().row<glm::vec4>(0) = glm::vec4(1);
    Material material;
    material.alpha = AlphaMode::mask;
    material.albedo_map = {texture, Sampler::nearest()};
    const Scene scene = floor_scene(material, {Light{}});
    CHECK(levels_off(scene, [&](glm::dvec3 p) {
              return p.x < 0 ? glm::dvec3(0.8) : glm::dvec3(scene.background);
          }) < 1);
}

TEST_CASE("alpha is ignored, cuts out or blends, as the material says") {
    Material material;
    material.model = Shading::unlit;
    material.opacity = 0.8f;
    material.albedo_map = map_of({{1, 0, 0, 0.6f}, {1, 0, 0, 0.7f}});
    for (const AlphaMode mode : {AlphaMode::opaque, AlphaMode::mask, AlphaMode::blend}) {
        material.alpha = mode;
        const Scene scene = floor_scene(material, {});
        CAPTURE(int(mode));
        CHECK(levels_off(scene, [&](glm::dvec3 p) {
                  const double alpha = p.x < 0 ? 0.48 : 0.56;
                  const double share = mode == AlphaMode::opaque ? 1
                                       : mode == AlphaMode::mask ? std::round(alpha)
                                                                 : alpha;
                  return glm::mix(glm::dvec3(scene.background), glm::dvec3(0.8, 0, 0), share);
              }) < 1);
    }
}

}  // namespace tessera::testing
