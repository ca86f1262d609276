// What the paths from one point of the picture have found.
#pragma once

#include <cmath>
#include <vector>

#include "photo/records.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// Each layer holds light after exposure, and in w the share of the background that shows.
enum class Layer : std::uint8_t {
    /// What needs no filter: glow, hard lamps, and the sky as it is seen directly.
    exact,
    noisy,
    /// A guess at the noisy layer that has all its detail and none of its noise: the fast picture, without
    /// shadows. The denoiser filters only the ratio of the two.
    guide,
    /// Not light: the normals of the surfaces seen, by their share of the sample.
    normal,
    /// Colours that are shown as they are, and in w their share of the sample.
    unlit,
};

/// Paths add to a sample in an order that depends on the lane count. So every term is rounded to a fixed
/// point, at which sums in doubles are exact and their order cannot matter.
class Samples {
public:
    /// Of the first surface: its distance, and how much that may change from one pixel to the next.
    struct Depth {
        float distance = 0, slope = 0;
    };

    void reset(std::size_t count) {
        sums_.assign(count, {});
        depths_.assign(count, {});
    }

    [[gnu::noinline]] void add(Layer layer, Int sample, const Vec4& value, Mask lanes) {
        if (none(lanes)) return;
        const auto terms = by_lane(per_component([](Float x) { return fixed(x); }, value));
        const auto indices = sample.lanes();
        for_each_lane(lanes, [&](int lane) { sums_[indices[lane]][int(layer)] += glm::dvec4(terms[lane]); });
    }
    void add(Layer layer, std::int32_t sample, const glm::vec4& value) {
        for (int i = 0; i < 4; ++i) {
            const float limited = std::abs(value[i]) <= largest ? value[i] : value[i] > 0 ? largest : 0;
            sums_[sample][int(layer)][i] += double(std::nearbyint(limited * steps));
        }
    }

    [[nodiscard]] glm::vec4 sum(Layer layer, std::size_t sample) const {
        return glm::vec4(sums_[sample][int(layer)]) * (1 / steps);
    }
    [[nodiscard]] Depth& depth(std::size_t sample) { return depths_[sample]; }
    [[nodiscard]] const Depth& depth(std::size_t sample) const { return depths_[sample]; }

private:
    static constexpr float steps = 0x1p26f;
    static constexpr float largest = 0x1p20f;

    /// NaN, as a user's model may give, counts as 0.
    TESSERA_INLINE static Float fixed(Float x) {
        return round(select(abs(x) <= largest, x, select(x > 0, largest, 0.0f)) * steps);
    }

    std::vector<std::array<glm::dvec4, 5>> sums_;
    std::vector<Depth> depths_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
