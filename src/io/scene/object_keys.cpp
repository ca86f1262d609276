#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <tessera/geometry/transform.hpp>

#include "io/scene/scene_assets.hpp"
#include "io/scene/scene_keys.hpp"

namespace tessera::scene_format {
namespace {

/// Replaces the scale or the rotation in a transform, and keeps the other.
glm::dmat3 with_scale_or_rotation(const glm::dmat3& linear, const std::optional<glm::dvec3>& scale,
                                  const std::optional<glm::vec3>& degrees) {
    if (degrees) return glm::dmat3(make_transform(glm::dvec3(0), *degrees, scale.value_or(scale_in(linear))));
    glm::dmat3 scaled = rotation_in(linear);
    for (int axis = 0; axis < 3; ++axis) scaled[axis] *= scale.value()[axis];
    return scaled;
}

/// Changes the parts that the object gives.
void read_transform(const JsonValue& object, glm::dmat4& out) {
    if (const auto matrix = object.find("matrix")) {
        object.exclude("matrix", KeyNames{"scale", "rotate", "translate"});
        return read(*matrix, out);
    }
    std::optional<glm::dvec3> scale;
    std::optional<glm::vec3> rotate;
    glm::dvec3 translate(out[3]);
    if (const auto value = object.find("scale")) scale = read_one_or_three<double>(*value);
    if (const auto value = object.find("rotate")) read(*value, rotate.emplace());
    if (const auto value = object.find("translate")) read(*value, translate);
    if (scale || rotate) out = glm::dmat4(with_scale_or_rotation(glm::dmat3(out), scale, rotate));
    out[3] = {translate, 1};
}

/// Angles cannot be recovered to the bit, so a transform that rotates is written as a matrix.
void write_transform(const glm::dmat4& transform, const Destination& destination, Members& out) {
    const glm::dvec3 scale(transform[0].x, transform[1].y, transform[2].z);
    const glm::dvec3 translate(transform[3]);
    if (make_transform(translate, glm::vec3(0), scale) != transform) {
        return out.push_back(json_member("matrix", write(transform, destination)));
    }
    if (scale != glm::dvec3(1)) out.push_back(json_member("scale", write(scale, destination)));
    if (translate != glm::dvec3(0)) out.push_back(json_member("translate", write(translate, destination)));
}

template <class T>
Key<T> transform_keys() {
    return {{"scale", "rotate", "translate", "matrix"},
            [](const JsonValue& object, T& out) { read_transform(object, out.transform); },
            [](const T& in, const Destination& destination, Members& out) {
                write_transform(in.transform, destination, out);
            }};
}

Key<Object> model_keys() {
    return {{"model", "up"},
            [](const JsonValue& json, Object& object) {
                if (json.is_edit() && !json.find("model")) {
                    if (const auto value = json.find("up"))
                        value->fail("a model is turned as it is read; use --up, or this object's rotate");
                    return;
                }
                std::optional<UpAxis> up;
                if (const auto value = json.find("up")) read(*value, up);
                object.model = json.assets().model(json.require("model"), up);
            },
            [](const Object& object, const Destination& destination, Members& out) {
                if (!object.model || object.model->source.empty())
                    throw Error("a model did not come from a file");
                out.push_back(json_member("model", write(object.model->source, destination)));
                if (object.model->source_up != UpAxis::y) {
                    out.push_back(json_member("up", write(object.model->source_up, destination)));
                }
            }};
}

Key<Object> clip_key() {
    return {{"clip"},
            [](const JsonValue& json, Object& object) {
                const auto value = json.find("clip");
                if (!value) return;
                std::uint32_t index = 0;
                if (!value->is_text()) read(*value, index);
                if (!object.model) return;
                KeyNames names;
                for (const Clip& clip : object.model->clips) names.push_back(clip.name);
                if (names.empty()) value->fail("the model has no animation");
                object.clip = value->is_text()
                                  ? value->choice(names)
                                  : std::size_t(value->whole_number(0, double(names.size() - 1)));
            },
            [](const Object& object, const Destination& destination, Members& out) {
                if (object.clip) out.push_back(json_member("clip", write(*object.clip, destination)));
            }};
}

Key<Object> variant_key() {
    Key<Object> line = key("variant", &Object::variant);
    line.read = [read_name = line.read](const JsonValue& json, Object& object) {
        read_name(json, object);
        if (object.model && !object.variant.empty())
            json.require("variant").blame([&] { find_variant(*object.model, object.variant); });
    };
    return line;
}

/// Left out, the node is as its model has it.
Key<NodePose> node_visible_key() {
    return {{"visible"},
            [](const JsonValue& json, NodePose& pose) {
                if (const auto value = json.find("visible")) {
                    read(*value, pose.visible);
                    pose.reveals = pose.visible;
                }
            },
            [](const NodePose& pose, const Destination& destination, Members& out) {
                if (!pose.visible || pose.reveals)
                    out.push_back(json_member("visible", write(pose.visible, destination)));
            }};
}

/// A node turns by angles, as an object does, or by a quaternion, which is how it is saved.
Key<NodePose> node_rotation_keys() {
    return {{"rotate", "quaternion"},
            [](const JsonValue& json, NodePose& pose) {
                if (const auto value = json.find("rotate")) {
                    json.exclude("rotate", KeyNames{"quaternion"});
                    glm::vec3 degrees(0);
                    read(*value, degrees);
                    pose.rotation = glm::quat_cast(make_transform(glm::vec3(0), degrees));
                } else if (const auto given = json.find("quaternion")) {
                    glm::vec4 xyzw(0);
                    read(*given, xyzw);
                    if (!std::isnormal(glm::length(xyzw))) given->fail_expecting("a quaternion of length 1");
                    pose.rotation = glm::quat(xyzw.w, xyzw.x, xyzw.y, xyzw.z);
                }
            },
            [](const NodePose& pose, const Destination& destination, Members& out) {
                if (!pose.rotation) return;
                const glm::vec4 xyzw(pose.rotation->x, pose.rotation->y, pose.rotation->z, pose.rotation->w);
                out.push_back(json_member("quaternion", write(xyzw, destination)));
            }};
}

Key<NodePose> node_scale_key() {
    Key<NodePose> line = key("scale", &NodePose::scale);
    line.read = [](const JsonValue& json, NodePose& pose) {
        if (const auto value = json.find("scale")) pose.scale = read_one_or_three(*value);
    };
    return line;
}

/// A key whose members are named after some of a model's nodes or materials.
template <class Map, class Item>
Key<Object> key_by_name(std::string_view name, Map Object::*values, std::vector<Item> Model::*items,
                        const std::string& kind) {
    Key<Object> line = key(name, values);
    line.read = [=, read_values = line.read](const JsonValue& json, Object& object) {
        read_values(json, object);
        if (!object.model || (object.*values).empty()) return;
        std::set<std::string_view> unknown;
        for (const auto& entry : object.*values) unknown.insert(entry.first);
        for (const Item& item : (*object.model).*items) unknown.erase(item.name);
        if (unknown.empty()) return;

        KeyNames names;
        for (const Item& item : (*object.model).*items) {
            if (!item.name.empty()) names.push_back(item.name);
        }
        const std::string_view word = *unknown.begin();
        const std::string hint =
            names.empty() ? "" : "; did you mean " + json_string(nearest_name(word, names)) + "?";
        json.require(name).require(word).fail("the model has no " + kind + " of this name" + hint);
    };
    return line;
}

}  // namespace

const Table<Object>& keys_of(Tag<Object>) {
    static const Table<Object> table = {
        key("name", &Object::name),
        model_keys(),
        transform_keys<Object>(),
        key("visible", &Object::visible),
        key("hidden_nodes", &Object::hidden_nodes),
        check<Object>("hidden_nodes names a node that the model lacks",
                      [](const Object& object) {
                          return !object.model || object.hidden_nodes.empty() ||
                                 std::ranges::max(object.hidden_nodes) < object.model->nodes.size();
                      }),
        key("cull", &Object::cull),
        key("id", &Object::id),
        key("category", &Object::category),
        key_by_name("node_ids", &Object::node_ids, &Model::nodes, "node"),
        key_by_name("nodes", &Object::nodes, &Model::nodes, "node"),
        clip_key(),
        key("time", &Object::time),
        variant_key(),
        key("material", &Object::material),
        key_by_name("materials", &Object::materials, &Model::materials, "material"),
        key("instances", &Object::instances),
    };
    return table;
}

const Table<ObjectInstance>& keys_of(Tag<ObjectInstance>) {
    static const Table<ObjectInstance> table = {
        transform_keys<ObjectInstance>(),
        key("visible", &ObjectInstance::visible),
        key("id", &ObjectInstance::id),
        key("material", &ObjectInstance::material),
    };
    return table;
}

const Table<NodePose>& keys_of(Tag<NodePose>) {
    static const Table<NodePose> table = {
        node_scale_key(),
        node_rotation_keys(),
        key("translate", &NodePose::translation),
        key("morph_weights", &NodePose::morph_weights),
        node_visible_key(),
    };
    return table;
}

Names<Cull> names_of(Tag<Cull>) {
    return {{"none", Cull::none}, {"back", Cull::back}, {"front", Cull::front}};
}

Names<UpAxis> names_of(Tag<UpAxis>) {
    return {{"x", UpAxis::x},           {"y", UpAxis::y},           {"z", UpAxis::z},
            {"-x", UpAxis::negative_x}, {"-y", UpAxis::negative_y}, {"-z", UpAxis::negative_z}};
}

}  // namespace tessera::scene_format
