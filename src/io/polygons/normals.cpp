// Each task owns a range of positions, and visits the faces that touch it in the file's order.
// Sums are then the same on any number of threads, and no table of neighbours is needed.
#include "io/polygons/normals.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <optional>
#include <utility>

#include <glm/geometric.hpp>
#include <tbb/task_arena.h>

#include "geometry/large_arrays.hpp"
#include "io/parallel.hpp"
#include "io/polygons/face_blocks.hpp"

namespace tessera {
namespace {

/// Of 60 degrees, and a hair more, so that rounding does not decide for a regular hexagonal prism.
constexpr float crease_cosine = 0.4999f;
constexpr float half_crease_cosine = 0.8661f;

using CornerNormals = std::vector<MadeNormals::AtCorner>;

/// The angle whose sine and cosine are in this proportion, to 1e-5 radians. The sine is not negative.
/// The polynomial is the arc tangent of Abramowitz and Stegun.
float angle_of(double sine, double cosine) {
    constexpr float pi = std::numbers::pi_v<float>;
    const auto t = float((std::abs(cosine) - sine) / (std::abs(cosine) + sine));
    const float s = t * t;
    const float arc =
        t * (0.9998660f + s * (-0.3302995f + s * (0.1801410f + s * (-0.0851330f + s * 0.0208351f))));
    return pi / 2 - std::copysign(std::min(pi / 4 + arc, pi / 2), float(cosine));
}

/// One face's share in the normals at a position.
struct Wedge {
    std::uint32_t smoothing;
    std::uint32_t corner;
    glm::vec3 face_normal;
    /// The weight. Unlike area, it does not depend on how a surface was cut up (Thürmer and Wüthrich 1998).
    float angle;
};

/// Zero where back-to-back faces cancel, since rounding would then choose the direction.
glm::vec3 unless_cancelled(const glm::vec3& sum) {
    const float length = glm::length(sum);
    return length > 1e-4f ? sum / length : glm::vec3(0);
}

/// The wedges are all of one position and smoothing group.
void blend_wedges(std::span<const Wedge> wedges, CornerNormals& normals) {
    glm::vec3 sum(0);
    for (const Wedge& wedge : wedges) sum += wedge.face_normal * wedge.angle;
    const glm::vec3 mean = unless_cancelled(sum);
    const auto near_mean = [&](const Wedge& wedge) {
        return glm::dot(wedge.face_normal, mean) >= half_crease_cosine;
    };
    const bool has_crease = mean == glm::vec3(0) || (wedges[0].smoothing == FaceRun::up_to_crease &&
                                                     !std::ranges::all_of(wedges, near_mean));

    // At the tip of a very fine cone a sample of the faces stands for all, or the time would be quadratic.
    const std::size_t stride = wedges.size() / 128 + 1;
    for (const Wedge& wedge : wedges) {
        glm::vec3 normal = mean;
        if (has_crease) {
            sum = glm::vec3(0);
            for (std::size_t i = 0; i < wedges.size(); i += stride) {
                const Wedge& other = wedges[i];
                if (glm::dot(wedge.face_normal, other.face_normal) >= crease_cosine)
                    sum += other.face_normal * other.angle;
            }
            normal = unless_cancelled(sum);
        }
        normals.push_back({wedge.corner, normal == glm::vec3(0) ? wedge.face_normal : normal});
    }
}

void blend_each_group(std::span<Wedge> wedges, CornerNormals& normals) {
    const auto order = [](const Wedge& wedge) { return std::pair(wedge.smoothing, wedge.corner); };
    if (!std::ranges::is_sorted(wedges, {}, order)) std::ranges::sort(wedges, {}, order);
    while (!wedges.empty()) {
        std::size_t count = 1;
        while (count < wedges.size() && wedges[count].smoothing == wedges[0].smoothing) ++count;
        blend_wedges(wedges.first(count), normals);
        wedges = wedges.subspan(count);
    }
}

/// How a face of the block gets normals; nothing if it has its own.
std::optional<std::uint32_t> smoothing_of(const Polygons& polygons, Face face, const FaceRun& block) {
    if (polygons.normals.empty()) return block.smoothing;
    if (has_own_normals(polygons, face)) return std::nullopt;
    // A file that gives a face normals, only to make them zero, says nothing for smoothing it.
    const bool names_normals =
        polygons.corner_normals.empty() ||
        std::all_of(&polygons.corner_normals[face.begin], polygons.corner_normals.data() + face.end,
                    [](std::uint32_t index) { return index != Polygons::absent; });
    return names_normals && block.smoothing == FaceRun::up_to_crease ? FaceRun::flat : block.smoothing;
}

/// A block of faces, with the range of positions that its smooth faces use.
struct SmoothBlock {
    FaceRun faces;
    std::uint32_t lowest = UINT32_MAX;
    std::uint32_t highest = 0;
};

/// Gives the block's flat faces their normals.
SmoothBlock survey_block(const Polygons& polygons, const FaceRun& faces, CornerNormals& flat_normals) {
    SmoothBlock block{faces};
    const auto include = [&](Face corners) {
        for (const std::uint32_t position :
             std::span(polygons.corners).subspan(corners.begin, corners.size())) {
            block.lowest = std::min(block.lowest, position);
            block.highest = std::max(block.highest, position);
        }
    };
    if (polygons.normals.empty() && faces.smoothing != FaceRun::flat) {
        include(polygons.corners_of(faces));
        return block;
    }
    for (std::size_t index = faces.begin; index < faces.end; ++index) {
        const Face face = polygons.face(index);
        const std::optional<std::uint32_t> smoothing = smoothing_of(polygons, face, faces);
        if (smoothing == FaceRun::flat) {
            const glm::vec3 normal = direction_of(area_vector(polygons, face));
            for (std::size_t corner = face.begin; corner < face.end && normal != glm::vec3(0); ++corner)
                flat_normals.push_back({std::uint32_t(corner), normal});
        } else if (smoothing) {
            include(face);
        }
    }
    return block;
}

/// Makes the smooth normals at one range of positions.
class RangeSmoother {
public:
    RangeSmoother(const Polygons& polygons, std::span<const SmoothBlock> blocks, std::size_t first,
                  std::span<glm::vec3> normals)
        : polygons_(polygons),
          blocks_(blocks),
          first_(std::uint32_t(first)),
          normals_(normals),
          fans_(normals.size()) {}

    void run(CornerNormals& at_creases) {
        const auto any_position = [](std::size_t) { return true; };
        each_wedge(any_position, [&](std::size_t at, const Wedge& wedge) {
            Fan& fan = fans_[at];
            if (fan.size++ == 0) {
                fan.first_normal = wedge.face_normal;
                fan.smoothing = wedge.smoothing;
            }
            // Faces that are all within half a crease of one of them have no crease between them.
            fan.may_crease |= fan.smoothing != wedge.smoothing ||
                              glm::dot(fan.first_normal, wedge.face_normal) < half_crease_cosine;
            normals_[at] += wedge.face_normal * wedge.angle;
        });
        std::uint32_t wedge_count = 0;
        for (std::size_t at = 0; at < fans_.size(); ++at) {
            Fan& fan = fans_[at];
            normals_[at] = fan.may_crease ? glm::vec3(0) : unless_cancelled(normals_[at]);
            if (normals_[at] == glm::vec3(0) && !fan.may_crease) normals_[at] = fan.first_normal;
            if (fan.may_crease) fan.next_wedge = std::exchange(wedge_count, wedge_count + fan.size);
        }
        if (wedge_count > 0) blend_at_creases(wedge_count, at_creases);
    }

private:
    /// What is known of the smooth faces around one position.
    struct Fan {
        glm::vec3 first_normal{0};
        std::uint32_t smoothing = 0;
        std::uint32_t size = 0;
        std::uint32_t next_wedge = 0;
        bool may_crease = false;
    };

    void blend_at_creases(std::size_t wedge_count, CornerNormals& at_creases) {
        std::vector<Wedge> wedges(wedge_count);
        each_wedge([&](std::size_t at) { return fans_[at].may_crease; },
                   [&](std::size_t at, const Wedge& wedge) { wedges[fans_[at].next_wedge++] = wedge; });
        for (std::size_t at = 0; at < fans_.size(); ++at) {
            const Fan& fan = fans_[at];
            if (!fan.may_crease) continue;
            const auto first = std::ptrdiff_t(at_creases.size());
            blend_each_group(std::span(wedges).subspan(fan.next_wedge - fan.size, fan.size), at_creases);
            const glm::vec3 normal = at_creases[first].normal;
            const auto differs = [&](const MadeNormals::AtCorner& other) { return other.normal != normal; };
            if (std::any_of(at_creases.begin() + first, at_creases.end(), differs)) continue;
            normals_[at] = normal;
            at_creases.resize(first);
        }
    }

    /// Calls visit(at, wedge) for each corner of a smooth face whose position is first_ + at, if wanted(at).
    template <class Wanted, class Visit>
    void each_wedge(const Wanted& wanted, const Visit& visit) const {
        const auto takes = [&](std::size_t corner) {
            const std::uint32_t at = polygons_.corners[corner] - first_;
            return at < normals_.size() && wanted(at);
        };
        for (const SmoothBlock& block : blocks_) {
            if (block.highest < first_ || block.lowest >= first_ + normals_.size()) continue;
            for (std::size_t index = block.faces.begin; index < block.faces.end; ++index) {
                const Face face = polygons_.face(index);
                std::size_t corner = face.begin;
                while (corner < face.end && !takes(corner)) ++corner;
                if (corner == face.end) continue;
                const std::uint32_t smoothing =
                    smoothing_of(polygons_, face, block.faces).value_or(FaceRun::flat);
                if (smoothing == FaceRun::flat) continue;
                each_angle(face, [&](std::size_t at_corner, const glm::vec3& normal, float angle) {
                    if (takes(at_corner))
                        visit(polygons_.corners[at_corner] - first_,
                              Wedge{smoothing, std::uint32_t(at_corner), normal, angle});
                });
            }
        }
    }

    /// A face with no area is never seen, and must not bend its neighbours.
    template <class Visit>
    void each_angle(Face face, const Visit& visit) const {
        if (face.size() == 3) {
            // All three corners of a triangle span the same area, which serves as each one's sine.
            const std::array points{polygons_.point_at(face.begin), polygons_.point_at(face.begin + 1),
                                    polygons_.point_at(face.begin + 2)};
            const std::array edges{points[1] - points[0], points[2] - points[1], points[0] - points[2]};
            const glm::dvec3 area = glm::cross(edges[2], edges[0]);
            const double sine = glm::length(area);
            if (!(sine > 0 && std::isfinite(sine))) return;
            const glm::vec3 normal(area * (1 / sine));
            const float first = angle_of(sine, -glm::dot(edges[2], edges[0]));
            const float second = angle_of(sine, -glm::dot(edges[0], edges[1]));
            visit(face.begin, normal, first);
            visit(face.begin + 1, normal, second);
            visit(face.begin + 2, normal, std::max(std::numbers::pi_v<float> - first - second, 0.0f));
            return;
        }
        const glm::vec3 normal = direction_of(area_vector(polygons_, face));
        for (std::size_t corner = face.begin; corner < face.end && normal != glm::vec3(0); ++corner) {
            const glm::dvec3 a = polygons_.point_at(face.before(corner)) - polygons_.point_at(corner);
            const glm::dvec3 b = polygons_.point_at(face.after(corner)) - polygons_.point_at(corner);
            const float angle = angle_of(glm::length(glm::cross(a, b)), glm::dot(a, b));
            visit(corner, normal, std::isfinite(angle) ? angle : 0);
        }
    }

    const Polygons& polygons_;
    std::span<const SmoothBlock> blocks_;
    std::uint32_t first_;
    std::span<glm::vec3> normals_;
    std::vector<Fan> fans_;
};

/// Small ranges stay in the cache. But a block is visited once for each range that it touches, so where
/// faces use positions from all over the file there is only one range for each thread.
std::size_t positions_per_task(std::span<const SmoothBlock> blocks, std::size_t positions) {
    constexpr std::size_t fewest = 1 << 14;
    std::size_t spans = 0;
    for (const SmoothBlock& block : blocks) spans += block.highest - block.lowest;
    const std::size_t share = positions / std::size_t(tbb::this_task_arena::max_concurrency()) + 1;
    constexpr std::size_t most_tasks = 256;
    return std::max({fewest, positions / most_tasks, std::min(16 * spans / blocks.size(), share)});
}

}  // namespace

bool has_own_normals(const Polygons& polygons, Face face) {
    for (std::size_t corner = face.begin; corner < face.end; ++corner) {
        if (polygons.normal_at(corner) == glm::vec3(0)) return false;
    }
    return true;
}

MadeNormals make_missing_normals(const Polygons& polygons) {
    const std::vector<FaceRun> faces = polygon_blocks(polygons);
    std::vector<SmoothBlock> blocks(faces.size());
    std::vector<CornerNormals> found(faces.size());
    run_jobs(faces.size(),
             [&](std::size_t index) { blocks[index] = survey_block(polygons, faces[index], found[index]); });
    std::erase_if(blocks, [](const SmoothBlock& block) { return block.lowest > block.highest; });

    MadeNormals made;
    if (!blocks.empty()) {
        const std::size_t count = polygons.position_count();
        // With room for the vertices that creases and seams will add.
        reserve_large(made.by_position, count + count / 8);
        made.by_position.resize(count);
        const std::size_t step = positions_per_task(blocks, count);
        const std::size_t tasks = (count + step - 1) / step;
        found.resize(faces.size() + tasks);
        run_jobs(tasks, [&](std::size_t task) {
            const std::size_t first = task * step;
            RangeSmoother(polygons, blocks, first,
                          std::span(made.by_position).subspan(first, std::min(step, count - first)))
                .run(found[faces.size() + task]);
        });
    }
    for (CornerNormals& some : found) {
        append_large(made.by_corner, some);
        release(some);
    }
    return made;
}

}  // namespace tessera
