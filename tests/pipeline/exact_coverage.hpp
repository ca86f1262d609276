// Which samples a triangle covers, in whole numbers, straight from the Vulkan specification's rules.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include <glm/glm.hpp>

#include "support/random.hpp"

namespace tessera::testing {

/// In sixteenths of a pixel from the target's top-left corner.
inline glm::ivec2 sample_position(int x, int y, int samples, int index) {
    constexpr std::array<glm::ivec2, 4> four = {{{6, 2}, {14, 6}, {2, 10}, {10, 14}}};
    constexpr std::array<glm::ivec2, 8> eight = {
        {{9, 5}, {7, 11}, {13, 9}, {5, 3}, {3, 13}, {1, 7}, {11, 15}, {15, 1}}};
    return glm::ivec2(x, y) * 16 + (samples == 1 ? glm::ivec2(8) : samples == 4 ? four[index] : eight[index]);
}

struct ExactTriangle {
    /// In sixteenths of a pixel.
    std::array<glm::ivec2, 3> corners;

    /// Corners are multiples of `step` sixteenths: the coarser, the more samples lie exactly on edges.
    static ExactTriangle random(Random& random, glm::ivec2 size, int reach_in_pixels, int step) {
        const glm::ivec2 center{random.integer(0, size.x), random.integer(0, size.y)};
        const int steps = reach_in_pixels * 16 / step;
        ExactTriangle result{};
        for (glm::ivec2& corner : result.corners)
            corner =
                center * 16 + glm::ivec2{random.integer(-steps, steps), random.integer(-steps, steps)} * step;
        return result;
    }

    [[nodiscard]] glm::vec3 vertex(int corner, float depth) const {
        return {glm::vec2(corners[corner]) / 16.0f, depth};
    }

    /// The top-left rule is the same as moving the sample a little to the right and far less downwards.
    [[nodiscard]] bool covers(glm::ivec2 sample) const {
        int sides = 0;
        for (int i = 0; i < 3; ++i) {
            const glm::ivec2 edge = corners[(i + 1) % 3] - corners[i];
            const glm::ivec2 offset = sample - corners[i];
            std::int64_t side = std::int64_t{edge.x} * offset.y - std::int64_t{edge.y} * offset.x;
            if (side == 0) side = edge.y != 0 ? -edge.y : edge.x;
            sides += int{side > 0} - int{side < 0};
        }
        return std::abs(sides) == 3;
    }
};

}  // namespace tessera::testing
