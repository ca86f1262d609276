#include <algorithm>
#include <cmath>
#include <string>

#include <glm/gtc/type_ptr.hpp>

#include <tessera/error.hpp>
#include <tessera/scene/pose.hpp>

namespace tessera {
namespace {

void check_model_index(std::size_t index, std::size_t count, const char* what) {
    if (index >= count) {
        throw Error("the model has no " + std::string(what) + " " + std::to_string(index) + "; it has " +
                    std::to_string(count));
    }
}

/// The keys that drive one node, by NodeProperty; null where it stays at rest.
struct NodeDrivers {
    std::array<const Keyframes*, 4> keys{};

    const Keyframes* operator[](NodeProperty property) const { return keys[std::size_t(property)]; }
};

/// A clip at one time, ready to be asked about each node.
class Playhead {
public:
    Playhead(const Model& model, std::optional<std::size_t> clip, float time) : time_(time) {
        if (!clip) return;
        check_model_index(*clip, model.clips.size(), "animation clip");
        if (std::isnan(time)) throw Error("the animation time is not a number");
        drivers_.resize(model.nodes.size());
        for (const Channel& channel : model.clips[*clip].channels) {
            check_model_index(channel.node, model.nodes.size(), "node");
            drivers_[channel.node].keys.at(std::size_t(channel.property)) = channel.keys.get();
        }
    }

    [[nodiscard]] glm::mat4 parent_from_node(const Node& node, std::size_t index) const {
        const NodeDrivers drivers = drivers_of(index);
        const glm::vec3 scale = vector_or(drivers[NodeProperty::scale], node.scale);
        const Keyframes* turn = drivers[NodeProperty::rotation];
        glm::mat4 local = glm::mat4_cast(turn != nullptr ? sample_rotation(*turn, time_) : node.rotation);
        for (int axis = 0; axis < 3; ++axis) local[axis] *= scale[axis];
        local[3] = {vector_or(drivers[NodeProperty::translation], node.translation), 1};
        return node.matrix * local;
    }

private:
    [[nodiscard]] NodeDrivers drivers_of(std::size_t node) const {
        return drivers_.empty() ? NodeDrivers{} : drivers_[node];
    }

    [[nodiscard]] glm::vec3 vector_or(const Keyframes* keys, glm::vec3 value) const {
        if (keys != nullptr) sample_keyframes(*keys, time_, {glm::value_ptr(value), 3});
        return value;
    }

    float time_;
    std::vector<NodeDrivers> drivers_;
};

/// From each node's space to the model's. Parents come first, so one sweep does it.
std::vector<glm::mat4> place_nodes(const Model& model, const Playhead& playhead) {
    std::vector<glm::mat4> model_from_node;
    model_from_node.reserve(model.nodes.size());
    for (const Node& node : model.nodes) {
        const std::size_t index = model_from_node.size();
        if (node.parent && *node.parent >= index) {
            throw Error("node " + std::to_string(index) + " of the model does not come after its parent");
        }
        const glm::mat4 local = playhead.parent_from_node(node, index);
        model_from_node.push_back(node.parent ? model_from_node[*node.parent] * local : local);
    }
    return model_from_node;
}

glm::vec3 placed_point(const glm::mat4& transform, const glm::vec3& point) {
    return glm::vec3(transform * glm::vec4(point, 1));
}

/// A unit vector. A node scaled to nothing leaves the direction unturned.
glm::vec3 placed_direction(const glm::mat4& transform, const glm::vec3& direction) {
    const glm::dvec3 turned = glm::mat3(transform) * direction;
    return turned == glm::dvec3(0) ? direction : glm::vec3(glm::normalize(turned));
}

Light placed_light(Light light, const glm::mat4& transform) {
    if (light.space == LightSpace::camera) return light;
    light.position = placed_point(transform, light.position);
    light.direction = placed_direction(transform, light.direction);
    return light;
}

/// A node's scale moves a camera but does not change its lens.
Camera placed_camera(Camera camera, const glm::mat4& transform) {
    if (camera.position && camera.target) {
        const glm::vec3 sight = *camera.target - *camera.position;
        camera.position = placed_point(transform, *camera.position);
        // Far from the origin a near target would round away, and the direction with it.
        const float distance = std::max(glm::length(sight), glm::length(*camera.position));
        camera.target = *camera.position + placed_direction(transform, sight) * distance;
    } else if (camera.position) {
        camera.position = placed_point(transform, *camera.position);
    } else if (camera.target) {
        camera.target = placed_point(transform, *camera.target);
    }
    camera.up = placed_direction(transform, camera.up);
    return camera;
}

std::size_t count_posed_parts(const Model& model) {
    std::size_t count = 0;
    for (const Node& node : model.nodes)
        count += node.parts.size() * std::max<std::size_t>(node.instances.size(), 1);
    return count;
}

}  // namespace

Pose pose_model(const Model& model, std::optional<std::size_t> clip, float time) {
    const Playhead playhead(model, clip, time);
    const std::vector<glm::mat4> model_from_node = place_nodes(model, playhead);

    Pose pose;
    pose.parts.reserve(count_posed_parts(model));
    for (std::size_t index = 0; index < model.nodes.size(); ++index) {
        const Node& node = model.nodes[index];
        const glm::mat4& transform = model_from_node[index];
        for (const std::size_t part_index : node.parts) {
            check_model_index(part_index, model.parts.size(), "part");
            const Part& part = model.parts[part_index];
            check_model_index(part.material, model.materials.size(), "material");
            if (node.instances.empty()) pose.parts.push_back({&part.mesh, transform, part.material, index});
            for (const glm::mat4& instance : node.instances) {
                pose.parts.push_back({&part.mesh, transform * instance, part.material, index});
            }
        }
        if (node.light) pose.lights.push_back(placed_light(*node.light, transform));
        if (node.camera) pose.cameras.push_back(placed_camera(*node.camera, transform));
    }
    return pose;
}

}  // namespace tessera
