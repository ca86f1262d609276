#include "glb_file.hpp"

#include "common/json.hpp"

namespace tessera::bench {
namespace {

using app::Json;

constexpr int gltf_u16 = 5123, gltf_u32 = 5125, gltf_float = 5126;

template <class Values>
std::string bytes_of(const Values& values) {
    return {reinterpret_cast<const char*>(values.data()), std::span(values).size_bytes()};
}

Json list_of(const glm::vec3& v) { return {Json(v.x), Json(v.y), Json(v.z)}; }

class GlbWriter {
public:
    explicit GlbWriter(const Model& model) {
        add_mesh(model.parts.at(0));
        json_["nodes"][0]["mesh"] = 0;
        if (!model.skins.empty()) add_skeleton(model);
    }

    std::string file() {
        json_["buffers"][0]["byteLength"] = buffer_.size();
        std::string text = json_.dump();
        text.resize((text.size() + 3) / 4 * 4, ' ');
        const auto number = [](std::size_t value) { return bytes_of(std::array{std::uint32_t(value)}); };
        const std::string chunks =
            number(text.size()) + "JSON" + text + number(buffer_.size()) + std::string("BIN\0", 4) + buffer_;
        return "glTF" + number(2) + number(12 + chunks.size()) + chunks;
    }

private:
    /// Returns the index of an accessor for them.
    template <class Values>
    std::size_t add(const Values& values, const char* type, int component = gltf_float) {
        const std::size_t index = json_["accessors"].size();
        const std::string bytes = bytes_of(values);
        json_["bufferViews"].push_back(
            {{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}});
        json_["accessors"].push_back(
            {{"bufferView", index}, {"componentType", component}, {"type", type}, {"count", values.size()}});
        buffer_ += bytes;
        return index;
    }

    void add_mesh(const Part& part) {
        const Mesh& mesh = part.mesh;
        Json attributes = {{"POSITION", add(mesh.positions(), "VEC3")}};
        json_["accessors"].back()["min"] = list_of(mesh.bounds().min);
        json_["accessors"].back()["max"] = list_of(mesh.bounds().max);
        if (!mesh.normals().empty()) attributes["NORMAL"] = add(mesh.normals(), "VEC3");
        if (!mesh.uvs().empty()) attributes["TEXCOORD_0"] = add(mesh.uvs(), "VEC2");
        if (!mesh.tangents().empty()) attributes["TANGENT"] = add(mesh.tangents(), "VEC4");
        if (!mesh.colors().empty()) attributes["COLOR_0"] = add(mesh.colors(), "VEC4");
        if (!part.joint_weights.empty()) {
            std::vector<std::array<std::uint16_t, 4>> joints;
            std::vector<glm::vec4> weights;
            for (const JointWeights& pull : part.joint_weights[0]) {
                joints.push_back(pull.joints);
                weights.push_back(pull.weights);
            }
            attributes["JOINTS_0"] = add(joints, "VEC4", gltf_u16);
            attributes["WEIGHTS_0"] = add(weights, "VEC4");
        }
        const int mode = mesh.topology() == Topology::triangles ? 4 : int(mesh.topology() == Topology::lines);
        const std::size_t indices = add(mesh.indices(), "SCALAR", gltf_u32);
        json_["meshes"][0]["primitives"][0] = {
            {"attributes", attributes}, {"indices", indices}, {"mode", mode}};
    }

    void add_skeleton(const Model& model) {
        json_["nodes"][0]["skin"] = 0;
        std::vector<glm::mat4> inverse_binds;
        for (const Joint& joint : model.skins[0].joints) {
            const Node& node = model.nodes[joint.node];
            json_["nodes"][joint.node]["translation"] = list_of(glm::vec3(node.translation));
            json_["nodes"][node.parent.value()]["children"].push_back(joint.node);
            json_["skins"][0]["joints"].push_back(joint.node);
            inverse_binds.push_back(joint.inverse_bind);
        }
        json_["skins"][0]["inverseBindMatrices"] = add(inverse_binds, "MAT4");

        Json clip;
        for (const Channel& channel : model.clips.at(0).channels) {
            const Keyframes& keys = *channel.keys;
            const std::span rotations(reinterpret_cast<const glm::vec4*>(keys.values.data()),
                                      keys.times.size());
            const Json target = {{"node", channel.node}, {"path", "rotation"}};
            const std::size_t sampler = clip["samplers"].size();
            clip["channels"].push_back({{"sampler", sampler}, {"target", target}});
            clip["samplers"].push_back(
                {{"input", add(keys.times, "SCALAR")}, {"output", add(rotations, "VEC4")}});
        }
        json_["animations"][0] = clip;
    }

    Json json_ = Json::parse(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}]})");
    std::string buffer_;
};

}  // namespace

std::string glb_file_of(const Model& model) { return GlbWriter(model).file(); }

}  // namespace tessera::bench
