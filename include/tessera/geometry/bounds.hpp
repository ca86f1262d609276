#pragma once

#include <limits>

#include <glm/common.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#pragma GCC visibility push(default)
namespace tessera {

inline bool is_finite_point(const glm::vec3& point) { return point * 0.0f == glm::vec3(0); }

/// An axis-aligned box, empty until something is added.
template <class Number>
struct BasicBounds {
    using Point = glm::vec<3, Number>;
    static constexpr Number infinity = std::numeric_limits<Number>::infinity();

    Point min{infinity};
    Point max{-infinity};

    [[nodiscard]] bool empty() const { return !(min.x <= max.x); }
    [[nodiscard]] bool is_finite() const { return min * Number(0) == max * Number(0); }
    [[nodiscard]] bool contains(const BasicBounds& other) const {
        return glm::min(min, other.min) == min && glm::max(max, other.max) == max;
    }
    [[nodiscard]] Point center() const { return min * Number(0.5) + max * Number(0.5); }
    [[nodiscard]] Point size() const { return max - min; }
    /// Bits 0, 1 and 2 of `index` choose the high side in x, y and z.
    [[nodiscard]] Point corner(int index) const {
        return {(index & 1) != 0 ? max.x : min.x, (index & 2) != 0 ? max.y : min.y,
                (index & 4) != 0 ? max.z : min.z};
    }

    void add(const Point& point) { add(BasicBounds{point, point}); }
    void add(const BasicBounds& other) {
        min = glm::min(min, other.min);
        max = glm::max(max, other.max);
    }

    /// The box around this one after an affine transform.
    [[nodiscard]] BasicBounds transformed(const glm::mat<4, 4, Number>& transform) const;

    /// It converts between precisions by itself, as glm's vectors do.
    template <class Other>
    operator BasicBounds<Other>() const {  // NOLINT(google-explicit-constructor)
        return {min, max};
    }

    friend bool operator==(const BasicBounds&, const BasicBounds&) = default;
};

using Bounds = BasicBounds<float>;
/// For a box in the world, which may lie far from the origin.
using WorldBounds = BasicBounds<double>;

}  // namespace tessera
#pragma GCC visibility pop
