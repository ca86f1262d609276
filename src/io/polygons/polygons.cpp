#include "io/polygons/polygons.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>
#include <limits>
#include <map>
#include <optional>
#include <utility>

#include <glm/common.hpp>

#include <tessera/image/image.hpp>

#include "io/limits.hpp"
#include "io/parallel.hpp"
#include "io/polygons/normals.hpp"
#include "io/polygons/triangulate.hpp"

namespace tessera {
namespace {

bool fits_a_float(const glm::dvec3& point) {
    constexpr double largest = std::numeric_limits<float>::max();
    return std::abs(point.x) <= largest && std::abs(point.y) <= largest && std::abs(point.z) <= largest;
}

/// The centre of what is drawn, if floats would visibly coarsen it where it stands; else zero.
glm::dvec3 choose_origin(const Polygons& polygons) {
    std::vector<std::uint8_t> used(polygons.positions.size());
    for (const PolygonCorner& corner : polygons.corners) used[corner.position] = 1;
    glm::dvec3 low(std::numeric_limits<double>::infinity());
    glm::dvec3 high = -low;
    for (std::size_t i = 0; i < used.size(); ++i) {
        if (used[i] == 0 || !fits_a_float(polygons.positions[i])) continue;
        low = glm::min(low, polygons.positions[i]);
        high = glm::max(high, polygons.positions[i]);
    }
    if (low.x > high.x) return glm::dvec3(0);
    const auto largest = [](const glm::dvec3& v) {
        return std::max({std::abs(v.x), std::abs(v.y), std::abs(v.z)});
    };
    const glm::dvec3 center = (low + high) / 2.0;
    const double distance = largest(center);
    const double size = largest(high - low);
    // From 2^15 on, floats step by 4 mm if the unit is a metre. At 2^13 sizes away, by about a pixel.
    const bool is_survey = distance > 0x1p15 && distance > 4 * size;
    const bool is_speck = size > 0 && distance > 0x1p13 * size;
    return is_survey || is_speck ? center : glm::dvec3(0);
}

void make_linear(std::vector<glm::vec4>& colors) {
    run_ranges(colors.size(), [&](std::size_t begin, std::size_t end) {
        for (glm::vec4& color : std::span(colors).subspan(begin, end - begin)) {
            for (int i = 0; i < 4; ++i) color[i] = color[i] > 0 ? std::min(color[i], 1.0f) : 0;
            for (int i = 0; i < 3; ++i) color[i] = srgb_to_linear(color[i]);
        }
    });
}

/// Turns faces into the primitives of one mesh, joining corners that agree in every attribute.
class PartBuilder {
public:
    PartBuilder(const Polygons& polygons, const glm::dvec3& origin, std::span<const FaceRun> runs)
        : polygons_(polygons), origin_(origin) {
        mesh_.topology = runs[0].topology;
        std::size_t corners = 0;
        std::size_t faces = 0;
        for (const FaceRun& run : runs) {
            for (std::size_t i = polygons.face_starts[run.begin]; i < polygons.face_starts[run.end];
                 ++i, ++corners) {
                has_uvs_ |= polygons.corners[i].uv != PolygonCorner::absent;
                has_normals_ |= polygons.corners[i].normal != PolygonCorner::absent;
            }
            faces += run.end - run.begin;
        }
        reserve(corners, faces);
        for (const FaceRun& run : runs) {
            for (std::size_t face = run.begin; face < run.end; ++face) add_face(face);
        }
    }

    [[nodiscard]] std::size_t short_faces() const { return short_faces_; }
    [[nodiscard]] std::size_t unplaced_faces() const { return unplaced_faces_; }
    MeshData take_mesh() { return std::move(mesh_); }

private:
    static constexpr std::uint32_t none = UINT32_MAX;

    struct Entry {
        std::uint32_t position;
        std::uint32_t older;
    };

    void reserve(std::size_t corners, std::size_t faces) {
        const std::size_t positions = std::min(corners, polygons_.positions.size());
        newest_.assign(std::bit_ceil(positions), none);
        // Room for seams, and for the padding that Mesh appends. Pages never touched cost nothing.
        const std::size_t vertices = std::min(corners, 2 * positions) + 16;
        entries_.reserve(vertices);
        mesh_.positions.reserve(vertices);
        if (has_normals_) mesh_.normals.reserve(vertices);
        if (has_uvs_) mesh_.uvs.reserve(vertices);
        const bool is_solid = mesh_.topology == Topology::triangles;
        mesh_.indices.reserve((is_solid ? 3 * (corners - std::min(corners, 2 * faces)) : corners) + 16);
    }

    void add_face(std::size_t index) {
        const std::span<const PolygonCorner> face = polygons_.face(index);
        const auto is_placed = [&](const PolygonCorner& corner) {
            return fits_a_float(polygons_.positions[corner.position]);
        };
        const auto add = [&](const PolygonCorner& corner) {
            mesh_.indices.push_back(vertex_for(corner, index));
        };
        if (face.size() < std::size_t(mesh_.topology)) {
            ++short_faces_;
        } else if (mesh_.topology == Topology::points) {
            for (const PolygonCorner& corner : face) {
                if (is_placed(corner)) {
                    add(corner);
                } else {
                    ++unplaced_faces_;
                }
            }
        } else if (!std::all_of(face.begin(), face.end(), is_placed)) {
            ++unplaced_faces_;
        } else if (face.size() == std::size_t(mesh_.topology)) {
            std::for_each(face.begin(), face.end(), add);
        } else if (mesh_.topology == Topology::lines) {
            for (std::size_t i = 1; i < face.size(); ++i) {
                add(face[i - 1]);
                add(face[i]);
            }
        } else {
            triangulate(face, polygons_.positions, triangles_);
            for (const std::uint32_t corner : triangles_) add(face[corner]);
        }
    }

    std::uint32_t vertex_for(const PolygonCorner& corner, std::size_t face) {
        const glm::vec2 uv = corner.uv != PolygonCorner::absent ? polygons_.uvs[corner.uv] : glm::vec2(0);
        const glm::vec3 normal =
            corner.normal != PolygonCorner::absent ? polygons_.normals[corner.normal] : glm::vec3(0, 1, 0);
        const glm::vec4* color = !polygons_.position_colors.empty()
                                     ? &polygons_.position_colors[corner.position]
                                 : !polygons_.face_colors.empty() ? &polygons_.face_colors[face]
                                                                  : nullptr;
        // Giving up only repeats a vertex, and keeps the time linear where many faces share a position.
        constexpr int longest_search = 16;
        std::uint32_t& newest = newest_[corner.position & (newest_.size() - 1)];
        std::uint32_t vertex = newest;
        for (int step = 0; vertex != none && step < longest_search; ++step, vertex = entries_[vertex].older) {
            if (entries_[vertex].position == corner.position &&
                (!has_normals_ || mesh_.normals[vertex] == normal) &&
                (!has_uvs_ || mesh_.uvs[vertex] == uv) &&
                (color == nullptr || mesh_.colors[vertex] == *color)) {
                return vertex;
            }
        }
        entries_.push_back({corner.position, newest});
        newest = std::uint32_t(mesh_.positions.size());
        mesh_.positions.emplace_back(polygons_.positions[corner.position] - origin_);
        if (has_normals_) mesh_.normals.push_back(normal);
        if (has_uvs_) mesh_.uvs.push_back(uv);
        if (color != nullptr) mesh_.colors.push_back(*color);
        return newest;
    }

    const Polygons& polygons_;
    glm::dvec3 origin_;
    bool has_uvs_ = false;
    bool has_normals_ = false;
    MeshData mesh_;
    /// A chained hash table of the vertices. Hashing by the position's index keeps neighbours in cache.
    std::vector<std::uint32_t> newest_;
    std::vector<Entry> entries_;
    std::vector<std::uint32_t> triangles_;
    std::size_t short_faces_ = 0;
    std::size_t unplaced_faces_ = 0;
};

/// In order of first use.
std::vector<std::vector<FaceRun>> runs_by_part(std::span<const FaceRun> runs) {
    std::map<std::pair<std::size_t, Topology>, std::size_t> part_of;
    std::vector<std::vector<FaceRun>> parts;
    for (const FaceRun& run : runs) {
        const auto [part, is_new] = part_of.try_emplace({run.material, run.topology}, parts.size());
        if (is_new) parts.emplace_back();
        parts[part->second].push_back(run);
    }
    return parts;
}

std::vector<MeshData> join_corners(Polygons polygons, const glm::dvec3& origin,
                                   std::span<const std::vector<FaceRun>> parts, LoadContext& context) {
    complete_normals(polygons);
    make_linear(polygons.position_colors);
    make_linear(polygons.face_colors);
    std::vector<MeshData> meshes(parts.size());
    std::atomic<std::size_t> short_faces = 0;
    std::atomic<std::size_t> unplaced_faces = 0;
    run_jobs(parts.size(), [&](std::size_t index) {
        PartBuilder builder(polygons, origin, parts[index]);
        short_faces += builder.short_faces();
        unplaced_faces += builder.unplaced_faces();
        meshes[index] = builder.take_mesh();
    });
    std::string dropped;
    const auto note = [&](std::size_t count, const char* fault) {
        if (count == 0) return;
        const std::string text =
            "dropped " + std::to_string(count) + (count == 1 ? " element " : " elements ") + fault;
        context.warn(text);
        dropped += "; " + text;
    };
    note(short_faces, "with too few corners");
    note(unplaced_faces, "with a coordinate that is NaN or infinite");
    std::size_t primitives = 0;
    for (const MeshData& mesh : meshes) primitives += mesh.indices.size() / std::size_t(mesh.topology);
    if (primitives == 0) throw Error("holds nothing to draw" + dropped);
    check_limit(primitives, limits::elements, "primitives");
    return meshes;
}

}  // namespace

void Polygons::add_point_cloud() {
    const bool has_normals = normals.size() == positions.size();
    if (positions.empty()) return;
    corners.reserve(corners.size() + positions.size());
    for (std::uint32_t i = 0; i < positions.size(); ++i) {
        corners.push_back({i, PolygonCorner::absent, has_normals ? i : PolygonCorner::absent});
    }
    runs.push_back({face_count(), face_count() + 1, Topology::points});
    end_face();
}

Model build_model(Polygons polygons, LoadContext& context) {
    Model model;
    model.origin = choose_origin(polygons);
    const std::vector<std::vector<FaceRun>> parts = runs_by_part(polygons.runs);
    std::vector<MeshData> data = join_corners(std::move(polygons), model.origin, parts, context);
    context.progress(0.7f);

    std::vector<std::optional<Mesh>> meshes(parts.size());
    run_jobs(parts.size(), [&](std::size_t index) {
        if (!data[index].indices.empty()) meshes[index].emplace(std::move(data[index]));
    });
    Node& node = model.nodes.emplace_back();
    for (std::size_t index = 0; index < parts.size(); ++index) {
        std::optional<Mesh>& mesh = meshes[index];
        if (!mesh) continue;
        node.parts.push_back(model.parts.size());
        model.parts.push_back({std::move(*mesh), parts[index][0].material});
    }
    return model;
}

}  // namespace tessera
