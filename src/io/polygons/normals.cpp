#include "io/polygons/normals.hpp"

#include <algorithm>
#include <cmath>
#include <mutex>
#include <numeric>
#include <tuple>

#include <glm/geometric.hpp>

#include <tessera/simd/portable_math.hpp>

#include "io/parallel.hpp"
#include "io/polygons/triangulate.hpp"

namespace tessera {
namespace {

/// Of 60 degrees, and a hair more, so that rounding does not decide for a regular hexagonal prism.
constexpr float crease_cosine = 0.4999f;
constexpr float half_crease_cosine = 0.8661f;

/// Zero if the vector has no direction.
glm::vec3 direction_of(const glm::dvec3& vector) {
    const double length = glm::length(vector);
    return length > 0 && std::isfinite(length) ? glm::vec3(vector * (1 / length)) : glm::vec3(0);
}

/// A face that needs normals; any other has no `normal`.
struct BareFace {
    glm::vec3 normal{0};
    std::uint32_t smoothing = FaceRun::flat;
};

/// Empty if the file has every normal. Takes all normals from a face that lacks any.
std::vector<BareFace> find_bare_faces(Polygons& polygons) {
    std::vector<BareFace> faces;
    std::once_flag allocated;
    const auto examine = [&](std::size_t index, const FaceRun& run) {
        const std::span<PolygonCorner> face = polygons.face(index);
        bool absent = false;
        bool useless = false;
        for (const PolygonCorner& corner : face) {
            absent |= corner.normal == PolygonCorner::absent;
            useless |=
                corner.normal != PolygonCorner::absent && polygons.normals[corner.normal] == glm::vec3(0);
        }
        if (!absent && !useless) return;
        for (PolygonCorner& corner : face) {
            const bool keeps_it = run.topology != Topology::triangles &&
                                  corner.normal != PolygonCorner::absent &&
                                  polygons.normals[corner.normal] != glm::vec3(0);
            if (!keeps_it) corner.normal = PolygonCorner::absent;
        }
        if (run.topology != Topology::triangles) return;
        std::call_once(allocated, [&] { faces.resize(polygons.face_count()); });
        const glm::vec3 normal = direction_of(area_vector(face, polygons.positions));
        // A face with no area is never seen, and must not bend its neighbours.
        if (normal == glm::vec3(0)) {
            faces[index] = {{0, 1, 0}, FaceRun::flat};
        } else {
            faces[index] = {
                normal, useless && run.smoothing == FaceRun::up_to_crease ? FaceRun::flat : run.smoothing};
        }
    };
    run_jobs(polygons.runs.size(), [&](std::size_t index) {
        const FaceRun& run = polygons.runs[index];
        run_ranges(run.end - run.begin, [&](std::size_t begin, std::size_t end) {
            for (std::size_t face = begin; face < end; ++face) examine(run.begin + face, run);
        });
    });
    return faces;
}

void add_flat_normals(Polygons& polygons, std::span<const BareFace> faces) {
    for (std::size_t index = 0; index < faces.size(); ++index) {
        if (faces[index].smoothing != FaceRun::flat || faces[index].normal == glm::vec3(0)) continue;
        for (PolygonCorner& corner : polygons.face(index))
            corner.normal = std::uint32_t(polygons.normals.size());
        polygons.normals.push_back(faces[index].normal);
    }
}

/// For each position, the corners of smooth faces that meet there.
class Fans {
public:
    struct Member {
        std::uint32_t face;
        std::uint32_t corner;
    };

    Fans(const Polygons& polygons, std::span<const BareFace> faces) : starts_(polygons.positions.size() + 2) {
        const auto each_corner = [&](const auto& visit) {
            for (std::uint32_t face = 0; face < faces.size(); ++face) {
                if (faces[face].smoothing == FaceRun::flat) continue;
                for (std::uint32_t i = polygons.face_starts[face]; i < polygons.face_starts[face + 1]; ++i) {
                    visit(polygons.corners[i].position, Member{face, i});
                }
            }
        };
        each_corner([&](std::uint32_t position, Member) { ++starts_[position + 2]; });
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        members_.resize(starts_.back());
        each_corner(
            [&](std::uint32_t position, Member member) { members_[starts_[position + 1]++] = member; });
    }

    [[nodiscard]] bool empty() const { return members_.empty(); }
    [[nodiscard]] std::span<const Member> at(std::size_t position) const {
        return {members_.data() + starts_[position], members_.data() + starts_[position + 1]};
    }

private:
    std::vector<std::uint32_t> starts_;
    std::vector<Member> members_;
};

/// One face's share in the normals at a position.
struct Wedge {
    std::uint32_t smoothing;
    std::uint32_t corner;
    glm::vec3 face_normal;
    /// The weight. Unlike area, it does not depend on how a surface was cut up (Thürmer and Wüthrich 1998).
    float angle;
    glm::vec3 result;
};

float corner_angle(const Polygons& polygons, Fans::Member member) {
    const std::uint32_t first = polygons.face_starts[member.face];
    const std::uint32_t last = polygons.face_starts[member.face + 1] - 1;
    const auto point = [&](std::uint32_t corner) {
        return polygons.positions[polygons.corners[corner].position];
    };
    const glm::dvec3 a = point(member.corner == first ? last : member.corner - 1) - point(member.corner);
    const glm::dvec3 b = point(member.corner == last ? first : member.corner + 1) - point(member.corner);
    const double cosine = glm::dot(a, b) / std::sqrt(glm::dot(a, a) * glm::dot(b, b));
    return std::isfinite(cosine) ? portable::acos(float(std::clamp(cosine, -1.0, 1.0))) : 0;
}

/// The wedges are all of one smoothing group.
void blend_wedges(std::span<Wedge> wedges) {
    glm::vec3 sum(0);
    for (const Wedge& wedge : wedges) sum += wedge.face_normal * wedge.angle;
    // Back-to-back faces cancel, and rounding would then choose the direction.
    const auto unless_cancelled = [](const glm::vec3& v) {
        return glm::dot(v, v) > 1e-9f ? glm::normalize(v) : glm::vec3(0);
    };
    const glm::vec3 mean = unless_cancelled(sum);
    const auto near_mean = [&](const Wedge& wedge) {
        return glm::dot(wedge.face_normal, mean) >= half_crease_cosine;
    };
    const bool has_crease =
        wedges[0].smoothing == FaceRun::up_to_crease && !std::all_of(wedges.begin(), wedges.end(), near_mean);

    // At the tip of a very fine cone a sample of the faces stands for all, or the time would be quadratic.
    const std::size_t stride = wedges.size() / 128 + 1;
    for (Wedge& wedge : wedges) {
        wedge.result = mean;
        if (has_crease) {
            sum = glm::vec3(0);
            for (std::size_t i = 0; i < wedges.size(); i += stride) {
                const Wedge& other = wedges[i];
                if (glm::dot(wedge.face_normal, other.face_normal) >= crease_cosine)
                    sum += other.face_normal * other.angle;
            }
            wedge.result = unless_cancelled(sum);
        }
        if (wedge.result == glm::vec3(0)) wedge.result = wedge.face_normal;
    }
}

void blend_each_group(std::span<Wedge> wedges) {
    const auto by_group = [](const Wedge& a, const Wedge& b) {
        return std::tie(a.smoothing, a.corner) < std::tie(b.smoothing, b.corner);
    };
    if (!std::is_sorted(wedges.begin(), wedges.end(), by_group))
        std::sort(wedges.begin(), wedges.end(), by_group);
    while (!wedges.empty()) {
        std::size_t count = 1;
        while (count < wedges.size() && wedges[count].smoothing == wedges[0].smoothing) ++count;
        blend_wedges(wedges.first(count));
        wedges = wedges.subspan(count);
    }
}

void add_smooth_normals(Polygons& polygons, std::span<const BareFace> faces) {
    const Fans fans(polygons, faces);
    if (fans.empty()) return;
    // Most positions have one normal, and a slot for it. The further ones at creases are appended afterwards.
    const std::size_t first_slot = polygons.normals.size();
    polygons.normals.resize(first_slot + polygons.positions.size());
    std::vector<std::pair<std::uint32_t, glm::vec3>> further;
    std::mutex mutex;

    run_ranges(polygons.positions.size(), [&](std::size_t begin, std::size_t end) {
        std::vector<Wedge> wedges;
        decltype(further) found;
        for (std::size_t position = begin; position < end; ++position) {
            wedges.clear();
            for (const Fans::Member member : fans.at(position)) {
                const BareFace& face = faces[member.face];
                wedges.push_back(
                    {face.smoothing, member.corner, face.normal, corner_angle(polygons, member), {}});
            }
            if (wedges.empty()) continue;
            blend_each_group(wedges);
            polygons.normals[first_slot + position] = wedges[0].result;
            for (const Wedge& wedge : wedges) {
                polygons.corners[wedge.corner].normal = std::uint32_t(first_slot + position);
                if (wedge.result != wedges[0].result) found.emplace_back(wedge.corner, wedge.result);
            }
        }
        // The order of arrival changes only where a normal is kept, not which one a corner gets.
        const std::lock_guard lock(mutex);
        further.insert(further.end(), found.begin(), found.end());
    });
    for (const auto& [corner, normal] : further) {
        polygons.corners[corner].normal = std::uint32_t(polygons.normals.size());
        polygons.normals.push_back(normal);
    }
}

}  // namespace

void complete_normals(Polygons& polygons) {
    run_ranges(polygons.normals.size(), [&](std::size_t begin, std::size_t end) {
        for (std::size_t i = begin; i < end; ++i) polygons.normals[i] = direction_of(polygons.normals[i]);
    });
    const std::vector<BareFace> faces = find_bare_faces(polygons);
    if (faces.empty()) return;
    add_flat_normals(polygons, faces);
    add_smooth_normals(polygons, faces);
}

}  // namespace tessera
