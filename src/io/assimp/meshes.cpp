#include <algorithm>
#include <span>

#include "io/assimp/conversion.hpp"
#include "io/unorm.hpp"

namespace tessera {
namespace {

/// Empty if `values` is null.
template <class T, class Convert>
auto converted(const T* values, std::size_t count, const Convert& convert) {
    std::vector<decltype(convert(*values))> result;
    if (values == nullptr) return result;
    result.reserve(count);
    for (const T& value : std::span(values, count)) result.push_back(convert(value));
    return result;
}

std::vector<glm::vec3> vectors_of(const aiVector3D* values, std::size_t count) {
    return converted(values, count, [](const aiVector3D& value) { return to_glm(value); });
}

glm::u8vec4 opaque_bytes_of(const aiColor4D& color) {
    return {to_unorm8(color.r), to_unorm8(color.g), to_unorm8(color.b), 255};
}

ImportedMorph convert_morph(const aiAnimMesh& target, const aiMesh& source, const ImportedMesh& mesh) {
    if (target.mNumVertices != mesh.positions.size()) return {};
    const bool is_relative = unsigned(source.mMethod) == unsigned(aiMorphingMethod_MORPH_RELATIVE);
    const auto steps_to = [&](const aiVector3D* values, const std::vector<glm::vec3>& rest) {
        std::vector<glm::vec3> steps = vectors_of(values, rest.size());
        for (std::size_t i = 0; i < steps.size() && !is_relative; ++i) steps[i] -= rest[i];
        return steps;
    };
    return {steps_to(target.mVertices, mesh.positions), steps_to(target.mNormals, mesh.normals)};
}

ImportedMesh convert_mesh(const aiMesh& source, const NodesByName& nodes) {
    const std::size_t count = source.mNumVertices;
    const auto uv_of = [](const aiVector3D& uv) { return glm::vec2(uv.x, uv.y); };
    ImportedMesh mesh{.material = source.mMaterialIndex,
                      .positions = vectors_of(source.mVertices, count),
                      .normals = vectors_of(source.mNormals, count),
                      .uvs = converted(source.mTextureCoords[0], count, uv_of),
                      .second_uvs = converted(source.mTextureCoords[1], count, uv_of),
                      .colors = converted(source.mColors[0], count, opaque_bytes_of)};
    mesh.corners.reserve(count);
    mesh.face_sizes.reserve(source.mNumFaces);
    for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
        mesh.face_sizes.push_back(face.mNumIndices);
        mesh.corners.insert(mesh.corners.end(), face.mIndices, face.mIndices + face.mNumIndices);
    }
    for (const aiBone* bone : std::span(source.mBones, source.mNumBones)) {
        const auto node = nodes.find(text_of(bone->mName));
        if (node == nodes.end() || bone->mNumWeights == 0) continue;
        mesh.bones.push_back(
            {node->second, to_glm(bone->mOffsetMatrix),
             converted(bone->mWeights, bone->mNumWeights, [](const aiVertexWeight& influence) {
                 return ImportedBone::Influence{influence.mVertexId, influence.mWeight};
             })});
    }
    for (const aiAnimMesh* target : std::span(source.mAnimMeshes, source.mNumAnimMeshes))
        mesh.morphs.push_back(convert_morph(*target, source, mesh));
    return mesh;
}

}  // namespace

void convert_meshes(const aiScene& source, const NodesByName& nodes, ImportedScene& scene) {
    for (const aiMesh* mesh : std::span(source.mMeshes, source.mNumMeshes))
        scene.meshes.push_back(convert_mesh(*mesh, nodes));
}

}  // namespace tessera
