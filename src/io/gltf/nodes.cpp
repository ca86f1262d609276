#include "io/gltf/nodes.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <string>

#include <glm/gtc/type_ptr.hpp>

#include "io/checks.hpp"
#include "io/text.hpp"

namespace tessera::gltf {
namespace {

glm::quat rotation_of(const glm::vec4& xyzw) {
    return glm::normalize(glm::quat(xyzw.w, xyzw.x, xyzw.y, xyzw.z));
}

/// Nothing if its lens could show nothing.
std::optional<Camera> camera_of(Value source) {
    Camera camera{.position = glm::vec3(0), .target = glm::vec3(0, 0, -1)};
    const std::string_view type = source["type"].text_or("");
    const Value lens = source[type];
    const float near = lens["znear"].number_or(0);
    const float far = lens["zfar"].number_or(0);
    if (near > 0) camera.near = near;
    if (far > std::max(near, 0.0f)) camera.far = far;
    if (type == "perspective") {
        const auto degrees = float(glm::degrees(lens["yfov"].double_or(0)));
        if (degrees <= 0 || degrees >= 180) return std::nullopt;
        camera.lens = Perspective{degrees};
    } else {
        const float height = 2 * std::abs(lens["ymag"].number_or(0));
        if (!std::isnormal(height)) return std::nullopt;
        camera.lens = Orthographic{height};
    }
    const float aspect = type == "perspective"
                             ? lens["aspectRatio"].number_or(0)
                             : std::abs(lens["xmag"].number_or(0) / lens["ymag"].number_or(1));
    if (std::isnormal(aspect) && aspect > 0) camera.aspect = aspect;
    return camera;
}

Light light_of(Value source) {
    Light light;
    const std::string_view type = source["type"].text_or("");
    if (type == "point") {
        light.type = LightType::point;
    } else if (type == "spot") {
        light.type = LightType::spot;
        const float outer =
            std::clamp(float(glm::degrees(source["spot"]["outerConeAngle"].double_or(std::numbers::pi / 4))),
                       0.0f, 90.0f);
        light.cone = CutoffCone{
            std::clamp(float(glm::degrees(source["spot"]["innerConeAngle"].double_or(0))), 0.0f, outer),
            outer, true};
    } else if (type != "directional") {
        throw Error("light type " + in_quotes(type) + " is not directional, point or spot");
    }
    light.color = glm::max(source["color"].vector_or(glm::vec3(1)), 0.0f);
    light.intensity = std::max(float(source["intensity"].double_or(1) / std::numbers::pi), 0.0f);
    light.direction = {0, 0, -1};
    const float range = source["range"].number_or(0);
    light.falloff = range > 0 ? InverseSquare{range} : InverseSquare{};
    return light;
}

/// What one copy of a mesh costs, and what it asks of a node.
struct MeshNeeds {
    std::uint64_t primitives = 0;
    std::uint64_t deformed_vertices = 0;
    std::size_t morph_targets = 0;
    std::size_t joints = 0;
};

MeshNeeds needs_of(const std::vector<std::size_t>& parts, const Model& model) {
    MeshNeeds needs;
    for (const std::size_t index : parts) {
        const Part& part = model.parts[index];
        needs.primitives += part.mesh.primitive_count();
        if (!part.morph_targets.empty() || !part.joint_weights.empty())
            needs.deformed_vertices += part.mesh.vertex_count();
        needs.morph_targets = std::max(needs.morph_targets, part.morph_targets.size());
        for (const std::vector<JointWeights>& set : part.joint_weights) {
            for (const JointWeights& influences : set) {
                needs.joints = std::max<std::size_t>(
                    needs.joints, *std::max_element(influences.joints.begin(), influences.joints.end()) + 1);
            }
        }
    }
    return needs;
}

class NodeReader {
public:
    NodeReader(const Document& document, const PartsOfMesh& parts_of_mesh, const Model& model,
               Accessors& accessors, LoadContext& context)
        : document_(document),
          parts_of_mesh_(parts_of_mesh),
          model_(model),
          accessors_(accessors),
          context_(context) {
        for (const std::vector<std::size_t>& parts : parts_of_mesh) needs_.push_back(needs_of(parts, model));
    }

    Node read(const HierarchyEntry& entry) {
        const Value source = document_["nodes"][entry.source];
        Node node;
        node.name = source["name"].text_or("");
        node.parent = entry.parent;
        if (source["matrix"]) node.matrix = glm::make_mat4(source["matrix"].numbers().data());
        node.translation = source["translation"].vector_or(glm::dvec3(0));
        node.rotation = rotation_of(source["rotation"].vector_or(glm::vec4(0, 0, 0, 1)));
        node.scale = source["scale"].vector_or(glm::vec3(1));
        node.visible = source.extension("KHR_node_visibility")["visible"].flag_or(true);
        if (!entry.shown) return node;

        const int mesh = source["mesh"].index();
        if (mesh >= 0 && !parts_of_mesh_[mesh].empty()) attach_mesh(source, mesh, node);
        if (const int camera = source["camera"].index(); camera >= 0) {
            node.camera = camera_of(document_["cameras"][camera]);
            if (!node.camera)
                context_.warn("camera " + std::to_string(camera) +
                              " has an impossible field of view, and is left out");
        }
        if (const Value light = source.extension("KHR_lights_punctual")["light"]) {
            node.light = light_of(document_["extensions"]["KHR_lights_punctual"]["lights"][light.index()]);
        }
        return node;
    }

private:
    /// Translations, rotations and scales, where given.
    using InstanceArrays = std::array<std::optional<Elements>, 3>;

    void attach_mesh(Value source, int mesh, Node& node) {
        const std::vector<std::size_t>& parts = parts_of_mesh_[mesh];
        const MeshNeeds& needs = needs_[mesh];
        const InstanceArrays arrays =
            open_instances(source.extension("EXT_mesh_gpu_instancing")["attributes"]);
        const std::optional<std::size_t> instances = count_instances(arrays);
        const std::uint64_t copies = instances.value_or(1);
        if (copies == 0) return;
        check_limit(copies, limits::instances, "instances");
        drawn_.add(copies * parts.size(), copies * needs.primitives, needs.deformed_vertices);

        node.parts = parts;
        if (instances) node.instances = read_instances(arrays, *instances);
        node.morph_weights = accessors_.budget().allocate<float>(needs.morph_targets);
        const Value weights =
            source["weights"].size() > 0 ? source["weights"] : document_["meshes"][mesh]["weights"];
        for (std::size_t i = 0; i < needs.morph_targets; ++i) node.morph_weights[i] = weights[i].number_or(0);

        const int skin = source["skin"].index();
        if (skin < 0 || needs.joints == 0) return;
        node.skin = skin;
        if (const std::size_t joints = model_.skins[skin].joints.size(); needs.joints > joints) {
            throw Error("its mesh uses joint index " + std::to_string(needs.joints - 1) +
                        ", but its skin has " + std::to_string(joints) + " joints");
        }
    }

    InstanceArrays open_instances(Value attributes) {
        const auto open = [&](const std::string& name, std::size_t components) -> std::optional<Elements> {
            if (!attributes[name]) return std::nullopt;
            return accessors_.open(attributes[name].integer_or(0), components, "instance attribute " + name);
        };
        return {open("TRANSLATION", 3), open("ROTATION", 4), open("SCALE", 3)};
    }

    static std::optional<std::size_t> count_instances(const InstanceArrays& arrays) {
        std::optional<std::size_t> count;
        for (const std::optional<Elements>& array : arrays) {
            if (!array) continue;
            if (count && array->count != *count) throw Error("its instance attributes differ in length");
            count = array->count;
        }
        return count;
    }

    std::vector<glm::mat4> read_instances(const InstanceArrays& arrays, std::size_t count) {
        const auto read = [&](const std::optional<Elements>& array, const glm::vec4& fallback) {
            std::vector<glm::vec4> values(count, fallback);
            if (array) unpack_floats(*array, {}, glm::value_ptr(values.front()), 4);
            return values;
        };
        std::vector<glm::mat4> instances = accessors_.budget().allocate<glm::mat4>(count);
        const std::vector<glm::vec4> translations = read(arrays[0], {0, 0, 0, 1});
        const std::vector<glm::vec4> rotations = read(arrays[1], {0, 0, 0, 1});
        const std::vector<glm::vec4> scales = read(arrays[2], glm::vec4(1));
        for (std::size_t i = 0; i < count; ++i) {
            instances[i] = glm::mat4_cast(rotation_of(rotations[i]));
            for (int axis = 0; axis < 3; ++axis) instances[i][axis] *= scales[i][axis];
            instances[i][3] = translations[i];
        }
        return instances;
    }

    const Document& document_;
    const PartsOfMesh& parts_of_mesh_;
    const Model& model_;
    Accessors& accessors_;
    LoadContext& context_;
    std::vector<MeshNeeds> needs_;
    DrawnTotals drawn_;
};

}  // namespace

void read_nodes(const Document& document, const Hierarchy& hierarchy, const PartsOfMesh& parts_of_mesh,
                Accessors& accessors, LoadContext& context, Model& model) {
    NodeReader reader(document, parts_of_mesh, model, accessors, context);
    model.nodes.reserve(hierarchy.nodes.size());
    for (const HierarchyEntry& entry : hierarchy.nodes) {
        model.nodes.push_back(within("node", entry.source, [&] { return reader.read(entry); }));
    }
}

}  // namespace tessera::gltf
