#include "scenes.hpp"

#include <algorithm>
#include <random>

#include <tessera/geometry/shapes.hpp>
#include <tessera/geometry/transform.hpp>
#include <tessera/scene/baked_occlusion.hpp>
#include <tessera/shaders/models/pbr.hpp>

namespace tessera::same_bytes {
namespace {

/// Noise shows the smallest error in a filter, and odd sizes take the uneven way down the mipmaps.
TextureMap noise_map(PixelFormat format, Sampler sampler = {}) {
    Image image(61, 37, format);
    std::minstd_rand random(7);
    for (std::uint8_t& byte : image.pixels<std::uint8_t>()) byte = std::uint8_t(96 + random() % 160);
    return {.texture = std::make_shared<const Texture>(image), .sampler = sampler};
}

Material every_map() {
    const TextureMap color = noise_map(PixelFormat::srgb8);
    const TextureMap data = noise_map(PixelFormat::rgba8);
    return {.albedo_map = color,
            .normal_map = data,
            .emission = glm::vec3(0.05f),
            .emission_map = color,
            .occlusion_map = data,
            .uv_transform = {.scale = {2, 3}, .rotate = 20},
            .specular = glm::vec3(0.4f),
            .specular_map = color,
            .metallic = 0.6f,
            .metallic_roughness_map = data,
            .parameters = ShadingModel(Pbr{.anisotropy = 0.5f,
                                           .anisotropy_rotation = 30,
                                           .clearcoat = 0.5f,
                                           .clearcoat_roughness = 0.2f,
                                           .ior = 1.7f,
                                           .sheen_color = {0.5f, 0.2f, 0.1f},
                                           .sheen_roughness = 0.4f,
                                           .iridescence = 0.7f,
                                           .diffuse_transmission = 0.3f})
                              .parameters()};
}

Object place(MeshData shape, const Material& material, const glm::vec3& position) {
    return {.model = make_model(Mesh(std::move(shape)), material),
            .transform = make_transform(position, {10, 25, 5})};
}

MeshData colored_ring(Topology topology) {
    MeshData ring = make_torus(0.7f, 0.25f, 24);
    for (const glm::vec2& uv : ring.uvs) ring.colors.emplace_back(uv, 0.5f, 1);
    ring.topology = topology;
    return ring;
}

/// A ring that two joints bend and a morph target swells.
Object bending_ring(const glm::vec3& position) {
    const MeshData shape = make_torus(0.7f, 0.25f, 24);
    const std::shared_ptr<Model> model = make_model(Mesh(shape));
    Part& part = model->parts.front();
    part.morph_targets.push_back({.positions = shape.normals});
    std::vector<JointWeights>& weights = part.joint_weights.emplace_back();
    for (const glm::vec2& uv : shape.uvs) weights.push_back({{0, 1, 0, 0}, {uv.x, 1 - uv.x, 0, 0}});

    model->nodes.resize(3);
    model->nodes[0].skin = 0;
    model->nodes[0].morph_weights = {0.1f};
    model->skins.push_back({{{.node = 1}, {.node = 2}}});
    const Keyframes turn{.times = {0, 1}, .values = {0, 0, 0, 1, 0.6f, 0, 0, 0.8f}};
    model->clips.push_back({"bend", {{2, NodeProperty::rotation, std::make_shared<const Keyframes>(turn)}}});
    return {.model = model, .transform = make_transform(position), .time = 0.37f};
}

/// Three lights and every kind of primitive and transparency, over a floor that crosses the near plane.
Scene gallery() {
    Scene scene{.ambient = glm::vec3(0.1f)};
    scene.camera = {.position = glm::vec3(1, 3, 6), .target = glm::vec3(0, 0.8f, 0)};
    scene.lights = {
        {.intensity = 0.6f, .direction = {-0.6f, -1, -0.3f}, .shadow = ShadowSettings{.size = 256}},
        {.type = LightType::point,
         .color = {1, 0.6f, 0.3f},
         .position = {2, 3, 2},
         .falloff = InverseSquare{9}},
        {.type = LightType::spot,
         .position = {-3, 5, 2},
         .direction = {0.5f, -1, -0.3f},
         .cone = CutoffCone{15, 30},
         .shadow = ShadowSettings{.size = 200, .pcf = 5}}};

    const Material mapped = every_map();
    scene.objects = {
        {.model = make_model(Mesh(make_plane(60)), mapped)},
        place(make_sphere(), mapped, {0, 1, 0}),
        place(make_box(glm::vec3(1.2f)),
              {.albedo_map = mapped.albedo_map, .alpha = AlphaMode::mask, .alpha_cutoff = 0.7f},
              {-2.2f, 1, 0}),
        place(make_torus(), {.albedo = {0.2f, 0.4f, 1}, .opacity = 0.5f, .alpha = AlphaMode::blend},
              {1.2f, 1, 1}),
        place(colored_ring(Topology::triangles), {}, {-1, 0.5f, 2}),
        place(colored_ring(Topology::lines), {}, {2.5f, 2, -1}),
        place(colored_ring(Topology::points), {}, {-2, 2.4f, -1}),
        bending_ring({3, 0.6f, 0})};
    return scene;
}

/// The laws, shadow filters and kinds of light that the gallery lacks.
std::vector<Light> other_lights() {
    const glm::vec3 down(0.3f, -1, -0.3f);
    return {{.type = LightType::hemisphere, .intensity = 0.2f},
            {.intensity = 0.3f,
             .direction = down,
             .shadow = ShadowSettings{.size = 128, .disc_radius = 4, .cascades = 3}},
            {.type = LightType::point,
             .position = {2, 3, 2},
             .falloff = LinearFalloff{},
             .shadow = ShadowSettings{.size = 64, .bias = {.constant = 1, .slope = 1}}},
            {.type = LightType::spot,
             .position = {-3, 4, 2},
             .falloff = PowerFalloff{},
             .direction = down,
             .cone = CosineCone{},
             .beam = 0.1f},
            {.type = LightType::spot,
             .position = {0, 4, 3},
             .direction = down,
             .cone = AngleCone{},
             .projector = noise_map(PixelFormat::srgb8)}};
}

/// An environment with its sky, a probe, both kinds of occlusion, and every layer of Shading::pbr.
Scene with_effects(Scene scene) {
    CubeMap panorama_map = CubeMap::from_panorama(*noise_map(PixelFormat::srgb8).texture);
    scene.environment = {.map = std::make_shared<const CubeMap>(std::move(panorama_map)), .rotate = 20};
    scene.probes = {
        {.position = {0, 3, 0}, .size = 20, .radius = 4, .box = Bounds{glm::vec3(-5), glm::vec3(5)}}};
    scene.ssao.emplace();
    scene.baked_ao = {.rays = 8};
    scene.tone_mapping = ToneMapping::aces;
    scene.exposure = 0.3f;
    scene.objects[0].material.set(&Material::reflection, 1);
    scene.objects[1]
        .material.set(&Material::model, Shading::pbr)
        .set(&Pbr::anisotropy, 0.6f)
        .set(&Pbr::clearcoat, 0.8f);
    bake_occlusion(scene);
    return scene;
}

/// Triangles smaller than a pixel, many of them hidden, on a ground that catches their shadows.
Scene crowd() {
    constexpr int side = 12;
    Object rings{.model = make_model(Mesh(make_torus())), .cull = Cull::back};
    rings.instances.emplace();
    for (int i = 0; i < side * side; ++i) {
        const glm::vec3 position(glm::ivec3(i % side, 0, i / side) * 2);
        rings.instances->push_back({make_transform(position, {90, float(i * 47), 0})});
    }
    return {.objects = {rings}, .ground = Ground{}};
}

/// One tilted square for each way of filtering and wrapping, framed and lit automatically.
Scene samplers() {
    Scene scene;
    for (const Wrap wrap : {Wrap::repeat, Wrap::clamp, Wrap::mirror, Wrap::border}) {
        Sampler anisotropic = Sampler::trilinear(wrap);
        anisotropic.anisotropy = 8;
        glm::vec3 position(2.2f * float(wrap), 0, 0);
        for (const Sampler& sampler :
             {Sampler::nearest(wrap), Sampler::bilinear(wrap), Sampler::trilinear(wrap), anisotropic}) {
            const Material material{.albedo_map = noise_map(PixelFormat::srgb8, sampler),
                                    .uv_transform = {.offset = {-0.7f, -0.7f}, .scale = {2.5f, 2.5f}}};
            scene.objects.push_back(place(make_plane(), material, position));
            position.z += 2.2f;
        }
    }
    return scene;
}

}  // namespace

std::vector<NamedScene> make_scenes() {
    std::vector<NamedScene> scenes;
    const Scene common = gallery();
    const auto vary = [&](const std::string& name) -> Scene& {
        return scenes.emplace_back(NamedScene{name, common}).scene;
    };
    for (const ShadingModel& model : named_models())
        vary("shading-" + std::string(model.name())).shading = model;
    vary("1-sample").samples = 1;
    vary("8-samples").samples = 8;
    vary("orthographic").camera->lens = Orthographic{6};
    vary("distortion").camera->distortion = Distortion{.k1 = -0.3, .k2 = 0.1, .p1 = 0.01, .tau_x = 0.02};
    Camera& fisheye = vary("fisheye").camera.value();
    fisheye.lens = Perspective{220};
    fisheye.distortion = Distortion{.k1 = 0.02, .fisheye = true};
    vary("see-through").background = glm::vec4(0);
    vary("other-lights").lights = other_lights();
    vary("rims")
        .objects[1]
        .material.set(&Material::outline_width, 8)
        .set(&Material::rim, glm::vec3(0.5f))
        .set(&Material::fresnel_rim, glm::vec3(0.3f));
    for (const float thickness : {0.0f, 1.0f}) {
        Scene& glass = vary(thickness > 0 ? "solid-glass" : "thin-glass");
        const Pbr layers{.transmission = 1,
                         .thickness = thickness,
                         .attenuation_color = {1, 0.5f, 0.2f},
                         .attenuation_distance = 1,
                         .dispersion = 2};
        for (std::size_t i = 1; i < glass.objects.size(); i += 2)
            glass.objects[i]
                .material.set(&Material::model, layers)
                .set(&Material::metallic, 0)
                .set(&Material::roughness, float(i % 3) / 5);
    }
    scenes.push_back({"effects", with_effects(common)});
    for (const std::string name : {"effects", "solid-glass", "other-lights"}) {
        Scene photo = std::ranges::find(scenes, name, &NamedScene::name)->scene;
        photo.quality = Quality::photo;
        photo.photo.max_samples = 8;
        photo.ground.emplace();
        photo.objects.back().material.set(&Material::emission, glm::vec3(0.5f));
        scenes.push_back({"photo-" + name, std::move(photo)});
    }
    scenes.push_back({"samplers", samplers()});
    scenes.push_back({"crowd", crowd()});
    return scenes;
}

}  // namespace tessera::same_bytes
