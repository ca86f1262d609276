// A bone's inverse bind matrix must include the transform of its mesh in the scene. For FBX, assimp 5.4
// leaves some of that out, which scatters the skin. Distributions patch assimp and its version number is
// unreliable, so a tiny model shows what this build does.
#include <algorithm>
#include <set>
#include <span>
#include <stdexcept>

#include <assimp/Importer.hpp>

#include "io/assimp/conversion.hpp"

namespace tessera {
namespace {

/// The mesh is moved along X by the node above its parent, along Y by its parent, and along Z by itself.
constexpr std::string_view skinned_probe = R"(FBXHeaderExtension: { FBXVersion: 7400 }
Objects: {
Model: 1, "Model::above", "Null" { Properties70: { P: "Lcl Translation", "Lcl Translation", "", "A",1,0,0 } }
Model: 2, "Model::parent", "Null" { Properties70: { P: "Lcl Translation", "Lcl Translation", "", "A",0,1,0 } }
Model: 3, "Model::own", "Mesh" { Properties70: { P: "Lcl Translation", "Lcl Translation", "", "A",0,0,1 } }
Model: 4, "Model::bone", "LimbNode" { }
Geometry: 5, "Geometry::", "Mesh" { Vertices: *9 { a: 0,0,0,1,0,0,0,1,0 } PolygonVertexIndex: *3 { a: 0,1,-3 } }
Deformer: 6, "Deformer::", "Skin" { }
Deformer: 7, "SubDeformer::", "Cluster" { Indexes: *1 { a: 0 } Weights: *1 { a: 1 }
    Transform: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,1,1,1,1 } TransformLink: *16 { a: 1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1 } }
}
Connections: { C: "OO",1,0 C: "OO",2,1 C: "OO",3,2 C: "OO",4,0 C: "OO",5,3 C: "OO",6,5 C: "OO",7,6 C: "OO",4,7 }
)";

/// 1 for each of the probe's three transforms that assimp includes, else 0.
aiVector3D included_transforms() {
    Assimp::Importer importer;
    const aiScene* probe = importer.ReadFileFromMemory(skinned_probe.data(), skinned_probe.size(), 0, "fbx");
    if (probe == nullptr) throw std::runtime_error(importer.GetErrorString());
    return probe->mMeshes[0]->mBones[0]->mOffsetMatrix * aiVector3D();
}

/// What a bind matrix lacks, for a mesh in that node.
aiMatrix4x4 missing_transform(const aiNode& holder, const aiVector3D& included) {
    aiMatrix4x4 own = holder.mTransformation;
    aiMatrix4x4 parent;
    aiMatrix4x4 above;
    const aiNode* node = holder.mParent;
    for (; is_pivot_of(node, holder); node = node->mParent) own = node->mTransformation * own;
    // The root is not one of the file's nodes.
    for (const aiNode* first = node; node != nullptr && node->mParent != nullptr; node = node->mParent) {
        aiMatrix4x4& product = node == first ? parent : above;
        product = node->mTransformation * product;
    }
    const auto if_included = [](float flag, const aiMatrix4x4& transform) {
        return flag != 0 ? transform : aiMatrix4x4();
    };
    aiMatrix4x4 present =
        if_included(included.x, above) * if_included(included.y, parent) * if_included(included.z, own);
    return present.Determinant() != 0 ? present.Inverse() * above * parent * own : aiMatrix4x4();
}

void mend_below(const aiNode& node, const aiScene& scene, const aiVector3D& included,
                std::set<unsigned>& mended) {
    for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
        const aiMesh& mesh = *scene.mMeshes[index];
        if (!mesh.HasBones() || !mended.insert(index).second) continue;
        const aiMatrix4x4 missing = missing_transform(node, included);
        for (aiBone* bone : std::span(mesh.mBones, mesh.mNumBones)) bone->mOffsetMatrix *= missing;
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren))
        mend_below(*child, scene, included, mended);
}

}  // namespace

void mend_fbx_skins(const aiScene& source) {
    if (std::ranges::none_of(std::span(source.mMeshes, source.mNumMeshes), &aiMesh::HasBones)) return;
    const aiVector3D included = included_transforms();
    std::set<unsigned> mended;
    if (included != aiVector3D(1)) mend_below(*source.mRootNode, source, included, mended);
}

}  // namespace tessera
