#include "io/polygons/placement.hpp"

#include <algorithm>
#include <atomic>
#include <limits>
#include <mutex>

#include <glm/common.hpp>

#include "geometry/large_arrays.hpp"
#include "io/parallel.hpp"
#include "scene/far_away.hpp"

namespace tessera {
namespace {

bool fits_a_float(const glm::dvec3& point) {
    constexpr double largest = std::numeric_limits<float>::max();
    return std::abs(point.x) <= largest && std::abs(point.y) <= largest && std::abs(point.z) <= largest;
}

/// Empty for a point cloud, which uses them all.
std::vector<std::uint8_t> mark_used_positions(const Polygons& polygons) {
    std::vector<std::uint8_t> used;
    if (!polygons.runs.empty()) resize_large(used, polygons.position_count());
    run_ranges(polygons.corners.size(), [&](std::size_t begin, std::size_t end) {
        std::uint8_t* const marks = used.data();
        for (const std::uint32_t position : std::span(polygons.corners).subspan(begin, end - begin))
            std::atomic_ref(marks[position]).store(1, std::memory_order_relaxed);
    });
    return used;
}

glm::dvec3 choose_origin(const glm::dvec3& low, const glm::dvec3& high) {
    if (low.x > high.x) return glm::dvec3(0);
    const glm::dvec3 center = (low + high) / 2.0;
    const double distance = largest_coordinate(center);
    const double size = largest_coordinate(high - low);
    // From 2^15 on, floats step by 4 mm if the unit is a metre. At 2^13 sizes away, by about a pixel.
    const bool is_survey = distance > 0x1p15 && distance > 4 * size;
    const bool is_speck = size > 0 && distance > 0x1p13 * size;
    return is_survey || is_speck ? center : glm::dvec3(0);
}

}  // namespace

PlacedPositions place_positions(Polygons& polygons) {
    const std::size_t count = polygons.position_count();
    const std::vector<std::uint8_t> used = mark_used_positions(polygons);
    PlacedPositions placed{.are_all_used = std::ranges::count(used, 0) == 0};
    constexpr glm::dvec3 far(std::numeric_limits<double>::infinity());
    glm::dvec3 low = far;
    glm::dvec3 high = -far;
    // Scanners write (0, 0, 0) where a ray found nothing, and that must not keep a survey from being
    // recentred.
    const bool may_be_scan = count > 64;
    std::mutex mutex;
    run_ranges(count, [&](std::size_t begin, std::size_t end) {
        glm::dvec3 own_low = far;
        glm::dvec3 own_high = -far;
        bool are_finite = true;
        for (std::size_t i = begin; i < end; ++i) {
            if (!placed.are_all_used && used[i] == 0) continue;
            const glm::dvec3 point = polygons.point(i);
            if (may_be_scan && point == glm::dvec3(0)) continue;
            if (fits_a_float(point)) {
                own_low = glm::min(own_low, point);
                own_high = glm::max(own_high, point);
            } else {
                are_finite = false;
            }
        }
        const std::lock_guard lock(mutex);
        low = glm::min(low, own_low);
        high = glm::max(high, own_high);
        placed.are_all_finite &= are_finite;
    });
    placed.origin = choose_origin(low, high);
    if (polygons.precise_positions.empty() && placed.origin == glm::dvec3(0)) return placed;

    if (polygons.positions.empty()) reserve_large(polygons.positions, with_room_for_splits(count));
    polygons.positions.resize(count);
    run_ranges(count, [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) {
            const glm::dvec3 point = polygons.point(i) - placed.origin;
            polygons.positions[i] =
                fits_a_float(point) ? glm::vec3(point) : glm::vec3(std::numeric_limits<float>::quiet_NaN());
        }
    });
    return placed;
}

}  // namespace tessera
