#include "io/polygons/triangulate.hpp"

#include <algorithm>
#include <deque>
#include <tuple>
#include <utility>

#include <glm/geometric.hpp>

#include "io/limits.hpp"

namespace tessera {
namespace {

/// Positive where a, b, c turn left.
double orient2d(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// Cuts off ears, corners whose triangle holds no other corner, until a triangle is left (Meisters 1975).
class EarClipper {
public:
    /// The points run counter-clockwise.
    EarClipper(std::span<const glm::dvec2> points, std::vector<std::uint32_t>& triangles)
        : triangles_(triangles), left_(std::uint32_t(points.size())), steps_left_(steps_per_corner * left_) {
        for (std::uint32_t i = 0; i < left_; ++i)
            ring_.push_back({points[i], (i + left_ - 1) % left_, (i + 1) % left_});
        for (std::uint32_t i = 0; i < left_; ++i) {
            if (orient2d(points[ring_[i].previous], points[i], points[ring_[i].next]) <= 0)
                reflex_.push_back(i);
        }
        std::sort(reflex_.begin(), reflex_.end(), [&](std::uint32_t a, std::uint32_t b) {
            return std::tie(points[a].x, a) < std::tie(points[b].x, b);
        });
    }

    void run() {
        for (bool progressed = !reflex_.empty(); progressed && left_ > 3;) progressed = clip_all_ears();
        // What is left is convex, or crosses itself and so has no right answer.
        for (std::uint32_t i = ring_[first_].next; ring_[i].next != first_; i = ring_[i].next) {
            triangles_.insert(triangles_.end(), {first_, i, ring_[i].next});
        }
    }

private:
    /// Keeps the time linear in a file's size. Real outlines take a few hundred at most.
    static constexpr std::int64_t steps_per_corner = 4096;

    struct Link {
        glm::dvec2 point;
        std::uint32_t previous;
        std::uint32_t next;
        /// How often it stands in the queue. Only its last entry counts, which keeps ears small.
        int queued = 0;
        bool clipped = false;
    };

    bool clip_all_ears() {
        std::deque<std::uint32_t> queue;
        const auto enqueue = [&](std::uint32_t corner) {
            ++ring_[corner].queued;
            queue.push_back(corner);
        };
        const std::uint32_t before = left_;
        for (std::uint32_t count = 0, i = first_; count < left_; ++count, i = ring_[i].next) enqueue(i);
        for (; !queue.empty() && left_ > 3; queue.pop_front()) {
            Link& link = ring_[queue.front()];
            if (--link.queued > 0 || !clip(queue.front())) continue;
            enqueue(link.previous);
            enqueue(link.next);
        }
        return left_ < before;
    }

    bool clip(std::uint32_t corner) {
        spend_step();
        Link& link = ring_[corner];
        const glm::dvec2 a = ring_[link.previous].point;
        const glm::dvec2 b = link.point;
        const glm::dvec2 c = ring_[link.next].point;
        // A repeated point or the tip of a spike goes without a triangle.
        if (a != b && b != c && a != c) {
            if (orient2d(a, b, c) <= 0 || holds_a_reflex_corner(a, b, c)) return false;
            triangles_.insert(triangles_.end(), {link.previous, corner, link.next});
        }
        ring_[link.previous].next = link.next;
        ring_[link.next].previous = link.previous;
        link.clipped = true;
        first_ = link.next;
        --left_;
        return true;
    }

    bool holds_a_reflex_corner(const glm::dvec2& a, const glm::dvec2& b, const glm::dvec2& c) {
        const double low = std::min({a.x, b.x, c.x});
        const double high = std::max({a.x, b.x, c.x});
        auto reflex = std::partition_point(reflex_.begin(), reflex_.end(),
                                           [&](std::uint32_t i) { return ring_[i].point.x < low; });
        for (; reflex != reflex_.end() && ring_[*reflex].point.x <= high; ++reflex) {
            spend_step();
            const glm::dvec2 p = ring_[*reflex].point;
            // The ends of a doubled edge appear twice, and do not block themselves.
            if (ring_[*reflex].clipped || p == a || p == b || p == c) continue;
            if (orient2d(a, b, p) >= 0 && orient2d(b, c, p) >= 0 && orient2d(c, a, p) >= 0) return true;
        }
        return false;
    }

    void spend_step() {
        if (--steps_left_ >= 0) return;
        throw LimitError("a face of " + std::to_string(ring_.size()) +
                         " corners is over the limit of intricacy; export the model as triangles");
    }

    std::vector<std::uint32_t>& triangles_;
    std::vector<Link> ring_;
    /// The corners that are not convex, by x. If any corner lies in a triangle, one of these does.
    std::vector<std::uint32_t> reflex_;
    std::uint32_t first_ = 0;
    std::uint32_t left_;
    std::int64_t steps_left_;
};

/// Drops the axis that the polygon faces most, which is exact, and so keeps straight edges straight.
std::vector<glm::dvec2> flatten(std::span<const std::uint32_t> polygon,
                                std::span<const glm::vec3> positions) {
    const auto side = [&](std::size_t i) {
        return glm::dvec3(positions[polygon[i]]) - glm::dvec3(positions[polygon[0]]);
    };
    glm::dvec3 area(0);
    for (std::size_t i = 2; i < polygon.size(); ++i) area += glm::cross(side(i - 1), side(i));
    const glm::dvec3 size = glm::abs(area);
    const int facing = size.x > size.y && size.x > size.z ? 0 : size.y > size.z ? 1 : 2;
    int u = (facing + 1) % 3;
    int v = (facing + 2) % 3;
    if (area[facing] < 0) std::swap(u, v);
    std::vector<glm::dvec2> points;
    points.reserve(polygon.size());
    for (const std::uint32_t corner : polygon) {
        points.emplace_back(positions[corner][u], positions[corner][v]);
    }
    return points;
}

}  // namespace

void triangulate(std::span<const std::uint32_t> polygon, std::span<const glm::vec3> positions,
                 std::vector<std::uint32_t>& triangles) {
    if (polygon.size() == 4) {
        const auto side = [&](std::size_t i) {
            return glm::dvec3(positions[polygon[i]]) - glm::dvec3(positions[polygon[0]]);
        };
        // The diagonal from corner 0 lies outside if the two halves face opposite ways.
        if (glm::dot(glm::cross(side(1), side(2)), glm::cross(side(2), side(3))) >= 0) {
            triangles = {0, 1, 2, 0, 2, 3};
        } else {
            triangles = {0, 1, 3, 1, 2, 3};
        }
        return;
    }
    check_limit(polygon.size(), limits::polygon_corners, "corners of one face");
    triangles.clear();
    EarClipper(flatten(polygon, positions), triangles).run();
}

}  // namespace tessera
