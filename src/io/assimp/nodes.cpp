#include <algorithm>
#include <set>
#include <span>

#include <glm/gtc/quaternion.hpp>

#include "io/assimp/conversion.hpp"

namespace tessera {
namespace {

/// From the axes and the unit that an FBX file states, to metres with +Y up. Some versions of assimp put part
/// of this in the root node and others none, so it replaces what they put there.
glm::dmat4 fbx_root_transform(const aiMetadata* settings) {
    const auto setting = [&]<class T>(const std::string& key, T value) {
        if (settings != nullptr) settings->Get(key, value);
        return value;
    };
    glm::dmat3 turn(0);
    int row = 0;
    for (const std::string key : {"CoordAxis", "UpAxis", "FrontAxis"}) {
        turn[std::clamp(setting(key, row), 0, 2)][row] = setting(key + "Sign", 1) < 0 ? -1 : 1;
        ++row;
    }
    if (glm::determinant(turn) == 0) turn = glm::dmat3(1);
    // It is a float in some versions, and a double in others.
    const double centimetres = setting("UnitScaleFactor", double(setting("UnitScaleFactor", 1.0f)));
    return {turn * (centimetres > 0 ? centimetres / 100 : 0.01)};
}

/// Where it can, as a translation, a rotation and a scale, so that a pose may replace just one of them.
void set_transform(ImportedNode& node, const aiMatrix4x4& transform, bool is_animated) {
    aiVector3D scale;
    aiQuaternion rotation;
    aiVector3D translation;
    transform.Decompose(scale, rotation, translation);
    const float tolerance = 1e-5f * scale.Length();
    const bool is_exact = aiMatrix4x4(scale, rotation, translation).Equal(transform, tolerance);
    if (!is_exact && !is_animated) {
        node.matrix *= glm::dmat4(to_glm(transform));
        return;
    }
    node.translation = to_glm(translation);
    node.scale = to_glm(scale);
    if (std::isnormal(glm::length(to_glm(rotation)))) node.rotation = to_glm(rotation);
}

class NodeConverter {
public:
    NodeConverter(const aiScene& source, ImportedScene& scene) : scene_(scene) {
        for (const aiAnimation* clip : std::span(source.mAnimations, source.mNumAnimations)) {
            for (const aiNodeAnim* channel : std::span(clip->mChannels, clip->mNumChannels))
                animated_.insert(text_of(channel->mNodeName));
        }
    }

    /// `pivots` is the transform of the nodes just above it that were left out.
    void add(const aiNode& source, std::uint32_t parent, aiMatrix4x4 pivots = {}) {
        const std::string_view name = text_of(source.mName);
        const bool is_animated = animated_.contains(name);
        // Of an FBX node's pivots, only moving ones are kept as nodes.
        const bool is_pivot = name.find(fbx_pivot_mark) != std::string_view::npos;
        if (is_pivot && !is_animated && source.mNumMeshes == 0 && source.mNumChildren > 0) {
            for (const aiNode* child : std::span(source.mChildren, source.mNumChildren))
                add(*child, parent, pivots * source.mTransformation);
            return;
        }
        ImportedNode node{.name = std::string(name), .parent = parent};
        // The keys of the node that ends a chain stand for all of the chain.
        if (is_animated && !is_pivot && is_pivot_of(source.mParent, source)) {
            set_transform(node, pivots * source.mTransformation, true);
        } else {
            node.matrix = to_glm(pivots);
            set_transform(node, source.mTransformation, is_animated);
        }
        node.meshes.assign(source.mMeshes, source.mMeshes + source.mNumMeshes);
        const auto index = std::uint32_t(scene_.nodes.size());
        by_name.try_emplace(node.name, index);
        scene_.nodes.push_back(std::move(node));
        for (const aiNode* child : std::span(source.mChildren, source.mNumChildren)) add(*child, index);
    }

    NodesByName by_name;

private:
    ImportedScene& scene_;
    std::set<std::string_view> animated_;
};

}  // namespace

NodesByName convert_nodes(const aiScene& source, bool is_fbx, ImportedScene& scene) {
    if (source.mRootNode == nullptr) return {};
    NodeConverter converter(source, scene);
    converter.add(*source.mRootNode, imported_none);
    if (is_fbx) {
        ImportedNode& root = scene.nodes[0];
        root = {.name = root.name, .matrix = fbx_root_transform(source.mMetaData), .meshes = root.meshes};
    }
    return std::move(converter.by_name);
}

}  // namespace tessera
