#include <algorithm>
#include <array>

#include <glm/matrix.hpp>

#include <tessera/scene/camera_pose.hpp>
#include <tessera/scene/pose.hpp>

#include "view/panel/fields.hpp"
#include "view/panel/sections.hpp"
#include "view/panel/widgets.hpp"
#include "view/text.hpp"

namespace tessera::view {
namespace {

constexpr std::array light_type_names{"Directional", "Point", "Spot", "Hemisphere"};

/// In sight, up and to the left of what the camera looks at, and as bright there at any scale.
Light new_light(Document& document, LightType type) {
    const View view = document.view();
    const float depth = document.distance_to_target();
    const glm::vec3 target = document.stage().from_world(document.camera.camera().target.value());
    const glm::vec3 position =
        ray_through(view, document.size, glm::vec2(document.size) * glm::vec2(0.25f, 0.25f))
            .at(0.65f * depth);
    Light light{.type = type, .intensity = 0.7f};
    if (type == LightType::hemisphere) {
        light.sky = {0.3f, 0.4f, 0.6f};
        light.ground = {0.15f, 0.11f, 0.08f};
        return light;
    }
    if (type != LightType::point) {
        light.direction = glm::normalize(target - position);
        light.shadow.emplace();
    }
    if (type == LightType::directional) return light;
    light.position = document.stage().to_world(position);
    light.intensity = 1.4f;
    light.falloff = Attenuation{1, 0, 1 / glm::dot(target - position, target - position)};
    if (type == LightType::spot) light.cone = CutoffCone{22, 30};
    return light;
}

void light_list(Document& document, const std::vector<Light>& lights) {
    const float rows = std::clamp(float(lights.size()), 1.0f, 5.5f);
    ImGui::BeginChild("list", {0, rows * ImGui::GetTextLineHeightWithSpacing()});
    ImGuiListClipper clipper;
    clipper.Begin(int(lights.size()));
    while (clipper.Step()) {
        for (int i = clipper.DisplayStart; i < clipper.DisplayEnd; ++i) {
            ImGui::PushID(i);
            const std::string name =
                printed("%d  %s%s", i + 1, light_type_names.at(std::size_t(lights[i].type)),
                        lights[i].shadow ? ", with shadows" : "");
            if (list_item(name, document.selected_light == std::size_t(i))) document.selected_light = i;
            ImGui::PopID();
        }
    }
    ImGui::EndChild();
}

void falloff_values(DistanceLaw& falloff, float scale) {
    if (auto* terms = std::get_if<Attenuation>(&falloff)) {
        Attenuation edited = *terms;
        amount("Constant", edited.constant);
        amount("Linear", edited.linear, 1 / scale);
        amount("Quadratic", edited.quadratic, 1 / (scale * scale));
        if (edited != Attenuation{0, 0, 0}) *terms = edited;
    } else if (auto* linear = std::get_if<LinearFalloff>(&falloff)) {
        LinearFalloff edited = *linear;
        amount("Fades from", edited.start, scale);
        amount("Fades to", edited.end, scale);
        if (edited.start < edited.end) *linear = edited;
    } else if (auto* power = std::get_if<PowerFalloff>(&falloff)) {
        if (float range = power->range; amount("Range", range, scale) && range > 0) power->range = range;
        edit_field(*power, &PowerFalloff::power);
    }
}

void cone_values(ConeLaw& cone) {
    if (auto* cutoff = std::get_if<CutoffCone>(&cone)) {
        if (edit_field(*cutoff, &CutoffCone::inner)) cutoff->outer = std::max(cutoff->outer, cutoff->inner);
        if (edit_field(*cutoff, &CutoffCone::outer)) cutoff->inner = std::min(cutoff->outer, cutoff->inner);
    } else if (auto* cosine = std::get_if<CosineCone>(&cone)) {
        edit_field(*cosine, &CosineCone::power);
    } else if (auto* angle = std::get_if<AngleCone>(&cone)) {
        edit_field(*angle, &AngleCone::angle);
        edit_field(*angle, &AngleCone::power);
    }
}

void shadow_values(Light& light) {
    check("Shadows", light.shadow);
    if (!light.shadow) return;
    constexpr std::array sizes{512, 1024, 2048, 4096, 8192};
    int size = int(std::ranges::find(sizes, light.shadow->size) - sizes.begin());
    if (choice("Map size", size, std::array{"512", "1024", "2048", "4096", "8192"}))
        light.shadow->size = sizes.at(size);
    edit_field(*light.shadow, &ShadowSettings::disc_radius);
    if (light.shadow->disc_radius == 0) edit_field(*light.shadow, &ShadowSettings::pcf);
    if (light.type == LightType::directional) edit_field(*light.shadow, &ShadowSettings::cascades);
}

void space_switch(Light& light, Document& document) {
    bool follows = light.space == LightSpace::camera;
    if (!check("With camera", follows)) return;
    const glm::dmat4 to_camera = world_to_camera(document.camera.camera(), CameraAxes::opengl);
    light.space = LightSpace::world;
    light = placed_light(light, follows ? to_camera : glm::inverse(to_camera));
    if (follows) light.space = LightSpace::camera;
}

void light_values(Light& light, Document& document) {
    const float scale = document.distance_to_target();
    edit_field(light, &Light::intensity);
    if (light.type == LightType::hemisphere) {
        edit_field(light, &Light::sky);
        edit_field(light, &Light::ground);
        return;
    }
    edit_field(light, &Light::color);
    space_switch(light, document);
    if (glm::vec3 direction = light.direction; light.type != LightType::point) {
        if (coordinates("Direction", direction, 0.01f) && direction != glm::vec3(0))
            light.direction = direction;
    }
    if (light.type != LightType::directional) {
        coordinates("Position", light.position, scale / 300);
        falloff_values(light.falloff, scale);
    }
    if (light.type == LightType::spot) {
        cone_values(light.cone);
        amount("Visible beam", light.beam, 0.2f / scale);
    }
    shadow_values(light);
}

}  // namespace

void lights_section(Document& document) {
    constexpr std::array add_labels{"+ Sun", "+ Point", "+ Spot", "+ Sky"};
    for (int type = 0; type < int(add_labels.size()); ++type) {
        if (!shared_button(add_labels.at(type), type, int(add_labels.size()))) continue;
        const Light light = new_light(document, LightType(type));
        document.selected_light = document.own_lights().size();
        document.own_lights().push_back(light);
    }
    const std::vector<Light> lights = document.editable_lights();
    light_list(document, lights);
    if (const std::size_t brought = document.stage().lights().size(); brought > 0) {
        note(printed("The models bring %zu more.", brought).c_str());
    }
    if (!document.selected_light || *document.selected_light >= lights.size()) {
        return note("Click a light to edit it, or drag its marker in the picture.");
    }

    const std::size_t index = *document.selected_light;
    ImGui::Separator();
    Light light = lights[index];
    light_values(light, document);
    if (light != lights[index]) document.own_lights()[index] = light;
    if (shared_button("Remove", 0, 1)) {
        std::vector<Light>& own = document.own_lights();
        own.erase(own.begin() + std::ptrdiff_t(index));
        document.selected_light.reset();
    }
}

}  // namespace tessera::view
