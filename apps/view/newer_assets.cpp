#include "view/newer_assets.hpp"

#include <algorithm>
#include <filesystem>
#include <vector>

#include "view/override_maps.hpp"

namespace tessera::view {
namespace {

template <class Change>
void change_maps_of_settings(Scene& scene, const Change& change) {
    change(scene.background_image);
    if (!scene.lights) return;
    for (Light& light : *scene.lights) change(light.projector);
}

}  // namespace

NewerAssets::NewerAssets(Scene& loaded) : environment_(loaded.environment) {
    const auto remember = [this](const TextureMap& map) {
        if (map) textures_[{identity_of(map.source), map.texture->format()}] = map.texture;
        return false;
    };
    change_maps_of_settings(loaded, remember);
    for (Object& object : loaded.objects) {
        models_[{identity_of(object.model->source), object.model->source_up}] = object.model;
        change_maps(object, remember);
    }
}

void NewerAssets::update_settings(Scene& scene) {
    change_maps_of_settings(scene, [this](TextureMap& map) { return update(map); });
    const auto is_same_file = [this](const std::filesystem::path& a, const std::filesystem::path& b) {
        return identity_of(a) == identity_of(b);
    };
    if (scene.environment && environment_ &&
        std::ranges::equal(scene.environment->sources, environment_->sources, is_same_file))
        scene.environment->map = environment_->map;
}

void NewerAssets::update(Object& object) {
    const auto newer = models_.find({identity_of(object.model->source), object.model->source_up});
    if (newer != models_.end()) replace_model(object, newer->second);
    change_maps(object, [this](TextureMap& map) { return update(map); });
}

bool NewerAssets::update(TextureMap& map) {
    if (!map) return false;
    const auto newer = textures_.find({identity_of(map.source), map.texture->format()});
    if (newer != textures_.end()) map.texture = newer->second;
    return newer != textures_.end();
}

const std::string& NewerAssets::identity_of(const std::filesystem::path& file) {
    const auto [known, is_new] = identities_.try_emplace(file.string());
    if (is_new) {
        std::error_code missing;
        const std::filesystem::path real = std::filesystem::canonical(file, missing);
        known->second = (missing ? file : real).string();
    }
    return known->second;
}

void replace_model(Object& object, const std::shared_ptr<const Model>& model) {
    const std::shared_ptr<const Model> old = std::exchange(object.model, model);
    if (object.hidden_nodes.empty() ||
        std::ranges::equal(old->nodes, model->nodes, {}, &Node::name, &Node::name))
        return;
    // The indices have shifted, so the hidden nodes are found again by name.
    for (const std::uint32_t hidden : std::exchange(object.hidden_nodes, {})) {
        const std::string& name = old->nodes[hidden].name;
        if (name.empty()) continue;
        const auto same = std::ranges::find(model->nodes, name, &Node::name);
        if (same != model->nodes.end()) {
            object.hidden_nodes.push_back(std::uint32_t(same - model->nodes.begin()));
        } else {
            object.nodes[name].visible = false;
        }
    }
}

void drop_edits_of_missing_parts(Object& object) {
    const Model& model = *object.model;
    const auto lacks_node = [&](const auto& named) {
        return std::ranges::count(model.nodes, named.first, &Node::name) == 0;
    };
    std::erase_if(object.nodes, lacks_node);
    std::erase_if(object.node_ids, lacks_node);
    std::erase_if(object.materials, [&](const auto& named) {
        return std::ranges::count(model.materials, named.first, &Material::name) == 0;
    });
    if (object.clip >= model.clips.size()) object.clip.reset();
    if (std::ranges::count(model.variants, object.variant, &Variant::name) == 0) object.variant.clear();
}

}  // namespace tessera::view
