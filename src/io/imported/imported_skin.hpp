// From bones that list their vertices, to vertices that list their joints.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include <tessera/scene/animation.hpp>

#include "io/imported/imported_scene.hpp"

namespace tessera {

/// Gathers the bones of all of a model's meshes into one skin.
class SkinBuilder {
public:
    /// As Part::joint_weights, for the mesh's vertices; none if it has no bones. A vertex that no bone moves
    /// follows `own_node`, which holds the mesh. Throws LimitError.
    std::vector<std::vector<JointWeights>> add(const ImportedMesh& mesh, std::uint32_t own_node);

    Skin skin;

private:
    std::uint16_t joint_for(std::uint32_t node, const glm::mat4& inverse_bind);

    /// The joint that was last made for each node. Meshes mostly share a bind pose, and so their joints.
    std::map<std::uint32_t, std::uint16_t> latest_joints_;
};

}  // namespace tessera
