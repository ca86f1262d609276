#include "light_scenes.hpp"

#include <tessera/shaders/models/toon.hpp>

#include "effect_scenes.hpp"

namespace tessera::bench {
namespace {

const TextureMap& floor_map(const Scene& scene) {
    return *scene.objects[0].material.find(&Material::albedo_map);
}

ShadowSettings& sun_shadow(Scene& scene) { return *scene.lights->front().shadow; }

/// Replaces the lights with a grid of them over the whole floor.
void use_light_grid(Scene& scene, int columns, int rows, float height, const DistanceLaw& falloff) {
    scene.lights->clear();
    for (int i = 0; i < columns * rows; ++i) {
        const glm::vec2 cell = glm::ivec2(i % columns, i / columns);
        const glm::vec2 place = ((cell + 0.5f) / glm::vec2(columns, rows) - 0.5f) * 16.0f;
        scene.lights->push_back({.type = LightType::point,
                                 .color = glm::vec3(i % 2, i % 3 == 0, i % 5 < 2) * 0.4f + 0.1f,
                                 .position = {place.x, height, place.y},
                                 .falloff = falloff});
    }
}

Light overhead_spot() {
    return {.type = LightType::spot,
            .intensity = 2,
            .position = {-2, 6, 1},
            .direction = {2, -6, -1},
            .cone = CutoffCone{18, 22}};
}

template <const Shading& Model>
void use_shading(Scene& scene) {
    scene.shading = Model;
}

void use_outlined_toon(Scene& scene) {
    scene.shading = Shading::toon;
    for (std::size_t i = 1; i < scene.objects.size(); ++i)
        scene.objects[i].material.set(&Material::outline_width, 3);
}

void use_face_map(Scene& scene) {
    scene.shading = Shading::toon;
    for (Object& object : scene.objects) object.material.set(&Toon::face_map, floor_map(scene));
}

void add_rims(Scene& scene) {
    for (Object& object : scene.objects)
        object.material.set(&Material::rim, glm::vec3(1)).set(&Material::fresnel_rim, glm::vec3(0.3f));
}

void use_8_unbounded_lights(Scene& scene) { use_light_grid(scene, 4, 2, 2.5f, Attenuation{}); }

/// About six of them reach each point of the floor.
void use_1000_ranged_lights(Scene& scene) { use_light_grid(scene, 40, 25, 0.25f, PowerFalloff{0.75f}); }

void add_hemisphere(Scene& scene) {
    scene.lights->push_back(
        {.type = LightType::hemisphere, .sky = {0.1f, 0.15f, 0.3f}, .ground = {0.1f, 0.05f, 0}});
}

void add_projector(Scene& scene) { scene.lights->emplace_back(overhead_spot()).projector = floor_map(scene); }

void add_beam(Scene& scene) { scene.lights->emplace_back(overhead_spot()).beam = 0.05f; }

void use_wide_pcf(Scene& scene) { sun_shadow(scene).pcf = 9; }

void use_disc_pcf(Scene& scene) { sun_shadow(scene).disc_radius = 8; }

void use_cascades(Scene& scene) { sun_shadow(scene) = {.size = 1024, .cascades = 4}; }

void add_point_shadow(Scene& scene) { scene.lights->back().shadow = {.size = 1024}; }

void use_ground(Scene& scene) {
    scene.objects.erase(scene.objects.begin());
    scene.ground.emplace();
}

}  // namespace

std::vector<SuiteEntry> light_entries() {
    return {
        {"phong", still_life_with(use_shading<Shading::phong>)},
        {"gouraud", still_life_with(use_shading<Shading::gouraud>)},
        {"fresnel-blinn-phong", still_life_with(use_shading<Shading::fresnel_blinn_phong>)},
        {"hair", still_life_with(use_shading<Shading::hair>)},
        {"toon", still_life_with(use_shading<Shading::toon>)},
        {"toon-outlines", still_life_with(use_outlined_toon)},
        {"toon-face", still_life_with(use_face_map)},
        {"rims", still_life_with(add_rims)},
        {"lights-8-unbounded", still_life_with(use_8_unbounded_lights)},
        {"lights-1000-ranged", still_life_with(use_1000_ranged_lights)},
        {"hemisphere", still_life_with(add_hemisphere)},
        {"projector", still_life_with(add_projector)},
        {"beam", still_life_with(add_beam)},
        {"shadow-pcf-9", still_life_with(use_wide_pcf)},
        {"shadow-disc", still_life_with(use_disc_pcf)},
        {"shadow-cascades", still_life_with(use_cascades)},
        {"shadow-point", still_life_with(add_point_shadow)},
        {"shadow-ground", still_life_with(use_ground)},
    };
}

}  // namespace tessera::bench
