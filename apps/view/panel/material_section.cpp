#include "view/panel/material_section.hpp"

#include <algorithm>

#include "view/panel/fields.hpp"
#include "view/panel/sections.hpp"
#include "view/panel/widgets.hpp"

namespace tessera::view {
namespace {

/// Shows a material as it is drawn, and turns each change into an override, which a scene file can hold.
struct MaterialEditor {
    Material shown;
    MaterialOverride* changes;

    template <class Value>
    void edit(Value Material::*member) {
        if (edit_field(shown, member)) changes->set(member, shown.*member);
    }
    void edit(std::string_view key) {
        for_each_field<Material>([&]<class Value>(const Field<Material, Value>& field) {
            if constexpr (requires(Value & value) { edit_field(field, value); }) {
                if (field.key == key) edit(field.member);
            }
        });
    }
};

/// Whether the parameter belongs to a layer that is off, and so does nothing.
bool is_idle(std::string_view key, const std::vector<Parameter>& parameters) {
    // The start of a key, and the key of the amount that turns its layer on.
    constexpr auto layers = std::to_array<std::pair<std::string_view, std::string_view>>({
        {"anisotropy_", "anisotropy"},
        {"clearcoat_", "clearcoat"},
        {"sheen_roughness", "sheen_color"},
        {"iridescence_", "iridescence"},
        {"diffuse_transmission_", "diffuse_transmission"},
        {"thickness", "transmission"},
        {"attenuation_", "transmission"},
        {"dispersion", "transmission"},
    });
    return std::ranges::any_of(layers, [&](const auto& layer) {
        if (!key.starts_with(layer.first)) return false;
        const auto amount = std::ranges::find(parameters, layer.second, &Parameter::key);
        return amount != parameters.end() &&
               (amount->value == ParameterValue(0.0f) || amount->value == ParameterValue(glm::vec3(0)));
    });
}

void parameter_values(const ShadingModel& model, MaterialOverride& changes) {
    std::vector<Parameter> parameters = model.parameters();
    for (Parameter& parameter : parameters) {
        if (is_idle(parameter.key, parameters)) continue;
        // Two labels may be the same, as in "Its roughness".
        ImGui::PushID(parameter.key.data(), parameter.key.data() + parameter.key.size());
        const auto edit = [&](auto& value) {
            if constexpr (requires { edit_field(parameter, value); }) return edit_field(parameter, value);
            return false;
        };
        if (std::visit(edit, parameter.value)) changes.set(parameter);
        ImGui::PopID();
    }
}

void model_values(MaterialEditor& editor, const ShadingModel& model) {
    for (const char* key : model.material_keys()) editor.edit(key);
    parameter_values(model, *editor.changes);
    if (!model.needs().lights) return;
    editor.edit(&Material::rim);
    editor.edit(&Material::emission);
    if (editor.shown.normal_map) editor.edit(&Material::normal_scale);
}

void alpha_values(MaterialEditor& editor) {
    static constexpr std::array names{"Opaque", "Cut out", "See-through"};
    if (choice("Alpha", editor.shown.alpha, names)) editor.changes->set(&Material::alpha, editor.shown.alpha);
    if (editor.shown.alpha != AlphaMode::opaque) editor.edit(&Material::opacity);
    if (editor.shown.alpha == AlphaMode::mask) editor.edit(&Material::alpha_cutoff);
    editor.edit(&Material::double_sided);
}

/// Switches for the maps that a material has, under one heading.
class MapSwitches {
public:
    /// Returns whether the map is to be used, if the user has just changed that.
    std::optional<bool> show(FieldInfo field, const TextureMap& shown, const TextureMap& own) {
        bool used = bool(shown);
        const TextureMap& map = used ? shown : own;
        if (!map) return std::nullopt;
        if (std::exchange(is_first_, false)) heading("Maps");
        ImGui::PushID(field.key.data(), field.key.data() + field.key.size());
        if (field.key.ends_with("_map")) field.key.remove_suffix(4);
        // A map that this override itself names cannot be switched off, since nothing would remember its
        // file.
        ImGui::BeginDisabled(map != own);
        const bool changed = edit_field(field, used);
        ImGui::EndDisabled();
        ImGui::PopID();
        ImGui::SameLine();
        ImGui::TextDisabled("%d × %d", map.texture->width(), map.texture->height());
        return changed ? std::optional(used) : std::nullopt;
    }

private:
    bool is_first_ = true;
};

void map_switches(MaterialEditor& editor, const ShadingModel& model, const Material& beneath) {
    MapSwitches switches;
    MaterialOverride& changes = *editor.changes;
    for_each_map_member([&](TextureMap Material::*member) {
        if (const auto used = switches.show(field_of(member), editor.shown.*member, beneath.*member))
            *used ? changes.unset(member) : changes.set(member, {});
    });
    const std::vector<Parameter> shown = model.parameters();
    const std::vector<Parameter> own = editor.shown.model.with(beneath.parameters).parameters();
    for (std::size_t i = 0; i < shown.size(); ++i) {
        const auto* map = std::get_if<TextureMap>(&shown[i].value);
        if (map == nullptr) continue;
        if (const auto used = switches.show(shown[i], *map, std::get<TextureMap>(own[i].value)))
            *used ? changes.unset(shown[i].key) : changes.set({shown[i], TextureMap()});
    }
}

/// Returns whether `changes` changed.
bool edit_material(const Material& beneath, MaterialOverride& changes, std::span<const ShadingModel> models) {
    const MaterialOverride before = changes;
    MaterialEditor editor{beneath, &changes};
    changes.apply_to(editor.shown);
    if (std::optional chosen = editor.shown.model; choose_model(chosen, models))
        changes.set(&Material::model, *chosen);
    const ShadingModel model = editor.shown.model.with(editor.shown.parameters);
    model_values(editor, model);
    alpha_values(editor);
    map_switches(editor, model, beneath);
    ImGui::Spacing();
    if (!changes.empty() && shared_button("Remove the overrides", 0, 1)) changes = {};
    return changes != before;
}

struct Layer {
    MaterialSection::Scope scope;
    const char* name;
    MaterialOverride* changes;
};

/// Lets the user choose which override to edit. Where none has the preferred scope, it is the narrowest.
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

void MaterialSection::run(Document& document, std::span<const ShadingModel> models) {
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
    if (scene.shading) beneath.model = scene.shading->chosen_over(beneath.model);
    for (const Layer* layer = layers.data(); layer != &chosen; ++layer) layer->changes->apply_to(beneath);
    if (!edit_material(beneath, *chosen.changes, models)) return;
    object.materials.erase(name);
    if (!named.empty()) object.materials.emplace(name, named);
    document.edited(Edit::surfaces);
}

}  // namespace tessera::view
