#include "view/panel/material_section.hpp"

#include <algorithm>

#include "view/panel/sections.hpp"
#include "view/panel/widgets.hpp"

namespace tessera::view {
namespace {

/// Shows a material as it is drawn, and turns each change into an override, which a scene file can hold.
struct MaterialEditor {
    Material shown;
    MaterialOverride* changes;

    template <class Value, class... Arguments>
    void edit(bool (*widget)(const char*, Value&, Arguments...), const char* label, Value Material::*member,
              std::type_identity_t<Arguments>... arguments) {
        if (widget(label, shown.*member, arguments...)) changes->set(member, shown.*member);
    }
    void tint(const char* label, glm::vec3 Material::*member) { edit(color, label, member); }
    void range(const char* label, float Material::*member, float low = 0, float high = 1) {
        edit<float, float, float>(slider, label, member, low, high);
    }
};

void model_values(MaterialEditor& editor) {
    const Shading shading = editor.shown.shading;
    if (shading == Shading::normals) return;
    editor.tint("Albedo", &Material::albedo);
    if (shading == Shading::unlit) return;
    if (shading == Shading::pbr) {
        editor.range("Metallic", &Material::metallic);
        editor.range("Roughness", &Material::roughness);
        editor.range("Anisotropy", &Material::anisotropy);
        editor.range("Clearcoat", &Material::clearcoat);
        if (editor.shown.clearcoat > 0) editor.range("Its roughness", &Material::clearcoat_roughness);
    } else if (shading == Shading::fresnel_blinn_phong) {
        editor.range("Roughness", &Material::roughness);
        editor.tint("Reflectance", &Material::fresnel_r0);
    } else {
        editor.tint("Specular", &Material::specular);
        editor.range("Shininess", &Material::shininess, 1, 512);
    }
    if (shading == Shading::hair) {
        editor.range("Shift", &Material::hair_shift, -1, 1);
        editor.tint("Second lobe", &Material::hair_second_specular);
        editor.range("Its shift", &Material::hair_second_shift, -1, 1);
    }
    if (shading == Shading::toon) {
        editor.edit<int, int, int>(slider, "Bands", &Material::toon_bands, 1, 8);
        editor.range("Softness", &Material::toon_softness);
        editor.range("Outline", &Material::outline_width, 0, 8);
    }
    if (shading != Shading::pbr) editor.range("Reflection", &Material::reflection);
    editor.tint("Rim", &Material::rim);
    editor.tint("Emission", &Material::emission);
    if (editor.shown.normal_map) editor.range("Normal scale", &Material::normal_scale, 0, 3);
}

void alpha_values(MaterialEditor& editor) {
    static constexpr std::array names{"Opaque", "Cut out", "See-through"};
    editor.edit(choice<AlphaMode>, "Alpha", &Material::alpha, names);
    if (editor.shown.alpha != AlphaMode::opaque) editor.range("Opacity", &Material::opacity);
    if (editor.shown.alpha == AlphaMode::mask) editor.range("Cutoff", &Material::alpha_cutoff);
    editor.edit<bool>(check, "Two-sided", &Material::double_sided);
}

void map_switches(MaterialEditor& editor, const Material& own) {
    constexpr auto maps = std::to_array<std::pair<const char*, TextureMap Material::*>>({
        {"Albedo", &Material::albedo_map},
        {"Normal", &Material::normal_map},
        {"Metal, rough", &Material::metallic_roughness_map},
        {"Specular", &Material::specular_map},
        {"Shininess", &Material::shininess_map},
        {"Occlusion", &Material::occlusion_map},
        {"Emission", &Material::emission_map},
        {"Anisotropy", &Material::anisotropy_map},
        {"Clearcoat", &Material::clearcoat_map},
    });
    bool first = true;
    ImGui::PushID("maps");
    for (const auto& [name, member] : maps) {
        bool used = bool(editor.shown.*member);
        const TextureMap& map = used ? editor.shown.*member : own.*member;
        if (!map) continue;
        if (std::exchange(first, false)) heading("Maps");
        // One that a scene file put there could not be brought back.
        ImGui::BeginDisabled(map != own.*member);
        if (check(name, used)) used ? editor.changes->unset(member) : editor.changes->set(member, {});
        ImGui::EndDisabled();
        ImGui::SameLine();
        ImGui::TextDisabled("%d × %d", map.texture->width(), map.texture->height());
    }
    ImGui::PopID();
}

/// Returns whether `changes` changed.
bool edit_material(const Material& beneath, MaterialOverride& changes) {
    const MaterialOverride before = changes;
    MaterialEditor editor{beneath, &changes};
    changes.apply_to(editor.shown);
    editor.edit(choice<Shading>, "Shading", &Material::shading, shading_names);
    model_values(editor);
    alpha_values(editor);
    map_switches(editor, beneath);
    ImGui::Spacing();
    if (!changes.empty() && shared_button("Remove the overrides", 0, 1)) changes = {};
    return changes != before;
}

struct Layer {
    MaterialSection::Scope scope;
    const char* name;
    MaterialOverride* changes;
};

/// The last layer stands in where the selection has none of the preferred scope.
const Layer& choose_layer(const std::vector<Layer>& layers, MaterialSection::Scope& preferred) {
    int index = std::min(int(std::ranges::find(layers, preferred, &Layer::scope) - layers.begin()),
                         int(layers.size()) - 1);
    std::vector<const char*> names(layers.size());
    std::ranges::transform(layers, names.begin(), &Layer::name);
    if (layers.size() > 1 && choice("Change", index, names)) preferred = layers[index].scope;
    return layers[index];
}

/// The one that was clicked, or else the first of the selection.
std::size_t material_of(const Model& model, const Selection& selection) {
    if (selection.material) return *selection.material;
    if (selection.node && !model.nodes[*selection.node].parts.empty())
        return model.parts[model.nodes[*selection.node].parts[0]].material;
    return model.parts[0].material;
}

}  // namespace

void MaterialSection::run(Document& document) {
    Scene& scene = document.scene;
    if (!document.selection() && scene.objects.size() != 1)
        return note("Click an object to see its material.");
    const Selection selection = document.selection().value_or(Selection{});
    Object& object = scene.objects[selection.object];
    const Model& model = *object.model;
    if (model.parts.empty()) return note("This object has no meshes.");
    const std::size_t index = material_of(model, selection);
    const std::string& name = model.materials[index].name;
    fact("Material", name_of_material(model, index));

    // In the order that the renderer applies them.
    std::vector<Layer> layers{{Scope::object, "The whole object", &object.material}};
    MaterialOverride named = object.materials.contains(name) ? object.materials.at(name) : MaterialOverride();
    if (!named.empty() || (model.materials.size() > 1 && !name.empty()))
        layers.push_back({Scope::material, "This material", &named});
    if (selection.instance && object.instances) {
        layers.push_back(
            {Scope::instance, "This instance", &(*object.instances)[*selection.instance].material});
    }
    const Layer& chosen = choose_layer(layers, scope_);

    Material beneath = model.materials[index];
    beneath.shading = scene.shading.value_or(beneath.shading);
    for (const Layer* layer = layers.data(); layer != &chosen; ++layer) layer->changes->apply_to(beneath);
    if (!edit_material(beneath, *chosen.changes)) return;
    object.materials.erase(name);
    if (!named.empty()) object.materials.emplace(name, named);
    document.edited(Edit::surfaces);
}

}  // namespace tessera::view
