#include <algorithm>
#include <cmath>
#include <span>

#include "io/assimp/conversion.hpp"

namespace tessera {
namespace {

class ClipConverter {
public:
    ClipConverter(const aiAnimation& source, const NodesByName& nodes, const ImportedScene& scene)
        : source_(source), nodes_(nodes), scene_(scene) {}

    ImportedClip convert() && {
        clip_.name = text_of(source_.mName);
        for (const aiNodeAnim* channel : std::span(source_.mChannels, source_.mNumChannels)) {
            const auto node = nodes_.find(text_of(channel->mNodeName));
            if (node == nodes_.end()) continue;
            add_keys(node->second, ImportedProperty::translation,
                     std::span(channel->mPositionKeys, channel->mNumPositionKeys));
            add_keys(node->second, ImportedProperty::rotation,
                     std::span(channel->mRotationKeys, channel->mNumRotationKeys));
            add_keys(node->second, ImportedProperty::scale,
                     std::span(channel->mScalingKeys, channel->mNumScalingKeys));
        }
        for (const aiMeshMorphAnim* channel :
             std::span(source_.mMorphMeshChannels, source_.mNumMorphMeshChannels))
            add_morph_keys(*channel);
        return std::move(clip_);
    }

private:
    /// One morph target's weights, by time in seconds.
    using WeightKeys = std::map<float, float>;

    [[nodiscard]] float seconds(double ticks) const {
        constexpr double usual_rate = 25;
        return float(ticks / (source_.mTicksPerSecond > 0 ? source_.mTicksPerSecond : usual_rate));
    }

    /// A key that is no number, or is out of order, is left out, so that the model still draws.
    template <class Key>
    void add_keys(std::uint32_t node, ImportedProperty property, std::span<Key> keys) {
        ImportedChannel channel{node, property};
        for (const Key& key : keys) {
            const float time = seconds(key.mTime);
            const auto value = to_glm(key.mValue);
            const float square = glm::dot(value, value);
            const bool is_usable =
                property == ImportedProperty::rotation ? std::isnormal(square) : std::isfinite(square);
            if (!is_usable || !std::isfinite(time) || (!channel.times.empty() && time < channel.times.back()))
                continue;
            channel.times.push_back(time);
            for (int i = 0; i < value.length(); ++i) channel.values.push_back(value[i]);
        }
        if (!channel.times.empty()) clip_.channels.push_back(std::move(channel));
    }

    static float weight_at(const WeightKeys& keys, float time) {
        if (keys.empty()) return 0;
        const auto after = keys.lower_bound(time);
        if (after == keys.begin()) return after->second;
        const auto before = std::prev(after);
        if (after == keys.end()) return before->second;
        return std::lerp(before->second, after->second,
                         (time - before->first) / (after->first - before->first));
    }

    /// A key of assimp's names only the targets that have one at that time, and one of ours holds them all.
    void add_morph_keys(const aiMeshMorphAnim& source) {
        const std::string_view name = text_of(source.mName);
        auto node = nodes_.find(name);
        // For FBX, it may be followed by a star and the number of a mesh.
        if (node == nodes_.end()) node = nodes_.find(name.substr(0, name.rfind('*')));
        if (node == nodes_.end()) return;
        std::vector<WeightKeys> targets;
        for (const std::uint32_t mesh : scene_.nodes[node->second].meshes)
            targets.resize(std::max(targets.size(), scene_.meshes.at(mesh).morphs.size()));

        ImportedChannel channel{node->second, ImportedProperty::morph_weights};
        for (const aiMeshMorphKey& key : std::span(source.mKeys, source.mNumKeys)) {
            const float time = seconds(key.mTime);
            if (!std::isfinite(time)) continue;
            channel.times.push_back(time);
            for (unsigned i = 0; i < key.mNumValuesAndWeights; ++i) {
                if (key.mValues[i] < targets.size()) targets[key.mValues[i]][time] = float(key.mWeights[i]);
            }
        }
        std::ranges::sort(channel.times);
        for (const float time : channel.times) {
            for (const WeightKeys& target : targets) channel.values.push_back(weight_at(target, time));
        }
        if (!channel.values.empty()) clip_.channels.push_back(std::move(channel));
    }

    const aiAnimation& source_;
    const NodesByName& nodes_;
    const ImportedScene& scene_;
    ImportedClip clip_;
};

}  // namespace

void convert_animations(const aiScene& source, const NodesByName& nodes, ImportedScene& scene) {
    for (const aiAnimation* animation : std::span(source.mAnimations, source.mNumAnimations))
        scene.clips.push_back(ClipConverter(*animation, nodes, scene).convert());
}

}  // namespace tessera
