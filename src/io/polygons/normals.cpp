// Each task owns a range of positions, and visits the faces that touch it in the file's order.
// Sums are then the same on any number of threads, and no table of neighbours is needed.
#include "io/polygons/normals.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>
#include <utility>

#include <glm/geometric.hpp>
#include <tbb/task_arena.h>

#include "geometry/large_arrays.hpp"
#include "io/parallel.hpp"
#include "io/polygons/face_blocks.hpp"
#include "io/polygons/wedges.hpp"

namespace tessera {
namespace {

/// Of 60 degrees, and a hair more, so that rounding does not decide for a regular hexagonal prism.
constexpr float crease_cosine = 0.4999f;
constexpr float half_crease_cosine = 0.8661f;

using CornerNormals = std::vector<MadeNormals::AtCorner>;

/// One face's share in the normals at a position.
struct Wedge {
    /// The position, counted from the start of its task's range.
    std::uint32_t at;
    std::uint32_t smoothing;
    std::uint32_t corner;
    glm::vec3 face_normal;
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
    // A face that names normals which are all unusable is flat, unless it is in a smoothing group.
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

/// What is known of the smooth faces around one position. Each array is a normal and a smoothing group, and
/// fills one vector register.
class alignas(16) Fan {
public:
    void add(const std::array<float, 4>& normal_and_group, float angle) {
        for (std::size_t i = 0; i < 4; ++i) {
            const float value = normal_and_group[i];
            sum_[i] += value * angle;
            low_[i] = low_[i] < value ? low_[i] : value;
            high_[i] = high_[i] > value ? high_[i] : value;
        }
    }

    [[nodiscard]] bool is_empty() const { return low_[3] > high_[3]; }

    /// Zero unless the faces are sure to share it. Unit vectors less than 1 apart are within 60 degrees.
    [[nodiscard]] glm::vec3 shared_normal() const {
        const glm::vec3 spread(high_[0] - low_[0], high_[1] - low_[1], high_[2] - low_[2]);
        if (low_[3] != high_[3] || glm::dot(spread, spread) >= 1) return glm::vec3(0);
        return unless_cancelled({sum_[0], sum_[1], sum_[2]});
    }

private:
    static constexpr float far = std::numeric_limits<float>::infinity();

    std::array<float, 4> sum_{};
    std::array<float, 4> low_{far, far, far, far};
    std::array<float, 4> high_{-far, -far, -far, -far};
};

/// Makes the smooth normals at one range of positions.
class RangeSmoother {
public:
    RangeSmoother(const Polygons& polygons, std::span<const SmoothBlock> blocks, std::size_t first,
                  std::span<glm::vec3> normals)
        : polygons_(polygons), first_(std::uint32_t(first)), normals_(normals) {
        for (const SmoothBlock& block : blocks) {
            if (block.highest >= first && block.lowest < first + normals.size()) blocks_.push_back(&block);
        }
    }

    void run(CornerNormals& at_creases) {
        const std::vector<std::uint8_t> may_crease = share_normals();
        if (may_crease.empty()) return;
        std::vector<Wedge> wedges;
        for (const SmoothBlock* block : blocks_) {
            each_wedge(
                block->faces, [&](std::uint32_t at) { return may_crease[at] != 0; },
                [&](const Wedge& wedge) { wedges.push_back(wedge); });
        }
        wedges = sorted_by_position(wedges);
        for (std::size_t begin = 0, end = 0; begin < wedges.size(); begin = end) {
            while (end < wedges.size() && wedges[end].at == wedges[begin].at) ++end;
            blend_fan(std::span(wedges).subspan(begin, end - begin), at_creases);
        }
    }

private:
    /// Sets the normals of the positions that plainly have only one, and marks the others, if there are any.
    std::vector<std::uint8_t> share_normals() {
        std::vector<Fan> fans(normals_.size());
        for (const SmoothBlock* block : blocks_) {
            if (polygons_.face_ends.empty() && polygons_.normals.empty()) {
                add_triangles(block->faces, fans);
                continue;
            }
            each_wedge(
                block->faces, [](std::uint32_t) { return true; },
                [&](const Wedge& wedge) {
                    const glm::vec3& normal = wedge.face_normal;
                    fans[wedge.at].add({normal.x, normal.y, normal.z, float(wedge.smoothing)}, wedge.angle);
                });
        }
        std::vector<std::uint8_t> may_crease;
        for (std::size_t at = 0; at < fans.size(); ++at) {
            const glm::vec3 normal = normals_[at] = fans[at].shared_normal();
            if (normal != glm::vec3(0) || fans[at].is_empty()) continue;
            may_crease.resize(fans.size());
            may_crease[at] = 1;
        }
        return may_crease;
    }

    /// The quick way, for a file of nothing but triangles without normals.
    void add_triangles(const FaceRun& block, std::span<Fan> fans) const {
        const auto group = float(block.smoothing);
        TriangleWedges wedges;
        for (std::size_t first = block.begin; first < block.end; first += TriangleWedges::capacity) {
            const std::size_t count = std::min(TriangleWedges::capacity, block.end - first);
            wedges.measure(polygons_, first, count);
            const std::uint32_t* corners = &polygons_.corners[3 * first];
            for (std::size_t i = 0; i < count; ++i) {
                const std::array normal{wedges.normals[0][i], wedges.normals[1][i], wedges.normals[2][i],
                                        group};
                if (!std::isfinite(normal[0] + wedges.angles[2][i])) continue;
                for (std::size_t corner = 0; corner < 3; ++corner) {
                    const std::uint32_t at = corners[3 * i + corner] - first_;
                    if (at < fans.size()) fans[at].add(normal, wedges.angles[corner][i]);
                }
            }
        }
    }

    /// Calls visit(wedge) for each corner of the block's smooth faces that lies in the range, if
    /// wanted(wedge.at).
    template <class Wanted, class Visit>
    void each_wedge(const FaceRun& block, const Wanted& wanted, const Visit& visit) const {
        const auto takes = [&, first = first_, size = normals_.size()](std::uint32_t position) {
            return position - first < size && wanted(position - first);
        };
        const std::uint32_t* const corners = polygons_.corners.data();
        const Face all = polygons_.corners_of(block);
        if (std::none_of(corners + all.begin, corners + all.end, takes)) return;
        for (std::size_t index = block.begin; index < block.end; ++index) {
            const Face face = polygons_.face(index);
            if (std::none_of(corners + face.begin, corners + face.end, takes)) continue;
            const std::uint32_t smoothing = smoothing_of(polygons_, face, block).value_or(FaceRun::flat);
            if (smoothing == FaceRun::flat) continue;
            const glm::vec3 normal = direction_of(area_vector(polygons_, face));
            // A face with no area is never seen, and must not bend its neighbours.
            if (normal == glm::vec3(0)) continue;
            for (std::size_t corner = face.begin; corner < face.end; ++corner) {
                if (takes(corners[corner]))
                    visit(Wedge{corners[corner] - first_, smoothing, std::uint32_t(corner), normal,
                                corner_angle(polygons_, face, corner)});
            }
        }
    }

    [[nodiscard]] std::vector<Wedge> sorted_by_position(std::span<const Wedge> wedges) const {
        std::vector<std::uint32_t> next(normals_.size() + 1);
        for (const Wedge& wedge : wedges) ++next[wedge.at + 1];
        std::partial_sum(next.begin(), next.end(), next.begin());
        std::vector<Wedge> sorted(wedges.size());
        for (const Wedge& wedge : wedges) sorted[next[wedge.at]++] = wedge;
        return sorted;
    }

    void blend_fan(std::span<Wedge> wedges, CornerNormals& at_creases) {
        const auto first = std::ptrdiff_t(at_creases.size());
        blend_each_group(wedges, at_creases);
        const glm::vec3 normal = at_creases[first].normal;
        const auto differs = [&](const MadeNormals::AtCorner& other) { return other.normal != normal; };
        if (std::any_of(at_creases.begin() + first, at_creases.end(), differs)) return;
        normals_[wedges[0].at] = normal;
        at_creases.resize(first);
    }

    const Polygons& polygons_;
    /// Those that may touch the range.
    std::vector<const SmoothBlock*> blocks_;
    std::uint32_t first_;
    std::span<glm::vec3> normals_;
};

/// Small ranges stay in the cache. But a block is visited once for each range that it touches, so where
/// faces use positions from all over the file there is only one range for each thread.
std::size_t positions_per_task(std::span<const SmoothBlock> blocks, std::size_t positions) {
    constexpr std::size_t fewest = 1 << 14;
    std::size_t spans = 0;
    for (const SmoothBlock& block : blocks) spans += block.highest - block.lowest;
    const std::size_t share = positions / std::size_t(tbb::this_task_arena::max_concurrency()) + 1;
    constexpr std::size_t most_tasks = 256;
    return std::max({fewest, positions / most_tasks, std::min(8 * spans / blocks.size(), share)});
}

}  // namespace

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
        reserve_large(made.by_position, with_room_for_splits(count));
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
