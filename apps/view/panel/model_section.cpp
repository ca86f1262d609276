// What a model brings besides its meshes: cameras, variants, clips and morph targets.
#include <algorithm>
#include <set>

#include <tessera/geometry/transform.hpp>
#include <tessera/scene/framing.hpp>

#include "view/panel/sections.hpp"
#include "view/panel/widgets.hpp"
#include "view/text.hpp"

namespace tessera::view {
namespace {

using ModelTest = bool (*)(const Model&);

bool has_clips(const Model& model) { return !model.clips.empty(); }
bool has_variants(const Model& model) { return !model.variants.empty(); }
bool has_cameras(const Model& model) {
    return std::ranges::any_of(model.nodes, [](const Node& node) { return node.camera.has_value(); });
}
bool has_morphs(const Model& model) {
    return std::ranges::any_of(model.parts, [](const Part& part) { return !part.morph_targets.empty(); });
}

/// The selected object if its model suits, or else the first that does; null if none does.
Object* object_to_edit(Document& document, ModelTest suits) {
    std::vector<Object>& objects = document.scene.objects;
    if (const auto& selection = document.selection(); selection && suits(*objects[selection->object].model))
        return &objects[selection->object];
    // This runs for every frame of the panel, so among thousands of objects the user has to select one.
    const std::span first = std::span(objects).first(std::min<std::size_t>(objects.size(), 500));
    const auto found =
        std::ranges::find_if(first, [&](const Object& object) { return suits(*object.model); });
    return found != first.end() ? &*found : nullptr;
}

/// A drop-down list of any texts. Returns the index that was just chosen.
std::optional<std::size_t> name_choice(const char* label, const std::string& shown,
                                       const std::vector<std::string>& names) {
    if (!ImGui::BeginCombo(row(label).c_str(), shown.c_str())) return std::nullopt;
    std::optional<std::size_t> chosen;
    for (std::size_t i = 0; i < names.size(); ++i) {
        ImGui::PushID(int(i));
        if (list_item(names[i], names[i] == shown)) chosen = i;
        ImGui::PopID();
    }
    if (chosen) ImGui::CloseCurrentPopup();
    ImGui::EndCombo();
    return chosen;
}

/// `index` counts the model's nodes that have a camera.
void look_through(Document& document, const Object& object, std::size_t index) {
    const std::optional<float> time = object.time ? object.time : document.scene.time;
    std::optional<std::size_t> clip = object.clip;
    if (!clip && time && has_clips(*object.model)) clip = 0;
    Pose pose;
    pose_model_recentred(*object.model, clip, time.value_or(0), pose, object.nodes);
    glm::dmat4 to_world = object.transform * make_transform(pose.origin);
    if (object.instances && !object.instances->empty())
        to_world = object.instances->front().transform * to_world;

    Camera camera = placed_camera(pose.cameras.at(index), to_world);
    // A file gives only a direction. Orbiting needs a target, which is put as far away as the scene is.
    const glm::dvec3 eye = camera.position.value(), ahead = glm::normalize(camera.target.value() - eye);
    const WorldBounds& box = document.extent();
    if (!box.empty() && box.size() != glm::dvec3(0))
        camera.target =
            eye + ahead * std::max(glm::dot(box.center() - eye, ahead), glm::length(box.size()) / 8);
    document.camera = {placed_camera({.camera = camera}, document.stage(), document.size.x, document.size.y),
                       box, document.size.y};
}

void camera_choice(Session& session) {
    const Object* object = object_to_edit(session.document, has_cameras);
    if (object == nullptr) return;
    std::vector<std::string> names;
    for (std::uint32_t node = 0; node < object->model->nodes.size(); ++node) {
        if (object->model->nodes[node].camera) names.push_back(name_of_node(*object->model, node));
    }
    const std::optional<std::size_t> chosen = name_choice("Look through", "The model's camera...", names);
    try {
        if (chosen) look_through(session.document, *object, *chosen);
    } catch (const Error& error) {
        session.notices.add(Notice::Kind::error, error.what());
    }
}

void variant_choice(Document& document) {
    Object* object = object_to_edit(document, has_variants);
    if (object == nullptr) return;
    std::vector<std::string> names{"Default"};
    for (const Variant& variant : object->model->variants) names.push_back(variant.name);
    const auto chosen = name_choice("Variant", object->variant.empty() ? names[0] : object->variant, names);
    if (!chosen) return;
    object->variant = *chosen == 0 ? "" : names[*chosen];
    // A selected material may no longer be drawn.
    if (document.selection() && document.selection()->material) document.select({});
    document.edited(Edit::content);
}

void clip_choice(Document& document, Object& object) {
    std::vector<std::string> names;
    for (const Clip& clip : object.model->clips)
        names.push_back(clip.name.empty() ? printed("clip %zu", names.size()) : clip.name);
    if (names.size() < 2) return;
    const std::optional<std::size_t> chosen = name_choice("Clip", names[object.clip.value_or(0)], names);
    if (!chosen) return;
    object.clip = chosen;
    document.set_time(0);
    document.edited(Edit::surfaces);
}

void animation_values(Session& session) {
    Document& document = session.document;
    Object* object = object_to_edit(document, has_clips);
    if (object == nullptr) return;
    heading("Animation");
    clip_choice(document, *object);
    if (shared_button(session.playing ? "Pause###play" : "Play###play", 0, 4))
        session.playing = !session.playing;
    ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    float time = document.scene.time.value_or(0);
    if (ImGui::SliderFloat("##time", &time, 0, document.duration(), "%.2f s", ImGuiSliderFlags_AlwaysClamp)) {
        session.playing = false;
        document.set_time(time);
    }
    slider("Speed", session.playing_speed, 0.05f, 3);
}

/// Returns whether a weight changed.
bool morph_sliders(Object& object, const Node& node, const std::vector<MorphTarget>& targets) {
    const auto pose = object.nodes.find(node.name);
    const bool is_posed = pose != object.nodes.end() && pose->second.morph_weights;
    std::vector<float> weights = is_posed ? *pose->second.morph_weights : node.morph_weights;
    weights.resize(std::max(weights.size(), targets.size()));
    bool changed = false;
    for (std::size_t i = 0; i < targets.size(); ++i) {
        ImGui::PushID(int(i));
        // Names are long, so each stands on its slider, where a % would be taken for a format.
        std::string name =
            targets[i].name.empty() ? printed("Target %zu", i + 1) : targets[i].name.substr(0, 40);
        std::erase(name, '%');
        ImGui::SetNextItemWidth(-1);
        changed |= ImGui::SliderFloat("##weight", &weights[i], 0, 1, (name + "  %.2f").c_str(),
                                      ImGuiSliderFlags_AlwaysClamp);
        ImGui::PopID();
    }
    if (changed) object.nodes[node.name].morph_weights = weights;
    if (!is_posed || !shared_button("As the model has them", 0, 1)) return changed;
    pose->second.morph_weights.reset();
    if (pose->second == NodePose()) object.nodes.erase(pose);
    return true;
}

}  // namespace

void model_section(Session& session) {
    camera_choice(session);
    variant_choice(session.document);
    animation_values(session);
}

void morph_section(Document& document) {
    Object* object = object_to_edit(document, has_morphs);
    if (object == nullptr || !ImGui::CollapsingHeader("Morph targets", ImGuiTreeNodeFlags_DefaultOpen))
        return;
    const Model& model = *object->model;
    // Nodes that share a name are posed together.
    std::set<std::string_view> listed;
    for (std::uint32_t index = 0; index < model.nodes.size(); ++index) {
        const Node& node = model.nodes[index];
        const auto part = std::ranges::find_if(
            node.parts, [&](std::size_t each) { return !model.parts[each].morph_targets.empty(); });
        if (part == node.parts.end() || !listed.insert(node.name).second) continue;
        ImGui::PushID(int(index));
        if (model.nodes.size() > 1) note(name_of_node(model, index).c_str());
        if (morph_sliders(*object, node, model.parts[*part].morph_targets)) document.edited(Edit::surfaces);
        ImGui::PopID();
    }
}

}  // namespace tessera::view
