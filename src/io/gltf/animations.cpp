#include "io/gltf/animations.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <string>
#include <tuple>

#include "io/text.hpp"

namespace tessera::gltf {
namespace {

Skin read_skin(const tinygltf::Skin& source, const Hierarchy& hierarchy, Accessors& accessors) {
    Skin skin{accessors.budget().allocate<Joint>(source.joints.size())};
    for (std::size_t i = 0; i < skin.joints.size(); ++i)
        skin.joints[i].node = hierarchy.place_of[source.joints[i]];
    if (source.inverseBindMatrices < 0) return skin;

    Elements elements = accessors.open(source.inverseBindMatrices, 16, "an inverse bind matrix");
    if (elements.count < skin.joints.size()) {
        throw Error("its accessor has " + std::to_string(elements.count) + " inverse bind matrices for " +
                    std::to_string(skin.joints.size()) + " joints");
    }
    elements.count = skin.joints.size();
    const std::vector<glm::mat4> matrices = accessors.read<glm::mat4>(elements);
    for (std::size_t i = 0; i < skin.joints.size(); ++i) skin.joints[i].inverse_bind = matrices[i];
    return skin;
}

Interpolation interpolation_of(const std::string& name) {
    if (name == "LINEAR") return Interpolation::linear;
    if (name == "STEP") return Interpolation::step;
    if (name == "CUBICSPLINE") return Interpolation::cubic_spline;
    throw Error("interpolation " + in_quotes(name) + " is not LINEAR, STEP or CUBICSPLINE");
}

std::optional<NodeProperty> property_of(const std::string& path) {
    if (path == "translation") return NodeProperty::translation;
    if (path == "rotation") return NodeProperty::rotation;
    if (path == "scale") return NodeProperty::scale;
    if (path == "weights") return NodeProperty::morph_weights;
    return std::nullopt;
}

/// Reads each sampler's keys once, however many channels use them.
class KeyframeReader {
public:
    explicit KeyframeReader(Accessors& accessors) : accessors_(accessors) {}

    /// One value is `elements` elements of the output accessor, with `components` components each.
    std::shared_ptr<const Keyframes> read(const tinygltf::AnimationSampler& sampler, std::size_t components,
                                          std::size_t elements) {
        const Interpolation interpolation = interpolation_of(sampler.interpolation);
        std::shared_ptr<const Keyframes>& known =
            known_[{sampler.input, sampler.output, interpolation, components, elements}];
        if (known) return known;

        const Elements times = accessors_.open(sampler.input, 1, "a key's time");
        const Elements values = accessors_.open(sampler.output, components, "the animated value");
        const std::size_t per_key = elements * (interpolation == Interpolation::cubic_spline ? 3 : 1);
        if (times.count == 0 || values.count != times.count * per_key) {
            throw Error("accessor " + std::to_string(sampler.output) + " has " +
                        std::to_string(values.count) + " values for " + std::to_string(times.count) +
                        " keys of " + std::to_string(per_key) + " each");
        }
        Keyframes keys{accessors_.read<float>(times),
                       accessors_.budget().allocate<float>(values.count * components), interpolation};
        unpack_floats(values, {}, keys.values.data(), components);
        if (!std::all_of(keys.times.begin(), keys.times.end(),
                         [](float time) { return std::isfinite(time); }) ||
            !std::is_sorted(keys.times.begin(), keys.times.end())) {
            throw Error("the key times in accessor " + std::to_string(sampler.input) + " do not increase");
        }
        return known = std::make_shared<const Keyframes>(std::move(keys));
    }

private:
    Accessors& accessors_;
    std::map<std::tuple<int, int, Interpolation, std::size_t, std::size_t>, std::shared_ptr<const Keyframes>>
        known_;
};

Clip read_clip(const tinygltf::Animation& source, const Hierarchy& hierarchy, std::span<const Node> nodes,
               KeyframeReader& keyframes, LoadContext& context) {
    Clip clip{source.name, {}};
    for (const tinygltf::AnimationChannel& channel : source.channels) {
        // Without a node, the target is some extension's.
        if (channel.target_node < 0) continue;
        const std::optional<NodeProperty> property = property_of(channel.target_path);
        if (!property) {
            context.warn("animation of " + in_quotes(channel.target_path) +
                         " is not supported, and is left out");
            continue;
        }
        if (std::size_t(channel.sampler) >= source.samplers.size()) {
            throw Error("a channel has sampler index " + std::to_string(channel.sampler) +
                        ", but there are " + std::to_string(source.samplers.size()));
        }
        const tinygltf::AnimationSampler& sampler = source.samplers[channel.sampler];
        const std::size_t node = hierarchy.place_of[channel.target_node];
        if (*property != NodeProperty::morph_weights) {
            clip.channels.push_back(
                {node, *property, keyframes.read(sampler, *property == NodeProperty::rotation ? 4 : 3, 1)});
        } else if (const std::size_t targets = nodes[node].morph_weights.size(); targets > 0) {
            clip.channels.push_back({node, *property, keyframes.read(sampler, 1, targets)});
        }
    }
    return clip;
}

}  // namespace

std::vector<Skin> read_skins(const Document& document, const Hierarchy& hierarchy, Accessors& accessors) {
    std::vector<Skin> skins;
    skins.reserve(document.json.skins.size());
    for (const tinygltf::Skin& source : document.json.skins) {
        skins.push_back(
            within("skin", skins.size(), [&] { return read_skin(source, hierarchy, accessors); }));
    }
    return skins;
}

std::vector<Clip> read_clips(const Document& document, const Hierarchy& hierarchy,
                             std::span<const Node> nodes, Accessors& accessors, LoadContext& context) {
    KeyframeReader keyframes(accessors);
    std::vector<Clip> clips;
    clips.reserve(document.json.animations.size());
    for (const tinygltf::Animation& source : document.json.animations) {
        clips.push_back(within("animation", clips.size(),
                               [&] { return read_clip(source, hierarchy, nodes, keyframes, context); }));
    }
    return clips;
}

}  // namespace tessera::gltf
