#include "io/imported/imported_skin.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "io/limits.hpp"

namespace tessera {
namespace {

/// The strongest influences on one vertex, strongest first.
struct VertexInfluences {
    struct Influence {
        float weight = 0;
        std::uint16_t joint = 0;
    };
    std::array<Influence, limits::joints_of_a_vertex> influences;

    void add(Influence influence) {
        for (Influence& known : influences) {
            if (influence.weight > known.weight) std::swap(influence, known);
        }
    }
};

}  // namespace

std::uint16_t SkinBuilder::joint_for(std::uint32_t node, const glm::mat4& inverse_bind) {
    const auto [latest, is_new] = latest_joints_.try_emplace(node);
    if (is_new || skin.joints[latest->second].inverse_bind != inverse_bind) {
        check_limit(skin.joints.size() + 1, limits::joints, "joints");
        latest->second = std::uint16_t(skin.joints.size());
        skin.joints.push_back({node, inverse_bind});
    }
    return latest->second;
}

std::vector<std::vector<JointWeights>> SkinBuilder::add(const ImportedMesh& mesh, std::uint32_t own_node) {
    if (mesh.bones.empty()) return {};
    check_limit(mesh.positions.size(), 4 * limits::deformed_vertices, "corners of skinned faces");
    std::vector<VertexInfluences> vertices(mesh.positions.size());
    for (const ImportedBone& bone : mesh.bones) {
        const std::uint16_t joint = joint_for(bone.node, bone.inverse_bind);
        for (const ImportedBone::Influence& influence : bone.influences) {
            if (std::isnormal(influence.weight)) vertices[influence.vertex].add({influence.weight, joint});
        }
    }
    constexpr std::size_t set_size = 4;
    std::vector<std::vector<JointWeights>> sets;
    for (std::size_t vertex = 0; vertex < vertices.size(); ++vertex) {
        auto& influences = vertices[vertex].influences;
        if (influences[0].weight == 0) influences[0] = {1, joint_for(own_node, glm::mat4(1))};
        double sum = 0;
        for (const VertexInfluences::Influence& influence : influences) sum += influence.weight;
        for (std::size_t i = 0; i < influences.size() && influences[i].weight > 0; ++i) {
            if (i / set_size == sets.size()) sets.emplace_back(vertices.size());
            JointWeights& out = sets[i / set_size][vertex];
            out.joints[i % set_size] = influences[i].joint;
            out.weights[int(i % set_size)] = float(influences[i].weight / sum);
        }
    }
    return sets;
}

}  // namespace tessera
