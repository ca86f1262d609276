#include "pipeline/clipping.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

#include "pipeline/packed_words.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

struct ClipCorner {
    glm::dvec4 point;
    /// The meshlet's vertex if this is one that needs no clipping, else -1.
    int unclipped;
};

/// Points are inside where their coordinate on `axis`, times `sign`, is at most `limit` times their w.
struct ClipPlane {
    int axis;
    double sign;
    double limit;
};

/// The near plane, then the four sides of the guard band. The depth test does the far plane's work.
constexpr std::array<ClipPlane, 5> clip_planes = {
    {{2, 1, 1}, {0, 1, guard_band}, {0, -1, guard_band}, {1, 1, guard_band}, {1, -1, guard_band}}};

/// Depths stay within this of zero, so that their differences are finite floats.
constexpr float depth_limit = 1e30f;

/// Positive inside.
double distance_to(const ClipPlane& plane, const glm::dvec4& point) {
    return plane.limit * point.w - plane.sign * point[plane.axis];
}

/// Always computed from the inner end, so that two triangles cut their shared edge at the very same point.
ClipCorner crossing(const ClipPlane& plane, const glm::dvec4& inside, const glm::dvec4& outside) {
    const double in = distance_to(plane, inside);
    const double out = distance_to(plane, outside);
    glm::dvec4 point = (inside * -out + outside * in) / (in - out);
    // With very distant corners that sum loses many digits, so the coordinate that the plane fixes is set
    // exactly.
    point[plane.axis] = plane.limit * point.w * plane.sign;
    return {point, -1};
}

/// Sutherland and Hodgman's algorithm. A line is a polygon with one edge.
class Clipper {
public:
    Clipper(const MeshletVertices& vertices, const ProjectedVertices& projected, std::int32_t packed,
            int count)
        : projected_(projected), count_(count), closed_(count == 3) {
        bool needed = false;
        for (int i = 0; i < count; ++i) {
            const int v = byte_of(packed, i);
            const bool clipped = (projected.clipped >> v & 1) != 0;
            corners_[i] = {{vertices.x[v], vertices.y[v], vertices.z[v], vertices.w[v]}, clipped ? -1 : v};
            if (!std::isfinite(glm::dot(corners_[i].point, glm::dvec4(1)))) count_ = 0;
            needed |= clipped;
        }
        if (!needed) return;
        for (const ClipPlane& plane : clip_planes) clip_to(plane);
    }

    [[nodiscard]] Polygon polygon() const {
        Polygon result;
        for (int i = 0; i < count_; ++i) {
            const ClipCorner& corner = corners_[i];
            if (const int v = corner.unclipped; v >= 0) {
                // The same bits as in the neighbouring triangles that were not clipped.
                result.corners[result.count++] = {projected_.x[v], projected_.y[v], projected_.z[v]};
            } else if (corner.point.w > 0) {
                const glm::dvec3 limit(guard_band, guard_band, depth_limit);
                result.corners[result.count++] =
                    glm::clamp(glm::dvec3(corner.point) / corner.point.w, -limit, limit);
            }
        }
        return result;
    }

private:
    using Corners = std::array<ClipCorner, Polygon::max_corners>;

    void clip_to(const ClipPlane& plane) {
        std::array<bool, Polygon::max_corners> inside{};
        int inside_count = 0;
        for (int i = 0; i < count_; ++i) {
            inside[i] = corners_[i].unclipped >= 0 || distance_to(plane, corners_[i].point) >= 0;
            inside_count += int{inside[i]};
        }
        if (inside_count == count_) return;
        Corners kept;
        int kept_count = 0;
        for (int i = 0; i < count_ && kept_count + 2 <= int(kept.size()); ++i) {
            const int next = i + 1 < count_ ? i + 1 : 0;
            if (inside[i]) kept[kept_count++] = corners_[i];
            if (inside[i] != inside[next] && (closed_ || next != 0)) {
                kept[kept_count++] = crossing(plane, corners_[inside[i] ? i : next].point,
                                              corners_[inside[i] ? next : i].point);
            }
        }
        std::copy_n(kept.begin(), kept_count, corners_.begin());
        count_ = kept_count;
    }

    const ProjectedVertices& projected_;
    Corners corners_;
    int count_;
    bool closed_;
};

/// The rectangle that reaches `side` to either side of the segment.
Polygon widened(const glm::vec3& from, const glm::vec3& to, const glm::vec3& side) {
    return {{from + side, to + side, to - side, from - side}, 4};
}

}  // namespace

void project(const MeshletVertices& vertices, int count, ProjectedVertices& out) {
    std::uint64_t clipped = 0;
    for (int i = 0; i < count; i += lane_count) {
        const Float w = Float::load(&vertices.w[i]);
        const Float z = Float::load(&vertices.z[i]);
        const Vec3 point = Vec3(Float::load(&vertices.x[i]), Float::load(&vertices.y[i]), z) * (1 / w);
        point.x.store(&out.x[i]);
        point.y.store(&out.y[i]);
        point.z.store(&out.z[i]);
        // Every comparison is false for NaN, so such a vertex goes to the clipper, which drops its
        // primitives.
        const Mask plain = (w > 0) & (z <= w) & (point.z > -depth_limit) & (abs(point.x) < guard_band) &
                           (abs(point.y) < guard_band) & is_finite(w);
        clipped |= std::uint64_t{(!plain).bits()} << i;
    }
    const std::uint64_t real_vertices = ~std::uint64_t{0} >> (64 - count);
    out.clipped = clipped & real_vertices;
}

void compute_outcodes(const MeshletVertices& vertices, int count, glm::vec2 low, glm::vec2 high,
                      std::int32_t* codes) {
    for (int i = 0; i < count; i += lane_count) {
        const Vec4 p(Float::load(&vertices.x[i]), Float::load(&vertices.y[i]), Float::load(&vertices.z[i]),
                     Float::load(&vertices.w[i]));
        Int code = select(p.x < p.w * low.x, outcode::left, 0);
        code = code | select(p.x > p.w * high.x, outcode::right, 0);
        code = code | select(p.y < p.w * low.y, outcode::above, 0);
        code = code | select(p.y > p.w * high.y, outcode::below, 0);
        code = code | select(p.z > p.w, outcode::too_near, 0);
        code = code | select(p.z < 0, outcode::too_far, 0);
        code.store(codes + i);
    }
}

Polygon outline_of(const MeshletVertices& vertices, const ProjectedVertices& projected, std::int32_t corners,
                   Topology topology, float thickness) {
    const Polygon clipped = Clipper(vertices, projected, corners, int(topology)).polygon();
    if (clipped.count < int(topology)) return {};
    if (topology == Topology::triangles) return clipped;
    const glm::vec3 from = clipped.corners[0];
    const float half = thickness / 2;
    if (topology == Topology::points) {
        return widened(from - glm::vec3(half, 0, 0), from + glm::vec3(half, 0, 0), {0, half, 0});
    }
    const glm::vec2 along = clipped.corners[1] - from;
    const float length = glm::length(along);
    return length > 0 ? widened(from, clipped.corners[1], glm::vec3(-along.y, along.x, 0) * (half / length))
                      : Polygon{};
}

}  // namespace tessera::detail::inline TESSERA_ISA
