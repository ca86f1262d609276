// A face is doubled if, at each of its corners, a face that looks the other way covers the same wedge.
// Few faces of an ordinary model even meet an opposite one, and a cheap first pass rules the others out.
#include "io/polygons/doubled_faces.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include <glm/geometric.hpp>

#include "io/parallel.hpp"
#include "io/polygons/face_blocks.hpp"
#include "io/polygons/welding.hpp"

namespace tessera {
namespace {

/// The halves of a bent quad, cut along one diagonal and along the other, may be this far from opposite: 25°.
constexpr float opposite_cosine = -0.9f;

/// One bit for each of +x, -x, +y, -y, +z and -z.
struct Facing {
    /// The directions that the face's normal leans towards.
    std::uint8_t own = 0;
    /// One that any opposite normal must lean towards.
    std::uint8_t opposite = 0;
};

Facing facing_of(const glm::dvec3& area) {
    // The main axis of a normal is within 55° of it, and so within 80° of anything that counts as opposite.
    constexpr double least_cosine = 0.15;
    const glm::dvec3 squares = area * area;
    const double least_square = least_cosine * least_cosine * (squares.x + squares.y + squares.z);
    if (!(least_square > 0)) return {};
    const auto bit = [](int axis, bool negative) { return 1 << (2 * axis + int{negative}); };
    int own = 0;
    for (int axis = 0; axis < 3; ++axis) own |= squares[axis] > least_square ? bit(axis, area[axis] < 0) : 0;
    const int main = squares.x > squares.y && squares.x > squares.z ? 0 : squares.y > squares.z ? 1 : 2;
    return {std::uint8_t(own), std::uint8_t(bit(main, area[main] > 0))};
}

/// Sorts the points of space into buckets, so that equal positions meet whatever their indices.
class PointBuckets {
public:
    explicit PointBuckets(const Polygons& polygons)
        : corners_(polygons.corners), count_(std::bit_ceil(4 * polygons.positions.size())) {
        buckets_.reserve(polygons.positions.size());
        for (const glm::vec3& point : polygons.positions)
            buckets_.push_back(std::uint32_t(hash_of_point(point) & (count_ - 1)));
    }

    [[nodiscard]] std::size_t count() const { return count_; }
    [[nodiscard]] std::uint32_t at(std::size_t corner) const { return buckets_[corners_[corner]]; }

private:
    std::span<const std::uint32_t> corners_;
    std::size_t count_;
    std::vector<std::uint32_t> buckets_;
};

/// The faces that may meet an opposite one at every corner.
std::vector<std::uint32_t> find_candidates(const Polygons& polygons, const PointBuckets& buckets) {
    const std::vector<FaceRun> blocks = polygon_blocks(polygons);
    std::vector<Facing> facings(polygons.face_count());
    run_jobs(blocks.size(), [&](std::size_t index) {
        for (std::size_t face = blocks[index].begin; face < blocks[index].end; ++face)
            facings[face] = facing_of(area_vector(polygons, polygons.face(face)));
    });
    std::vector<std::uint8_t> directions(buckets.count());
    for (std::size_t index = 0; index < facings.size(); ++index) {
        const Face face = polygons.face(index);
        for (std::size_t corner = face.begin; corner < face.end; ++corner)
            directions[buckets.at(corner)] |= facings[index].own;
    }
    std::vector<std::uint32_t> candidates;
    for (std::uint32_t index = 0; index < facings.size(); ++index) {
        const Face face = polygons.face(index);
        int met = facings[index].opposite;
        for (std::size_t corner = face.begin; corner < face.end && met != 0; ++corner)
            met &= directions[buckets.at(corner)];
        if (met != 0) candidates.push_back(index);
    }
    return candidates;
}

/// The part of a face between the two edges at one of its corners. Its vectors are of unit length.
struct CornerWedge {
    glm::vec3 apex, normal, to_next, to_previous;

    [[nodiscard]] glm::vec3 bisector() const {
        return direction_of(glm::cross(normal, to_next - to_previous));
    }

    [[nodiscard]] bool covers_back_of(const CornerWedge& other) const {
        if (apex != other.apex || glm::dot(normal, other.normal) > opposite_cosine) return false;
        // The margin lets a bisector run along the diagonal between two triangles.
        const auto turns_left = [&](const glm::vec3& from, const glm::vec3& to) {
            return glm::dot(glm::cross(from, to), normal) > -1e-4f;
        };
        const glm::vec3 inside = other.bisector();
        const bool past_first_edge = turns_left(to_next, inside);
        const bool before_second_edge = turns_left(inside, to_previous);
        if (!turns_left(to_next, to_previous)) return past_first_edge || before_second_edge;
        return past_first_edge && before_second_edge;
    }
};

struct CandidateCorner {
    std::uint32_t bucket;
    /// An index into the list of candidates.
    std::uint32_t candidate;
    std::uint32_t corner;
};

/// The candidates' corners, with those of one bucket side by side.
std::vector<CandidateCorner> corners_by_bucket(const Polygons& polygons, const PointBuckets& buckets,
                                               std::span<const std::uint32_t> candidates) {
    const auto each_corner = [&](const auto& visit) {
        for (std::uint32_t candidate = 0; candidate < candidates.size(); ++candidate) {
            const Face face = polygons.face(candidates[candidate]);
            for (std::size_t corner = face.begin; corner < face.end; ++corner)
                visit(CandidateCorner{buckets.at(corner), candidate, std::uint32_t(corner)});
        }
    };
    std::vector<std::uint32_t> next(buckets.count() + 1);
    each_corner([&](const CandidateCorner& corner) { ++next[corner.bucket + 1]; });
    std::partial_sum(next.begin(), next.end(), next.begin());
    std::vector<CandidateCorner> corners(next.back());
    each_corner([&](const CandidateCorner& corner) { corners[next[corner.bucket]++] = corner; });
    return corners;
}

}  // namespace

std::vector<bool> find_doubled_faces(const Polygons& polygons) {
    const PointBuckets buckets(polygons);
    const std::vector<std::uint32_t> candidates = find_candidates(polygons, buckets);
    if (candidates.empty()) return {};
    std::vector<glm::vec3> normals;
    normals.reserve(candidates.size());
    for (const std::uint32_t face : candidates)
        normals.push_back(direction_of(area_vector(polygons, polygons.face(face))));
    const auto wedge_at = [&](const CandidateCorner& at) {
        const Face face = polygons.face(candidates[at.candidate]);
        const glm::dvec3 apex = polygons.point_at(at.corner);
        return CornerWedge{polygons.positions[polygons.corners[at.corner]], normals[at.candidate],
                           direction_of(polygons.point_at(face.after(at.corner)) - apex),
                           direction_of(polygons.point_at(face.before(at.corner)) - apex)};
    };

    // At the hub of a very fine fan the search would be quadratic, so the faces' other corners decide.
    constexpr std::size_t largest_searched_fan = 128;
    std::vector<bool> has_bare_corner(candidates.size());
    std::vector<bool> has_covered_corner(candidates.size());
    const std::vector<CandidateCorner> corners = corners_by_bucket(polygons, buckets, candidates);
    std::vector<CornerWedge> wedges;
    for (std::size_t begin = 0, end = 0; begin < corners.size(); begin = end) {
        while (end < corners.size() && corners[end].bucket == corners[begin].bucket) ++end;
        if (end - begin > largest_searched_fan) continue;
        wedges.clear();
        for (std::size_t i = begin; i < end; ++i) wedges.push_back(wedge_at(corners[i]));
        for (std::size_t i = begin; i < end; ++i) {
            const auto covers = [&](const CornerWedge& other) {
                return other.covers_back_of(wedges[i - begin]);
            };
            (std::ranges::any_of(wedges, covers) ? has_covered_corner
                                                 : has_bare_corner)[corners[i].candidate] = true;
        }
    }
    std::vector<bool> doubled;
    for (std::size_t i = 0; i < candidates.size(); ++i) {
        if (has_bare_corner[i] || !has_covered_corner[i]) continue;
        doubled.resize(polygons.face_count());
        doubled[candidates[i]] = true;
    }
    return doubled;
}

}  // namespace tessera
