// Keyframe interpolation, as in appendix C of the glTF 2.0 specification.
#include <algorithm>
#include <cmath>

#include <tessera/error.hpp>
#include <tessera/scene/animation.hpp>
#include <tessera/simd/portable_math.hpp>

namespace tessera {
namespace {

/// Where a time falls among the keys. On a key or outside them all, `fraction` is 0 and `key` is the value.
struct KeyInterval {
    std::size_t key = 0;
    float fraction = 0;
    float seconds = 0;
};

KeyInterval locate_time(const Keyframes& keys, float time) {
    const std::vector<float>& times = keys.times;
    const auto next = std::size_t(std::upper_bound(times.begin(), times.end(), time) - times.begin());
    if (next == 0) return {};
    if (next == times.size() || keys.interpolation == Interpolation::step) return {next - 1};
    const float seconds = times[next] - times[next - 1];
    return {next - 1, (time - times[next - 1]) / seconds, seconds};
}

void check_value_width(const Keyframes& keys, std::size_t width) {
    const std::size_t per_key = keys.interpolation == Interpolation::cubic_spline ? 3 * width : width;
    if (keys.times.empty()) throw Error("an animation channel has no keys");
    if (keys.values.size() != keys.times.size() * per_key) {
        throw Error("an animation channel has " + std::to_string(keys.values.size()) + " numbers for " +
                    std::to_string(keys.times.size()) + " keys of " + std::to_string(per_key));
    }
}

void blend_linear(const Keyframes& keys, const KeyInterval& at, std::span<float> value) {
    const float* from = keys.values.data() + at.key * value.size();
    const float* to = from + value.size();
    for (std::size_t i = 0; i < value.size(); ++i) {
        value[i] = at.fraction == 0 ? from[i] : (1 - at.fraction) * from[i] + at.fraction * to[i];
    }
}

void blend_hermite(const Keyframes& keys, const KeyInterval& at, std::span<float> value) {
    const std::size_t width = value.size();
    const float* from = keys.values.data() + (at.key * 3 + 1) * width;
    if (at.fraction == 0) {
        std::copy_n(from, width, value.begin());
        return;
    }
    const float* slope_out = from + width;
    const float* slope_in = slope_out + width;
    const float* to = slope_in + width;
    const float t = at.fraction;
    const float t2 = t * t;
    const float t3 = t2 * t;
    for (std::size_t i = 0; i < width; ++i) {
        value[i] = (2 * t3 - 3 * t2 + 1) * from[i] + at.seconds * (t3 - 2 * t2 + t) * slope_out[i] +
                   (3 * t2 - 2 * t3) * to[i] + at.seconds * (t3 - t2) * slope_in[i];
    }
}

/// glm gives no rotation for a quaternion of length zero.
glm::quat unit_quaternion(const float* xyzw) {
    return glm::normalize(glm::quat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));
}

glm::quat shortest_slerp(const glm::quat& from, glm::quat to, float t) {
    // Closer than this, the arc is a straight line to float precision, and its sine is unsafe to divide by.
    constexpr float straight_cosine = 0.99999f;
    if (glm::dot(from, to) < 0) to = -to;
    const float cosine = glm::dot(from, to);
    if (cosine > straight_cosine) return glm::normalize(from * (1 - t) + to * t);
    const float angle = portable::acos(cosine);
    // Normalising stands in for the division by sin(angle).
    return glm::normalize(from * portable::sin((1 - t) * angle) + to * portable::sin(t * angle));
}

}  // namespace

std::size_t Keyframes::width() const {
    if (times.empty()) return 0;
    return values.size() / times.size() / (interpolation == Interpolation::cubic_spline ? 3 : 1);
}

float Clip::duration() const {
    float end = 0;
    const auto include = [&](const auto& channel) {
        if (channel.keys && !channel.keys->times.empty()) end = std::max(end, channel.keys->times.back());
    };
    std::ranges::for_each(channels, include);
    std::ranges::for_each(material_channels, include);
    return end;
}

void sample_keyframes(const Keyframes& keys, float time, std::span<float> value) {
    check_value_width(keys, value.size());
    const KeyInterval at = locate_time(keys, time);
    if (keys.interpolation == Interpolation::cubic_spline) {
        blend_hermite(keys, at, value);
    } else {
        blend_linear(keys, at, value);
    }
}

glm::quat sample_rotation(const Keyframes& keys, float time) {
    std::array<float, 4> xyzw{};
    if (keys.interpolation == Interpolation::cubic_spline) {
        sample_keyframes(keys, time, xyzw);
        return unit_quaternion(xyzw.data());
    }
    check_value_width(keys, xyzw.size());
    const KeyInterval at = locate_time(keys, time);
    const float* from = keys.values.data() + at.key * xyzw.size();
    if (at.fraction == 0) return unit_quaternion(from);
    return shortest_slerp(unit_quaternion(from), unit_quaternion(from + xyzw.size()), at.fraction);
}

}  // namespace tessera
