// Splines overshoot their keys, so every value here is held to what its property allows.
#include "scene/animated_properties.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <glm/gtc/type_ptr.hpp>

#include "scene/model_index.hpp"

namespace tessera {
namespace {

float held_to(const Rule& rule, float value) {
    const float low = float(rule.low) + (rule.excludes_low ? std::numeric_limits<float>::min() : 0);
    return std::clamp(std::isnan(value) ? 0 : value, low, float(rule.high));
}

float number_at(const Keyframes& keys, float time, const Rule& rule = rule::finite) {
    float value = 0;
    sample_keyframes(keys, time, {&value, 1});
    return held_to(rule, value);
}

template <class Vector>
Vector vector_at(const Keyframes& keys, float time, const Rule& rule = rule::finite) {
    Vector value(0);
    sample_keyframes(keys, time, {glm::value_ptr(value), Vector::length()});
    for (int i = 0; i < Vector::length(); ++i) value[i] = held_to(rule, value[i]);
    return value;
}

void play_on_light(NodeProperty property, const Keyframes& keys, float time, Light& light) {
    if (property == NodeProperty::light_color) {
        light.color = vector_at<glm::vec3>(keys, time, rule::color);
        return;
    }
    const float value = number_at(keys, time, rule::non_negative);
    auto* cone = std::get_if<CutoffCone>(&light.cone);
    if (property == NodeProperty::light_intensity) {
        light.intensity = value;
    } else if (property == NodeProperty::light_range) {
        light.falloff = value > 0 ? InverseSquare{value} : InverseSquare{};
    } else if (cone != nullptr) {
        (property == NodeProperty::light_inner_angle ? cone->inner : cone->outer) = std::min(value, 90.0f);
    }
}

/// A value that leaves no picture, such as a field of view of zero, is passed over.
void play_on_camera(NodeProperty property, float value, Camera& camera) {
    if (value <= 0 || !std::isnormal(value)) return;
    auto* perspective = std::get_if<Perspective>(&camera.lens);
    auto* orthographic = std::get_if<Orthographic>(&camera.lens);
    if (property == NodeProperty::camera_near) {
        camera.near = value;
    } else if (property == NodeProperty::camera_far) {
        camera.far = value;
    } else if (property == NodeProperty::camera_aspect) {
        camera.aspect = value;
    } else if (property == NodeProperty::camera_fov_y && perspective != nullptr && value < 180) {
        perspective->fov_y = value;
    } else if (property == NodeProperty::camera_width && orthographic != nullptr) {
        camera.aspect = value / orthographic->height;
    } else if (property == NodeProperty::camera_height && orthographic != nullptr) {
        if (camera.aspect) *camera.aspect *= orthographic->height / value;  // The width stays.
        orthographic->height = value;
    }
}

/// A channel that does not suit the type of its field does nothing.
template <class Value>
void play_on_field(const MaterialChannel& channel, float time, const Rule& rule, Value& value) {
    const Keyframes& keys = *channel.keys;
    if constexpr (std::same_as<Value, float>) {
        if (channel.change == FieldChange::value) value = number_at(keys, time, rule);
        if (channel.change == FieldChange::factor) value = held_to(rule, value * number_at(keys, time));
    } else if constexpr (std::same_as<Value, glm::vec3>) {
        if (channel.change == FieldChange::value) value = vector_at<glm::vec3>(keys, time, rule);
        if (channel.change == FieldChange::factor) {
            for (int i = 0; i < 3; ++i) play_on_field(channel, time, rule, value[i]);
        }
    } else if constexpr (std::same_as<Value, TextureMap>) {
        if (channel.change == FieldChange::uv_offset)
            value.transform.offset = vector_at<glm::vec2>(keys, time);
        if (channel.change == FieldChange::uv_scale) value.transform.scale = vector_at<glm::vec2>(keys, time);
        if (channel.change == FieldChange::uv_rotate) value.transform.rotate = number_at(keys, time);
    }
}

void play_on_material(const MaterialChannel& channel, float time, Material& material) {
    bool is_common = false;
    for_each_field<Material>([&](const auto& field) {
        if (field.key != channel.key) return;
        play_on_field(channel, time, field.rule, material.*field.member);
        is_common = true;
    });
    if (is_common) return;
    for (Parameter& parameter : material.model.parameters()) {
        if (parameter.key != channel.key) continue;
        std::visit([&](auto& value) { play_on_field(channel, time, parameter.rule, value); },
                   parameter.value);
        material.model = material.model.with({&parameter, 1});
    }
}

}  // namespace

void AnimatedProperties::play(const Channel& channel, const Node& node, float time) {
    const Keyframes& keys = *channel.keys;
    if (channel.property == NodeProperty::morph_weight) {
        std::vector<float>& weights = weights_.try_emplace(channel.node, node.morph_weights).first->second;
        check_model_index(channel.morph_target, weights.size(), "morph weight");
        weights[channel.morph_target] = number_at(keys, time);
    } else if (channel.property == NodeProperty::visible) {
        visible_[channel.node] = number_at(keys, time) != 0;
    } else if (channel.property < NodeProperty::camera_fov_y) {
        if (!node.light) return;
        play_on_light(channel.property, keys, time,
                      lights_.try_emplace(channel.node, *node.light).first->second);
    } else if (node.camera) {
        Camera& camera = cameras_.try_emplace(channel.node, *node.camera).first->second;
        play_on_camera(channel.property, number_at(keys, time), camera);
    }
}

Light AnimatedProperties::light(const Light& own, std::size_t index) const {
    Light light = copy_or(lights_, index, own);
    auto* cone = std::get_if<CutoffCone>(&light.cone);
    if (cone != nullptr && lights_.contains(index)) cone->inner = std::min(cone->inner, cone->outer);
    return light;
}

Camera AnimatedProperties::camera(const Camera& own, std::size_t index) const {
    Camera camera = copy_or(cameras_, index, own);
    if (cameras_.contains(index) && camera.far <= camera.near) camera.far.reset();
    return camera;
}

void animate_materials(const Model& model, const Clip& clip, float time,
                       std::map<std::size_t, Material>& animated) {
    for (const MaterialChannel& channel : clip.material_channels) {
        check_model_index(channel.material, model.materials.size(), "material");
        Material& material =
            animated.try_emplace(channel.material, model.materials[channel.material]).first->second;
        if (channel.keys) play_on_material(channel, time, material);
    }
}

}  // namespace tessera
