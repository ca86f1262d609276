#include "io/gltf/keyframes.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <string>

#include "io/text.hpp"

namespace tessera::gltf {
namespace {

Interpolation interpolation_of(std::string_view name) {
    if (name == "LINEAR") return Interpolation::linear;
    if (name == "STEP") return Interpolation::step;
    if (name == "CUBICSPLINE") return Interpolation::cubic_spline;
    throw Error("interpolation " + in_quotes(name) + " is not LINEAR, STEP or CUBICSPLINE");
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

/// Keeps the components that the layout asks for, in Tessera's units.
void convert_key_values(const KeyLayout& layout, std::vector<float>& values) {
    if (layout.kept != 0) {
        const std::size_t count = values.size() / layout.components * layout.kept;
        for (std::size_t i = 0; i < count; ++i)
            values[i] = values[i / layout.kept * layout.components + layout.first_kept + i % layout.kept];
        values.resize(count);
    }
    if (layout.scale == 1) return;
    for (float& value : values) value *= layout.scale;
}

}  // namespace

std::shared_ptr<const Keyframes> KeyframeReader::read(Value sampler, const KeyLayout& layout) {
    Interpolation interpolation = interpolation_of(sampler["interpolation"].text_or("LINEAR"));
    if (layout.steps && interpolation == Interpolation::linear) interpolation = Interpolation::step;
    const int input = sampler["input"].index();
    const int output = sampler["output"].index();
    const auto [known, is_new] = known_.try_emplace({input, output, interpolation, layout});
    if (!is_new) return known->second;

    const Elements times = accessors_.open(input, 1, "a key's time");
    const Elements values = accessors_.open(output, layout.components, "the animated value");
    const std::size_t per_key = layout.elements * (interpolation == Interpolation::cubic_spline ? 3 : 1);
    if (times.count == 0 || values.count != times.count * per_key) {
        throw Error("accessor " + std::to_string(output) + " has " + std::to_string(values.count) +
                    " values for " + std::to_string(times.count) + " keys of " + std::to_string(per_key) +
                    " each");
    }
    Keyframes keys{accessors_.read<float>(times),
                   accessors_.budget().allocate<float>(values.count * layout.components), interpolation};
    unpack_floats(values, {}, keys.values.data(), layout.components);
    convert_key_values(layout, keys.values);
    if (drop_keys_that_are_not_finite(keys)) {
        context_.warn("some keyframes are infinite or not numbers (NaN), and are left out");
        if (keys.times.empty()) return nullptr;
    }
    if (!std::is_sorted(keys.times.begin(), keys.times.end())) {
        throw Error("the key times in accessor " + std::to_string(input) + " do not increase");
    }
    return known->second = std::make_shared<const Keyframes>(std::move(keys));
}

}  // namespace tessera::gltf
