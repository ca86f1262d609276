#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <glm/vec3.hpp>

namespace tessera {

/// Equal for equal points. Any of its bits may be used.
inline std::uint32_t hash_of_point(const glm::vec3& point) {
    // Adding zero turns -0 into 0.
    const auto bits = [](float value) { return std::uint64_t{std::bit_cast<std::uint32_t>(value + 0.0f)}; };
    return std::uint32_t((bits(point.x) * 0x9e3779b97f4a7c15 + bits(point.y) * 0xc2b2ae3d27d4eb4f +
                          bits(point.z) * 0x165667b19e3779f9) >>
                         32);
}

/// Finds the vertices that the facets of an STL file share. It remembers one point for each hash, so it
/// never searches; a point that it has forgotten only becomes a second vertex in the same place.
class Welder {
public:
    /// Starts a new list of points.
    void reset() { latest_.assign(slots, 0); }

    /// The index of `point` among the first `count` of `points`, to which it is added if it is new.
    /// There must be room for one more.
    template <class Point>
    std::uint32_t add(const Point& point, Point* points, std::uint32_t& count) {
        // Without a branch, since the processor could not predict whether a point is new.
        std::uint32_t& latest = latest_[hash_of_point(point) % slots];
        points[count] = point;
        const Point& known = points[latest];
        const bool is_known = int{known.x == point.x} & int{known.y == point.y} & int{known.z == point.z};
        latest = is_known ? latest : count;
        count += std::uint32_t{latest == count};
        return latest;
    }

private:
    static constexpr std::size_t slots = 1 << 16;

    std::vector<std::uint32_t> latest_;
};

}  // namespace tessera
