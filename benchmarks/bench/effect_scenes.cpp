#include "effect_scenes.hpp"

#include <tessera/render/renderer.hpp>
#include <tessera/scene/baked_occlusion.hpp>
#include <tessera/shaders/models/pbr.hpp>

namespace tessera::bench {
namespace {

/// The first object is the floor.
std::span<Object> props_of(Scene& scene) { return std::span(scene.objects).subspan(1); }

void use_pbr(Scene& scene) {
    scene.shading = Shading::pbr;
    // Between two levels of the cube map, so that both are read.
    for (Object& object : scene.objects) object.material.set(&Material::roughness, 0.4f);
    props_of(scene)[1].material.set(&Material::metallic, 1).set(&Material::roughness, 0.25f);
}

void use_brushed_metal(Scene& scene) {
    use_pbr(scene);
    for (Object& object : scene.objects)
        object.material.set(&Material::metallic, 1).set(&Pbr::anisotropy, 0.7f);
}

/// Gives every object a layer, by setting one of the model's parameters to 1.
template <auto parameter>
void use_layer(Scene& scene) {
    use_pbr(scene);
    using Value = std::remove_cvref_t<decltype(Pbr().*parameter)>;
    for (Object& object : scene.objects) object.material.set(parameter, Value(1));
}

void show_sky(Scene& scene) { scene.environment = {.sky = true}; }

void add_reflections(Scene& scene) {
    for (Object& object : scene.objects)
        object.material.set(&Material::reflection, 1).set(&Material::roughness, 0);
}

void add_probe(Scene& scene) {
    Object& ball = props_of(scene)[0];
    ball.name = "ball";
    ball.material.set(&Material::reflection, 1)
        .set(&Material::roughness, 0)
        .set(&Material::fresnel_r0, glm::vec3(0.8f));
    scene.probes.push_back({.position = ball.transform[3], .hide = {ball.name}});
}

void add_dynamic_probe(Scene& scene) {
    add_probe(scene);
    scene.probes[0].dynamic = true;
}

void add_ssao(Scene& scene) { scene.ssao.emplace(); }

void add_full_ssao(Scene& scene) { scene.ssao = {.half_resolution = false}; }

void add_baked_ao(Scene& scene) { scene.baked_ao.emplace(); }

void use_aces(Scene& scene) { scene.tone_mapping = ToneMapping::aces; }

void filter_anisotropically(Scene& scene) { scene.anisotropic_filtering = 16; }

void make_glassy(Scene& scene) {
    for (Object& object : props_of(scene)) {
        object.material.set(&Material::alpha, AlphaMode::blend).set(&Material::opacity, 0.6f);
        object.cull = Cull::none;
    }
}

/// From here the props, which overlap, fill a third of the picture.
void use_pbr_close_up(Scene& scene) {
    use_pbr(scene);
    props_of(scene)[1].material.set(&Material::metallic, 0);
    scene.camera->position = glm::dvec3(3.3, 2.2, 3.4);
}

void use_thin_glass(Scene& scene) {
    use_pbr_close_up(scene);
    for (Object& object : props_of(scene)) object.material.set(&Pbr::transmission, 1);
    props_of(scene)[0].material.set(&Material::roughness, 0);
}

void use_solid_glass(Scene& scene) {
    use_thin_glass(scene);
    for (Object& object : props_of(scene))
        object.material.set(&Pbr::thickness, 1)
            .set(&Pbr::attenuation_color, glm::vec3(0.8f))
            .set(&Pbr::attenuation_distance, 1);
}

/// Turns a 1024 x 512 panorama with a sun into the scene's environment.
std::function<void()> prepare_panorama(Scene& scene) {
    Image image(1024, 512, PixelFormat::rgba32f);
    for (int y = 0; y < image.height(); ++y) {
        const glm::vec4 color = y < 256 ? glm::vec4(0.1f + float(y) / 600, 0.3f + float(y) / 900, 0.8f, 1)
                                        : glm::vec4(0.15f, 0.13f, 0.1f, 1);
        for (int x = 0; x < image.width(); ++x) image.at<glm::vec4>(x, y) = color;
    }
    image.at<glm::vec4>(800, 100) = {30000, 27000, 22000, 1};
    if (!scene.environment) scene.environment = {.sky = false};
    return [&scene, image] {
        scene.environment->map = std::make_shared<const CubeMap>(CubeMap::from_panorama(Texture(image)));
    };
}

std::function<void()> prepare_probes(Scene& scene) {
    return [&scene] { Renderer().bake_probes(scene); };
}

std::function<void()> prepare_baked_ao(Scene& scene) {
    return [&scene] { bake_occlusion(scene); };
}

}  // namespace

std::function<Workload()> still_life_with(void (*change)(Scene&)) {
    return [change] {
        Workload work = suite().front().make();
        change(work.scene);
        return work;
    };
}

std::vector<SuiteEntry> effect_entries() {
    return {
        {"effect-none", still_life_with([](Scene&) {})},
        {"effect-pbr", still_life_with(use_pbr)},
        {"effect-pbr-environment", still_life_with(use_pbr), prepare_panorama},
        {"effect-pbr-anisotropy", still_life_with(use_brushed_metal), prepare_panorama},
        {"effect-pbr-clearcoat", still_life_with(use_layer<&Pbr::clearcoat>), prepare_panorama},
        {"effect-pbr-sheen", still_life_with(use_layer<&Pbr::sheen_color>), prepare_panorama},
        {"effect-pbr-iridescence", still_life_with(use_layer<&Pbr::iridescence>), prepare_panorama},
        {"effect-pbr-translucent", still_life_with(use_layer<&Pbr::diffuse_transmission>), prepare_panorama},
        {"effect-glass-none", still_life_with(use_pbr_close_up), prepare_panorama},
        {"effect-glass-thin", still_life_with(use_thin_glass), prepare_panorama},
        {"effect-glass-solid", still_life_with(use_solid_glass), prepare_panorama},
        {"effect-bloom", still_life_with([](Scene& scene) { scene.bloom.emplace(); })},
        {"effect-mirror",
         still_life_with([](Scene& scene) { scene.objects.front().material.set(&Material::mirror, 0.3f); })},
        {"effect-sky", still_life_with(show_sky), prepare_panorama},
        {"effect-reflections", still_life_with(add_reflections), prepare_panorama},
        {"effect-probe-baked", still_life_with(add_probe), prepare_probes},
        {"effect-probe-dynamic", still_life_with(add_dynamic_probe)},
        {"effect-ssao-half", still_life_with(add_ssao)},
        {"effect-ssao-full", still_life_with(add_full_ssao)},
        {"effect-baked-ao", still_life_with(add_baked_ao), prepare_baked_ao},
        {"effect-aces", still_life_with(use_aces)},
        {"effect-anisotropic-filtering", still_life_with(filter_anisotropically)},
        {"effect-transparency", still_life_with(make_glassy)},
    };
}

}  // namespace tessera::bench
