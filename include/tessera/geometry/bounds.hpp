#pragma once

#include <limits>

#include <glm/common.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

namespace tessera {

inline bool is_finite_point(const glm::vec3& point) { return point * 0.0f == glm::vec3(0); }

/// An axis-aligned box, empty until something is added.
struct Bounds {
    glm::vec3 min{std::numeric_limits<float>::infinity()};
    glm::vec3 max{-std::numeric_limits<float>::infinity()};

    [[nodiscard]] bool empty() const { return !(min.x <= max.x); }
    [[nodiscard]] bool is_finite() const { return is_finite_point(min) && is_finite_point(max); }
    [[nodiscard]] bool contains(const Bounds& other) const {
        return glm::min(min, other.min) == min && glm::max(max, other.max) == max;
    }
    [[nodiscard]] glm::vec3 center() const { return min * 0.5f + max * 0.5f; }
    [[nodiscard]] glm::vec3 size() const { return max - min; }
    /// Bits 0, 1 and 2 of `index` choose the high side in x, y and z.
    [[nodiscard]] glm::vec3 corner(int index) const {
        return {(index & 1) != 0 ? max.x : min.x, (index & 2) != 0 ? max.y : min.y,
                (index & 4) != 0 ? max.z : min.z};
    }

    void add(const glm::vec3& point) { add(Bounds{point, point}); }
    void add(const Bounds& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
    }

    /// The box around this one after an affine transform.
    [[nodiscard]] Bounds transformed(const glm::mat4& transform) const;

    friend bool operator==(const Bounds&, const Bounds&) = default;
};

}  // namespace tessera
