// From assimp's scene to ours. It trusts assimp: if that is wrong this process crashes, or the library's
// checks refuse the result.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include <assimp/scene.h>
#include <glm/gtc/type_ptr.hpp>

#include "io/imported/imported_scene.hpp"

namespace tessera {

/// Bones and channels know their nodes by name. Where several share one, this holds the first.
using NodesByName = std::map<std::string, std::uint32_t, std::less<>>;

/// Changes the bones that the scene points to.
void mend_fbx_skins(const aiScene& source);

NodesByName convert_nodes(const aiScene& source, bool is_fbx, ImportedScene& scene);
void convert_meshes(const aiScene& source, const NodesByName& nodes, ImportedScene& scene);
/// In the formats of fixed-function graphics, the colour texture multiplies the emission too.
void convert_materials(const aiScene& source, bool is_fixed_function, ImportedScene& scene);
/// After the nodes and the meshes.
void convert_animations(const aiScene& source, const NodesByName& nodes, ImportedScene& scene);

inline std::string_view text_of(const aiString& text) { return text.C_Str(); }

/// assimp spells out an FBX node's pivots as a chain of further nodes above it, with this in their names.
inline constexpr std::string_view fbx_pivot_mark = "_$AssimpFbx$_";
inline bool is_pivot_of(const aiNode* pivot, const aiNode& node) {
    return pivot != nullptr &&
           text_of(pivot->mName).starts_with(std::string(text_of(node.mName)).append(fbx_pivot_mark));
}

inline glm::vec3 to_glm(const aiVector3D& vector) { return {vector.x, vector.y, vector.z}; }
inline glm::vec4 to_glm(const aiQuaternion& turn) { return {turn.x, turn.y, turn.z, turn.w}; }
inline glm::mat4 to_glm(const aiMatrix4x4& rows) { return glm::transpose(glm::make_mat4(&rows.a1)); }

}  // namespace tessera
