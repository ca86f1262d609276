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

Skin read_skin(Value source, const Hierarchy& hierarchy, Accessors& accessors) {
    const Value joints = source["joints"];
    Skin skin{accessors.budget().allocate<Joint>(joints.size())};
    for (std::size_t i = 0; i < skin.joints.size(); ++i)
        skin.joints[i].node = hierarchy.place_of[joints[i].index()];
    const int accessor = source["inverseBindMatrices"].index();
    if (accessor < 0) return skin;

    Elements elements = accessors.open(accessor, 16, "an inverse bind matrix");
    if (elements.count < skin.joints.size()) {
        throw Error("its accessor has " + std::to_string(elements.count) + " inverse bind matrices for " +
                    std::to_string(skin.joints.size()) + " joints");
    }
    elements.count = skin.joints.size();
    const std::vector<glm::mat4> matrices = accessors.read<glm::mat4>(elements);
    for (std::size_t i = 0; i < skin.joints.size(); ++i) skin.joints[i].inverse_bind = matrices[i];
    return skin;
}

Interpolation interpolation_of(std::string_view name) {
    if (name == "LINEAR") return Interpolation::linear;
    if (name == "STEP") return Interpolation::step;
    if (name == "CUBICSPLINE") return Interpolation::cubic_spline;
    throw Error("interpolation " + in_quotes(name) + " is not LINEAR, STEP or CUBICSPLINE");
}

std::optional<NodeProperty> property_of(std::string_view path) {
    if (path == "translation") return NodeProperty::translation;
    if (path == "rotation") return NodeProperty::rotation;
    if (path == "scale") return NodeProperty::scale;
    if (path == "weights") return NodeProperty::morph_weights;
    return std::nullopt;
}

/// One such key would make whatever it moves vanish. Returns whether there were any.
bool drop_keys_that_are_not_finite(Keyframes& keys) {
    const auto is_finite = [](float number) { return std::isfinite(number); };
    const std::size_t count = keys.times.size();
    const std::size_t per_key = keys.values.size() / count;
    std::size_t kept = 0;
    for (std::size_t key = 0; key < count; ++key) {
        const std::span values = std::span(keys.values).subspan(key * per_key, per_key);
        if (!is_finite(keys.times[key]) || !std::ranges::all_of(values, is_finite)) continue;
        if (kept < key) std::ranges::copy(values, &keys.values[kept * per_key]);
        keys.times[kept++] = keys.times[key];
    }
    keys.times.resize(kept);
    keys.values.resize(kept * per_key);
    return kept < count;
}

/// Reads each sampler's keys once, however many channels use them.
class KeyframeReader {
public:
    KeyframeReader(Accessors& accessors, LoadContext& context) : accessors_(accessors), context_(context) {}

    /// One value is `elements` elements of the output accessor, with `components` components each.
    /// Null, after a warning, if no key is left.
    std::shared_ptr<const Keyframes> read(Value sampler, std::size_t components, std::size_t elements) {
        const Interpolation interpolation = interpolation_of(sampler["interpolation"].text_or("LINEAR"));
        const int input = sampler["input"].index();
        const int output = sampler["output"].index();
        const auto [known, is_new] = known_.try_emplace({input, output, interpolation, components, elements});
        if (!is_new) return known->second;

        const Elements times = accessors_.open(input, 1, "a key's time");
        const Elements values = accessors_.open(output, components, "the animated value");
        const std::size_t per_key = elements * (interpolation == Interpolation::cubic_spline ? 3 : 1);
        if (times.count == 0 || values.count != times.count * per_key) {
            throw Error("accessor " + std::to_string(output) + " has " + std::to_string(values.count) +
                        " values for " + std::to_string(times.count) + " keys of " + std::to_string(per_key) +
                        " each");
        }
        Keyframes keys{accessors_.read<float>(times),
                       accessors_.budget().allocate<float>(values.count * components), interpolation};
        unpack_floats(values, {}, keys.values.data(), components);
        if (drop_keys_that_are_not_finite(keys)) {
            context_.warn("some keyframes are infinite or not numbers (NaN), and are left out");
            if (keys.times.empty()) return nullptr;
        }
        if (!std::is_sorted(keys.times.begin(), keys.times.end())) {
            throw Error("the key times in accessor " + std::to_string(input) + " do not increase");
        }
        return known->second = std::make_shared<const Keyframes>(std::move(keys));
    }

private:
    Accessors& accessors_;
    LoadContext& context_;
    std::map<std::tuple<int, int, Interpolation, std::size_t, std::size_t>, std::shared_ptr<const Keyframes>>
        known_;
};

Clip read_clip(Value source, const Hierarchy& hierarchy, std::span<const Node> nodes,
               KeyframeReader& keyframes, LoadContext& context) {
    Clip clip{std::string(source["name"].text_or("")), {}};
    for (const Value channel : source["channels"].items()) {
        const int target = channel["target"]["node"].index();
        const std::string_view path = channel["target"]["path"].text_or("");
        // Without a node, the target is some extension's.
        if (target < 0) continue;
        const std::optional<NodeProperty> property = property_of(path);
        if (!property) {
            context.warn("animation of " + in_quotes(path) + " is not supported, and is left out");
            continue;
        }
        const Value sampler = source["samplers"][channel["sampler"].amount()];
        if (!sampler) {
            throw Error("a channel has sampler index " + std::to_string(channel["sampler"].amount()) +
                        ", but there are " + std::to_string(source["samplers"].size()));
        }
        const std::size_t node = hierarchy.place_of[target];
        const bool is_morph = *property == NodeProperty::morph_weights;
        const std::size_t elements = is_morph ? nodes[node].morph_weights.size() : 1;
        if (elements == 0) continue;
        const std::size_t components = is_morph ? 1 : *property == NodeProperty::rotation ? 4 : 3;
        if (auto keys = keyframes.read(sampler, components, elements))
            clip.channels.push_back({node, *property, std::move(keys)});
    }
    return clip;
}

}  // namespace

std::vector<Skin> read_skins(const Document& document, const Hierarchy& hierarchy, Accessors& accessors) {
    std::vector<Skin> skins;
    skins.reserve(document["skins"].size());
    for (const Value source : document["skins"].items()) {
        skins.push_back(
            within("skin", skins.size(), [&] { return read_skin(source, hierarchy, accessors); }));
    }
    return skins;
}

std::vector<Clip> read_clips(const Document& document, const Hierarchy& hierarchy,
                             std::span<const Node> nodes, Accessors& accessors, LoadContext& context) {
    KeyframeReader keyframes(accessors, context);
    std::vector<Clip> clips;
    clips.reserve(document["animations"].size());
    for (const Value source : document["animations"].items()) {
        clips.push_back(within("animation", clips.size(),
                               [&] { return read_clip(source, hierarchy, nodes, keyframes, context); }));
    }
    return clips;
}

}  // namespace tessera::gltf
