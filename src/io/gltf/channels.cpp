#include "io/gltf/channels.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <numbers>
#include <optional>
#include <string>

#include <glm/gtc/type_ptr.hpp>
#include <glm/trigonometric.hpp>

#include "io/gltf/material_properties.hpp"
#include "io/text.hpp"

namespace tessera::gltf {
namespace {

constexpr float degrees_per_radian = glm::degrees(1.0f);
constexpr std::string_view lights_list = "extensions/KHR_lights_punctual/lights";
constexpr std::string_view emissive_strength_path =
    "extensions/KHR_materials_emissive_strength/emissiveStrength";

/// A pointer is "/list/index/path".
struct NodeTarget {
    std::string_view list;
    std::string_view path;
    NodeProperty property;
    KeyLayout layout;
};

constexpr auto node_targets = std::to_array<NodeTarget>({
    {"nodes", "translation", NodeProperty::translation, {3}},
    {"nodes", "rotation", NodeProperty::rotation, {4}},
    {"nodes", "scale", NodeProperty::scale, {3}},
    {"nodes", "extensions/KHR_node_visibility/visible", NodeProperty::visible, {.steps = true}},
    {lights_list, "color", NodeProperty::light_color, {3}},
    {lights_list, "intensity", NodeProperty::light_intensity, {.scale = std::numbers::inv_pi_v<float>}},
    {lights_list, "range", NodeProperty::light_range, {}},
    {lights_list, "spot/innerConeAngle", NodeProperty::light_inner_angle, {.scale = degrees_per_radian}},
    {lights_list, "spot/outerConeAngle", NodeProperty::light_outer_angle, {.scale = degrees_per_radian}},
    {"cameras", "perspective/yfov", NodeProperty::camera_fov_y, {.scale = degrees_per_radian}},
    {"cameras", "perspective/aspectRatio", NodeProperty::camera_aspect, {}},
    {"cameras", "perspective/znear", NodeProperty::camera_near, {}},
    {"cameras", "perspective/zfar", NodeProperty::camera_far, {}},
    {"cameras", "orthographic/xmag", NodeProperty::camera_width, {.scale = 2}},
    {"cameras", "orthographic/ymag", NodeProperty::camera_height, {.scale = 2}},
    {"cameras", "orthographic/znear", NodeProperty::camera_near, {}},
    {"cameras", "orthographic/zfar", NodeProperty::camera_far, {}},
});

const NodeTarget* find_node_target(std::string_view list, std::string_view path) {
    const auto* found = std::ranges::find_if(
        node_targets, [&](const NodeTarget& target) { return target.list == list && target.path == path; });
    return found != node_targets.end() ? found : nullptr;
}

/// Each of these takes a step off the front of a pointer, with the slash after it, if it is there.
bool take_step(std::string_view& path, std::string_view step) {
    if (!path.starts_with(step) || !path.substr(step.size()).starts_with('/')) return false;
    path.remove_prefix(step.size() + 1);
    return true;
}

std::optional<std::size_t> take_index(std::string_view& path) {
    const std::string_view step = path.substr(0, path.find('/'));
    std::size_t index = 0;
    const auto [end, error] = std::from_chars(step.data(), step.data() + step.size(), index);
    if (error != std::errc() || end != step.data() + step.size()) return std::nullopt;
    path.remove_prefix(std::min(step.size() + 1, path.size()));
    return index;
}

/// What an application keeps for itself, or asks of the mouse.
bool is_never_drawn(std::string_view pointer) {
    return pointer.find("/extras/") != std::string_view::npos || pointer.ends_with("/selectable") ||
           pointer.ends_with("/hoverable");
}

struct MaterialTarget {
    std::string_view key;
    KeyLayout layout;
    FieldChange change = FieldChange::value;
};

template <class... Members>
std::string_view field_key(const std::variant<Members...>& member) {
    return std::visit([](auto each) { return field_of(each).key; }, member);
}

/// None if the path is unknown.
std::vector<MaterialTarget> material_targets(std::string_view path) {
    if (path == "pbrMetallicRoughness/baseColorFactor")
        return {{"albedo", {.components = 4, .kept = 3}},
                {"opacity", {.components = 4, .first_kept = 3, .kept = 1}}};
    for (const FactorProperty& property : factor_properties()) {
        if (property.path != path) continue;
        const bool is_number = std::holds_alternative<float Material::*>(property.member) ||
                               std::holds_alternative<float Pbr::*>(property.member);
        return {{field_key(property.member), {.components = is_number ? 1U : 3U, .scale = property.scale}}};
    }
    for (const MapProperty& property : map_properties()) {
        std::string_view rest = path;
        if (!take_step(rest, property.path) || !take_step(rest, "extensions/KHR_texture_transform")) continue;
        const std::string_view key = field_key(property.member);
        if (rest == "offset") return {{key, {2}, FieldChange::uv_offset}};
        if (rest == "scale") return {{key, {2}, FieldChange::uv_scale}};
        if (rest == "rotation") return {{key, {.scale = degrees_per_radian}, FieldChange::uv_rotate}};
    }
    return {};
}

std::shared_ptr<const Keyframes> constant_keys(std::vector<float> value) {
    return std::make_shared<const Keyframes>(Keyframes{{0}, std::move(value)});
}

}  // namespace

ClipReader::ClipReader(const Document& document, const Hierarchy& hierarchy, std::span<const Node> nodes,
                       const MaterialPlaces& materials, Accessors& accessors, LoadContext& context)
    : document_(document),
      hierarchy_(hierarchy),
      nodes_(nodes),
      materials_(materials),
      budget_(accessors.budget()),
      context_(context),
      keyframes_(accessors, context) {}

Clip ClipReader::read(Value animation) {
    clip_ = {std::string(animation["name"].text_or("")), {}};
    emission_.clear();
    for (const Value channel : animation["channels"].items()) {
        const Value target = channel["target"];
        const Value pointer = target.extension("KHR_animation_pointer")["pointer"];
        // Without either, the target is some other extension's.
        if (!pointer && !target["node"]) continue;
        const Value sampler = animation["samplers"][channel["sampler"].amount()];
        if (!sampler) {
            throw Error("a channel has sampler index " + std::to_string(channel["sampler"].amount()) +
                        ", but there are " + std::to_string(animation["samplers"].size()));
        }
        const std::string_view path = (pointer ? pointer : target["path"]).text_or("");
        const bool is_known = pointer
                                  ? is_never_drawn(path) || add_pointer(path, sampler)
                                  : add_to_node(hierarchy_.place_of[target["node"].index()], path, sampler);
        if (!is_known)
            context_.warn("animation of " + in_quotes(path) + " is not supported, and is left out");
    }
    for (const auto& [material, keys] : emission_) add_emission(material, keys);
    return std::move(clip_);
}

bool ClipReader::add_pointer(std::string_view pointer, Value sampler) {
    if (!take_step(pointer, "")) return false;
    for (const std::string_view list :
         std::to_array<std::string_view>({"nodes", "materials", "meshes", "cameras", lights_list})) {
        if (!take_step(pointer, list)) continue;
        const Value items =
            list == lights_list ? document_["extensions"]["KHR_lights_punctual"]["lights"] : document_[list];
        const std::optional<std::size_t> index = take_index(pointer);
        if (!index || *index >= items.size()) return false;
        if (list == "nodes") return add_to_node(hierarchy_.place_of[*index], pointer, sampler);
        if (list == "materials") return add_to_material(*index, pointer, sampler);
        return add_to_users(list, *index, pointer, sampler);
    }
    return false;
}

bool ClipReader::add_to_node(std::size_t node, std::string_view path, Value sampler) {
    const std::size_t weights = nodes_[node].morph_weights.size();
    Channel channel{node};
    if (const NodeTarget* target = find_node_target("nodes", path)) {
        channel = {node, target->property, keyframes_.read(sampler, target->layout)};
    } else if (path == "weights") {
        if (weights > 0)
            channel = {node, NodeProperty::morph_weights, keyframes_.read(sampler, {.elements = weights})};
    } else if (take_step(path, "weights")) {
        const std::optional<std::size_t> index = take_index(path);
        if (!index || !path.empty() || (weights > 0 && *index >= weights)) return false;
        if (weights > 0) channel = {node, NodeProperty::morph_weight, keyframes_.read(sampler, {}), *index};
    } else {
        return false;
    }
    if (channel.keys) clip_.channels.push_back(std::move(channel));
    return true;
}

void ClipReader::find_users() {
    auto& users = users_.emplace();
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
        const Value source = document_["nodes"][hierarchy_.nodes[node].source];
        if (nodes_[node].light)
            users.insert({{lights_list, source.extension("KHR_lights_punctual")["light"].index()}, node});
        if (nodes_[node].camera) users.insert({{"cameras", source["camera"].index()}, node});
        // A node's own weights replace its mesh's.
        if (!nodes_[node].morph_weights.empty() && !source["weights"])
            users.insert({{"meshes", source["mesh"].index()}, node});
    }
}

bool ClipReader::add_to_users(std::string_view list, std::size_t index, std::string_view path,
                              Value sampler) {
    const NodeTarget* target = find_node_target(list, path);
    if (target == nullptr && !(list == "meshes" && path.starts_with("weights"))) return false;
    if (!users_) find_users();
    const auto [first, end] = users_->equal_range({list, int(index)});
    for (auto user = first; user != end; ++user) {
        budget_.spend(1, sizeof(Channel));
        if (target == nullptr) {
            if (!add_to_node(user->second, path, sampler)) return false;
        } else if (Keys keys = keyframes_.read(sampler, target->layout)) {
            clip_.channels.push_back({user->second, target->property, std::move(keys)});
        }
    }
    return true;
}

bool ClipReader::add_to_material(std::size_t index, std::string_view path, Value sampler) {
    const std::vector<MaterialTarget> targets = material_targets(path);
    if (targets.empty() && path != emissive_strength_path) return false;
    const auto place = materials_.find(int(index));
    if (place == materials_.end() || !has_effect(document_["materials"][index], path)) return true;
    if (path == emissive_strength_path) {
        emission_[index].strength = keyframes_.read(sampler, {});
    } else if (path == "emissiveFactor") {
        emission_[index].color = keyframes_.read(sampler, {3});
    } else {
        for (const MaterialTarget& target : targets) {
            if (Keys keys = keyframes_.read(sampler, target.layout))
                clip_.material_channels.push_back(
                    {place->second, std::string(target.key), std::move(keys), target.change});
        }
    }
    return true;
}

void ClipReader::add_emission(std::size_t index, const EmissionKeys& keys) {
    const Value source = document_["materials"][index];
    const glm::vec3 color = source["emissiveFactor"].vector_or(glm::vec3(0));
    const float strength = value_at(source, emissive_strength_path).number_or(1);
    const std::size_t material = materials_.at(int(index));
    clip_.material_channels.push_back(
        {material, "emission", keys.color ? keys.color : constant_keys({color.r, color.g, color.b})});
    clip_.material_channels.push_back({material, "emission",
                                       keys.strength ? keys.strength : constant_keys({strength}),
                                       FieldChange::factor});
}

}  // namespace tessera::gltf
