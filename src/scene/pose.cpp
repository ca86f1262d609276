#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <string>
#include <utility>

#include <glm/gtc/type_ptr.hpp>

#include <tessera/error.hpp>
#include <tessera/scene/pose.hpp>

#include "geometry/unshared.hpp"
#include "loops.hpp"
#include "out_of_memory.hpp"
#include "scene/animated_properties.hpp"
#include "scene/deformation.hpp"
#include "scene/far_away.hpp"
#include "scene/model_index.hpp"
#include "stack_memory.hpp"

namespace tessera {
namespace {

void check_node_pose(const std::string& name, const NodePose& pose) {
    const float turn = pose.rotation ? glm::length(*pose.rotation) : 1;
    const auto is_finite = [](float weight) { return std::isfinite(weight); };
    if (!std::isnormal(turn) || !is_finite_point(pose.translation.value_or(glm::dvec3(0))) ||
        !is_finite_point(pose.scale.value_or(glm::vec3(1))) ||
        (pose.morph_weights && !std::ranges::all_of(*pose.morph_weights, is_finite))) {
        throw Error("the pose of the node '" + name + "' must be finite, and its rotation not zero");
    }
}

/// The keys that move or morph one node, by NodeProperty; null where it stays at rest.
struct NodeDrivers {
    std::array<const Keyframes*, 4> keys{};
    /// What the object sets, which beats the keys.
    const NodePose* given = nullptr;

    const Keyframes* operator[](NodeProperty property) const { return keys[std::size_t(property)]; }
};

/// A clip at one time and an object's own poses, ready to be asked about each node.
class Playhead {
public:
    Playhead(const Model& model, std::optional<std::size_t> clip, float time, const NodePoses& poses,
             std::pmr::memory_resource& memory)
        : time_(time), drivers_(&memory), properties_(memory) {
        if (!poses.empty()) find_posed_nodes(model, poses, memory);
        if (!clip) return;
        check_model_index(*clip, model.clips.size(), "animation clip");
        if (std::isnan(time)) throw Error("the animation time is not a number");
        drivers_.resize(model.nodes.size());
        for (const Channel& channel : model.clips[*clip].channels) {
            check_model_index(channel.node, model.nodes.size(), "node");
            if (channel.property <= NodeProperty::morph_weights) {
                drivers_[channel.node].keys[std::size_t(channel.property)] = channel.keys.get();
            } else if (channel.keys) {
                properties_.play(channel, model.nodes[channel.node], time);
            }
        }
    }

    /// The node's visibility, light, camera and resting weights.
    [[nodiscard]] const AnimatedProperties& properties() const { return properties_; }

    /// The node's own visibility. Its ancestors are not considered.
    [[nodiscard]] bool is_visible(const Node& node, std::size_t index) const {
        if (properties_.is_visible(node, index)) return true;
        const NodePose* given = drivers_of(index).given;
        return given != nullptr && given->reveals;
    }

    template <class Number>
    [[nodiscard]] glm::mat<4, 4, Number> parent_from_node(const Node& node, std::size_t index) const {
        const NodeDrivers drivers = drivers_of(index);
        const Keyframes* turn = drivers[NodeProperty::rotation];
        const Keyframes* move = drivers[NodeProperty::translation];
        glm::vec3 scale = vector_or(drivers[NodeProperty::scale], node.scale);
        glm::qua<Number> rotation(turn != nullptr ? sample_rotation(*turn, time_) : node.rotation);
        glm::dvec3 translation = move != nullptr ? glm::dvec3(vector_or(move, {})) : node.translation;
        if (const NodePose* given = drivers.given) {
            scale = given->scale.value_or(scale);
            if (given->rotation) rotation = glm::normalize(*given->rotation);
            translation = given->translation.value_or(translation);
        }
        // A float's unit length is off by enough to move a child at the Earth's radius by half a metre.
        if constexpr (std::same_as<Number, double>) rotation = glm::normalize(rotation);

        glm::mat<4, 4, Number> local = glm::mat4_cast(rotation);
        for (int axis = 0; axis < 3; ++axis) local[axis] *= scale[axis];
        local[3] = {translation, 1};
        return glm::mat<4, 4, Number>(node.matrix) * local;
    }

    [[nodiscard]] bool is_at_its_parent(const Node& node) const {
        return drivers_.empty() && node.translation == glm::dvec3(0) &&
               node.rotation == glm::quat(1, 0, 0, 0) && node.scale == glm::vec3(1) &&
               node.matrix == glm::dmat4(1);
    }

    /// Weights that the clip animates are allocated from `memory`.
    [[nodiscard]] std::span<const float> morph_weights(const Node& node, std::size_t index,
                                                       std::pmr::polymorphic_allocator<float> memory) const {
        const NodeDrivers drivers = drivers_of(index);
        if (drivers.given != nullptr && drivers.given->morph_weights) return *drivers.given->morph_weights;
        const Keyframes* keys = drivers[NodeProperty::morph_weights];
        if (keys == nullptr) return properties_.morph_weights(node, index);
        const std::span weights(memory.allocate(keys->width()), keys->width());
        sample_keyframes(*keys, time_, weights);
        return weights;
    }

private:
    void find_posed_nodes(const Model& model, const NodePoses& poses, std::pmr::memory_resource& memory) {
        drivers_.resize(model.nodes.size());
        std::pmr::set<const NodePose*> used(&memory);
        for (std::size_t index = 0; index < model.nodes.size(); ++index) {
            const auto found = poses.find(model.nodes[index].name);
            if (found != poses.end()) used.insert(drivers_[index].given = &found->second);
        }
        for (const auto& [name, pose] : poses) {
            if (!used.contains(&pose)) find_node(model, name);  // It throws, and lists the model's names.
            check_node_pose(name, pose);
        }
    }

    [[nodiscard]] NodeDrivers drivers_of(std::size_t node) const {
        return drivers_.empty() ? NodeDrivers{} : drivers_[node];
    }

    [[nodiscard]] glm::vec3 vector_or(const Keyframes* keys, glm::vec3 value) const {
        if (keys != nullptr) sample_keyframes(*keys, time_, {glm::value_ptr(value), 3});
        return value;
    }

    float time_;
    std::pmr::vector<NodeDrivers> drivers_;
    AnimatedProperties properties_;
};

/// The nodes that the model or its clip hides, and those below them.
class HiddenNodes {
public:
    HiddenNodes(const Model& model, const Playhead& playhead, std::pmr::memory_resource& memory)
        : flags_(&memory) {
        for (std::size_t index = 0; index < model.nodes.size(); ++index) {
            const Node& node = model.nodes[index];
            const bool inherits = !flags_.empty() && node.parent && flags_[*node.parent];
            if (!inherits && playhead.is_visible(node, index)) continue;
            flags_.resize(model.nodes.size());
            flags_[index] = true;
        }
    }

    [[nodiscard]] bool contains(std::size_t node) const { return !flags_.empty() && flags_[node]; }

private:
    std::pmr::vector<bool> flags_;
};

/// What an object chooses for its model, besides the moment.
struct PoseChoices {
    const NodePoses* nodes;
    Submeshes submeshes;
    /// Null for the model's own materials.
    const Variant* variant;
};

/// From each node's space to the model's. Parents come first, so one sweep does it.
template <class Matrices>
void place_nodes(const Model& model, const Playhead& playhead, Matrices& model_from_node) {
    using Number = typename Matrices::value_type::value_type;
    model_from_node.clear();
    model_from_node.reserve(model.nodes.size());
    for (const Node& node : model.nodes) {
        const std::size_t index = model_from_node.size();
        if (node.parent && *node.parent >= index) {
            throw Error("node " + std::to_string(index) + " of the model does not come after its parent");
        }
        // A shortcut for nodes that add no transform, such as the thousands of groups in some OBJ files.
        if (node.parent && playhead.is_at_its_parent(node)) {
            model_from_node.push_back(model_from_node[*node.parent]);
            continue;
        }
        const auto local = playhead.parent_from_node<Number>(node, index);
        model_from_node.push_back(node.parent ? model_from_node[*node.parent] * local : local);
    }
}

/// The node that decides where a node's parts are: itself, or the first of the joints that carry them.
std::size_t carrier_of(const Model& model, std::size_t index) {
    const std::optional<std::size_t> skin = model.nodes[index].skin;
    if (!skin || *skin >= model.skins.size() || model.skins[*skin].joints.empty()) return index;
    return std::min(model.skins[*skin].joints[0].node, model.nodes.size() - 1);
}

/// If floats cannot place the nodes well enough, a node near which the model is drawn.
std::optional<std::size_t> far_node(const Model& model, std::span<const glm::mat4> nodes) {
    double reach = 0;
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        const double distance = largest_coordinate(nodes[index][3]);
        if (distance > reach && !model.nodes[index].light && !model.nodes[index].camera) reach = distance;
    }
    std::optional<std::size_t> first;
    WorldBounds drawn;
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        for (const std::size_t part : model.nodes[index].parts) {
            check_model_index(part, model.parts.size(), "part");
            const std::size_t carrier = carrier_of(model, index);
            drawn.add(WorldBounds(model.parts[part].mesh.bounds()).transformed(nodes[carrier]));
            if (!is_too_far_for_floats(reach, largest_coordinate(drawn.size()))) return std::nullopt;
            if (!first) first = carrier;
        }
    }
    return first;
}

/// Places the nodes again in double precision, and measures them from one of them, whose place it returns.
glm::dvec3 place_nodes_around(std::size_t center, const Model& model, const Playhead& playhead,
                              std::pmr::memory_resource& memory, std::vector<glm::mat4>& nodes) {
    std::pmr::vector<glm::dmat4> exact(&memory);
    place_nodes(model, playhead, exact);
    const glm::dvec3 origin = exact[center][3];
    if (!is_finite_point(origin)) return glm::dvec3(0);
    for (std::size_t index = 0; index < nodes.size(); ++index) {
        exact[index][3] -= glm::dvec4(origin, 0);
        nodes[index] = exact[index];
    }
    return origin;
}

std::size_t count_posed_parts(const Model& model) {
    std::size_t count = 0;
    for (const Node& node : model.nodes)
        count += node.parts.size() * std::max<std::size_t>(node.instances.size(), 1);
    return count;
}

/// Lists a pose's parts node by node, then deforms those that need it, all in parallel.
class PartPoser {
public:
    /// Reads the pose's nodes. Nothing taken from `memory` needs to be given back.
    PartPoser(const Model& model, const Playhead& playhead, const HiddenNodes& hidden,
              const PoseChoices& choices, Pose& pose, std::pmr::monotonic_buffer_resource& memory)
        : model_(model),
          playhead_(playhead),
          hidden_(hidden),
          choices_(choices),
          pose_(pose),
          memory_(&memory) {
        pose.parts.reserve(count_posed_parts(model));
    }

    void add_node(std::size_t index) {
        const Node& node = model_.nodes[index];
        if (node.parts.empty()) return;
        const glm::mat4& transform = pose_.nodes[index];
        const std::span<const float> weights = playhead_.morph_weights(node, index, memory_);
        const bool has_weight = std::ranges::any_of(weights, [](float weight) { return weight != 0; });

        for (const std::size_t part_index : node.parts) {
            check_model_index(part_index, model_.parts.size(), "part");
            const Part& part = model_.parts[part_index];
            const std::size_t material = material_of(part_index);
            const std::size_t first = pose_.parts.size();
            JointPalette palette;
            if (node.skin && !part.joint_weights.empty()) {
                palette = add_skinned(part, material, index, *node.skin);
            } else if (node.instances.empty() && falls_apart(part, transform)) {
                const std::span<const Mesh> submeshes = part.mesh.submeshes();
                for (std::size_t i = 0; i < submeshes.size(); ++i) {
                    const std::size_t own = part.submesh_nodes[i];
                    if (!hidden_.contains(own))
                        pose_.parts.push_back({&submeshes[i], pose_.nodes[own], material, own});
                }
            } else if (node.instances.empty()) {
                pose_.parts.push_back({&part.mesh, transform, material, index});
            } else {
                for (const glm::mat4& instance : node.instances)
                    pose_.parts.push_back({&part.mesh, transform * instance, material, index});
            }
            for (PosedPart& posed : std::span(pose_.parts).subspan(first)) {
                posed.is_doubled = part.is_doubled;
                if (part.generated_tangents) posed.generated_tangents = &*part.generated_tangents;
            }
            if (!palette.empty() || (has_weight && !part.morph_targets.empty())) {
                deformations_.push_back({&part, weights, palette, first, pose_.parts.size()});
            }
        }
    }

    void deform_parts() {
        pose_.deformed.resize(deformations_.size());
        loops::parallel_for(std::size_t{0}, deformations_.size(), [&](std::size_t index) {
            const Deformation& job = deformations_[index];
            Mesh& mesh = unshared(pose_.deformed[index], job.part->mesh);
            deform(*job.part, job.morph_weights, job.palette, mesh);
            for (std::size_t i = job.first_posed; i < job.end_posed; ++i) pose_.parts[i].mesh = &mesh;
        });
    }

private:
    using Palette = std::pmr::vector<glm::mat3x4>;
    struct Deformation {
        const Part* part;
        std::span<const float> morph_weights;
        JointPalette palette;
        /// The range of Pose::parts that draws the result.
        std::size_t first_posed;
        std::size_t end_posed;
    };

    [[nodiscard]] std::size_t material_of(std::size_t part) const {
        std::size_t material = model_.parts[part].material;
        if (const Variant* variant = choices_.variant) {
            if (const auto other = variant->materials.find(part); other != variant->materials.end())
                material = other->second;
        }
        check_model_index(material, model_.materials.size(), "material");
        return material;
    }

    [[nodiscard]] bool falls_apart(const Part& part, const glm::mat4& transform) const {
        if (part.submesh_nodes.empty() || part.submesh_nodes.size() != part.mesh.submesh_count() ||
            !part.morph_targets.empty()) {
            return false;
        }
        bool apart = choices_.submeshes == Submeshes::apart;
        for (const std::size_t node : part.submesh_nodes) {
            check_model_index(node, model_.nodes.size(), "node");
            apart = apart || pose_.nodes[node] != transform || hidden_.contains(node);
        }
        return apart;
    }

    /// Joints take a mesh straight to the model's space, and its node decides only which side of a face is
    /// the front. So under a mirroring node the mesh is skinned as its mirror image,
    /// and mirrored back when drawn.
    JointPalette add_skinned(const Part& part, std::size_t material, std::size_t node, std::size_t skin) {
        const glm::mat4& transform = pose_.nodes[node];
        const bool mirrored = glm::determinant(glm::dmat3(transform)) < 0;
        glm::mat4 mirror(1);
        if (mirrored) mirror[0][0] = -1;

        const std::vector<glm::mat4>& instances = model_.nodes[node].instances;
        if (instances.empty()) {
            pose_.parts.push_back({&part.mesh, mirror, material, node});
        } else {
            const glm::mat4 node_from_mesh = glm::inverse(transform) * mirror;
            for (const glm::mat4& instance : instances)
                pose_.parts.push_back({&part.mesh, transform * instance * node_from_mesh, material, node});
        }
        Palette& palette = palettes_[{skin, mirrored}];
        if (palette.empty()) fill_palette(skin, mirror, palette);
        return palette;
    }

    void fill_palette(std::size_t skin, const glm::mat4& mirror, Palette& palette) const {
        check_model_index(skin, model_.skins.size(), "skin");
        palette.reserve(model_.skins[skin].joints.size() + 1);
        for (const Joint& joint : model_.skins[skin].joints) {
            check_model_index(joint.node, model_.nodes.size(), "node");
            palette.emplace_back(glm::transpose(mirror * pose_.nodes[joint.node] * joint.inverse_bind));
        }
        palette.emplace_back(0.0f);
    }

    const Model& model_;
    const Playhead& playhead_;
    const HiddenNodes& hidden_;
    PoseChoices choices_;
    Pose& pose_;
    std::pmr::memory_resource* memory_;
    std::pmr::map<std::pair<std::size_t, bool>, Palette> palettes_{memory_};
    std::pmr::vector<Deformation> deformations_{memory_};
};

const Variant* variant_named(const Model& model, std::string_view name) {
    return name.empty() ? nullptr : &model.variants[find_variant(model, name)];
}

void fill_pose(const Model& model, std::optional<std::size_t> clip, float time, const PoseChoices& choices,
               bool recentres, Pose& pose) try {
    pose.parts.clear();
    pose.lights.clear();
    pose.cameras.clear();
    pose.animated_materials.clear();
    StackMemory<32768> memory;  // Enough for about 400 joints.
    const Playhead playhead(model, clip, time, *choices.nodes, memory);
    if (clip) animate_materials(model, model.clips[*clip], time, pose.animated_materials);
    place_nodes(model, playhead, pose.nodes);
    pose.origin = model.origin;
    if (const auto center = recentres ? far_node(model, pose.nodes) : std::nullopt)
        pose.origin += place_nodes_around(*center, model, playhead, memory, pose.nodes);
    const HiddenNodes hidden(model, playhead, memory);
    const AnimatedProperties& properties = playhead.properties();
    PartPoser poser(model, playhead, hidden, choices, pose, memory);
    for (std::size_t index = 0; index < model.nodes.size(); ++index) {
        const Node& node = model.nodes[index];
        const glm::mat4& transform = pose.nodes[index];
        if (node.camera)
            pose.cameras.push_back(placed_camera(properties.camera(*node.camera, index), transform));
        if (hidden.contains(index)) continue;
        poser.add_node(index);
        if (node.light) pose.lights.push_back(placed_light(properties.light(*node.light, index), transform));
    }
    poser.deform_parts();
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

}  // namespace

Pose pose_model(const Model& model, std::optional<std::size_t> clip, float time, const NodePoses& nodes,
                std::string_view variant) {
    Pose pose;
    pose_model(model, clip, time, pose, nodes, variant);
    return pose;
}

void pose_model(const Model& model, std::optional<std::size_t> clip, float time, Pose& pose,
                const NodePoses& nodes, std::string_view variant) {
    fill_pose(model, clip, time, {&nodes, Submeshes::together, variant_named(model, variant)}, false, pose);
}

void pose_model_recentred(const Model& model, std::optional<std::size_t> clip, float time, Pose& pose,
                          const NodePoses& nodes, Submeshes submeshes, std::string_view variant) {
    fill_pose(model, clip, time, {&nodes, submeshes, variant_named(model, variant)}, true, pose);
}

}  // namespace tessera
