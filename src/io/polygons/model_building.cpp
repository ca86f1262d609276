#include "io/polygons/model_building.hpp"

#include <algorithm>
#include <atomic>
#include <map>
#include <numeric>
#include <optional>
#include <tuple>
#include <utility>

#include <tbb/enumerable_thread_specific.h>

#include "geometry/large_arrays.hpp"
#include "io/limits.hpp"
#include "io/parallel.hpp"
#include "io/polygons/placement.hpp"
#include "io/polygons/sides.hpp"
#include "io/polygons/triangulate.hpp"
#include "scene/mikktspace.hpp"

namespace tessera {
namespace {

/// The faces that become one mesh.
struct PartDraft {
    std::vector<FaceRun> runs;
    bool has_uvs = false;
    bool has_normals = false;

    MeshData mesh;
    std::vector<std::size_t> submesh_nodes;
    std::optional<GeneratedTangents> generated_tangents;
    std::size_t short_faces = 0;
    std::size_t non_finite_faces = 0;
};

/// In order of first use.
std::vector<PartDraft> draft_parts(const Polygons& polygons) {
    std::map<std::tuple<std::size_t, Topology, bool>, std::size_t> part_of;
    std::vector<PartDraft> parts;
    for (const FaceRun& run : polygons.runs) {
        const auto [index, is_new] =
            part_of.try_emplace({run.material, run.topology, run.is_doubled}, parts.size());
        if (is_new) parts.emplace_back();
        PartDraft& part = parts[index->second];
        part.runs.push_back(run);
        const Face corners = polygons.corners_of(run);
        part.has_normals |= run.topology == Topology::triangles;
        for (std::size_t i = corners.begin; i < corners.end && !part.has_normals; ++i)
            part.has_normals = polygons.normal_at(i) != glm::vec3(0);
        part.has_uvs |= polygons.corner_uvs.empty();
        for (std::size_t i = corners.begin; i < corners.end && !part.has_uvs; ++i)
            part.has_uvs = polygons.corner_uvs[i] != Polygons::absent;
    }
    return parts;
}

/// Turns a part's faces into primitives, which index the vertices of the whole model.
class PrimitiveLister {
public:
    PrimitiveLister(const Polygons& polygons, std::span<const glm::vec3> positions, bool are_all_finite,
                    PartDraft& part)
        : polygons_(polygons),
          positions_(positions),
          are_all_finite_(are_all_finite),
          part_(part),
          indices_(part.mesh.indices),
          size_(std::size_t(part.runs[0].topology)) {}

    void run() {
        std::size_t most = 0;
        for (const FaceRun& run : part_.runs) {
            const std::size_t corners = polygons_.corners_of(run).size();
            most += size_ * (corners - std::min(corners, (size_ - 1) * (run.end - run.begin)));
        }
        reserve_large(indices_, most);
        for (const FaceRun& run : part_.runs) {
            const std::size_t first = indices_.size() / size_;
            add_run(run);
            const bool continues = !part_.submesh_nodes.empty() && part_.submesh_nodes.back() == run.node;
            if (continues || indices_.size() / size_ == first) continue;
            part_.mesh.submesh_starts.push_back(std::uint32_t(first));
            part_.submesh_nodes.push_back(run.node);
        }
    }

private:
    [[nodiscard]] std::span<const std::uint32_t> vertices_of(Face face) const {
        return std::span(polygons_.corners).subspan(face.begin, face.size());
    }

    void add(std::span<const std::uint32_t> vertices) {
        indices_.insert(indices_.end(), vertices.begin(), vertices.end());
    }

    void add_run(const FaceRun& run) {
        if (are_all_finite_ && run.topology == Topology::triangles && polygons_.face_ends.empty())
            return add(vertices_of(polygons_.corners_of(run)));
        for (std::size_t face = run.begin; face < run.end; ++face)
            add_face(vertices_of(polygons_.face(face)), run.topology);
    }

    void add_face(std::span<const std::uint32_t> face, Topology topology) {
        const auto is_finite = [&](std::uint32_t vertex) { return is_finite_point(positions_[vertex]); };
        if (face.size() < size_) {
            ++part_.short_faces;
        } else if (topology == Topology::points) {
            const std::size_t before = indices_.size();
            std::ranges::copy_if(face, std::back_inserter(indices_), is_finite);
            part_.non_finite_faces += face.size() - (indices_.size() - before);
        } else if (!are_all_finite_ && !std::ranges::all_of(face, is_finite)) {
            ++part_.non_finite_faces;
        } else if (face.size() == size_) {
            add(face);
        } else if (topology == Topology::lines) {
            for (std::size_t i = 1; i < face.size(); ++i) add(face.subspan(i - 1, 2));
        } else {
            triangulate(face, positions_, triangles_);
            for (const std::uint32_t corner : triangles_) indices_.push_back(face[corner]);
        }
    }

    const Polygons& polygons_;
    std::span<const glm::vec3> positions_;
    bool are_all_finite_;
    PartDraft& part_;
    std::vector<std::uint32_t>& indices_;
    /// Indices in one primitive.
    std::size_t size_;
    std::vector<std::uint32_t> triangles_;
};

/// Copies the vertices that the part uses, and renumbers its indices.
/// `own_numbers` has an entry for each of the model's vertices, which is 0 before and after.
void copy_used_vertices(const MeshData& all, std::vector<std::uint32_t>& own_numbers, PartDraft& part) {
    std::vector<std::uint32_t> used;
    reserve_large(used, std::min(part.mesh.indices.size(), all.positions.size()));
    for (std::uint32_t& index : part.mesh.indices) {
        if (own_numbers[index] == 0) {
            used.push_back(index);
            own_numbers[index] = std::uint32_t(used.size());
        }
        index = own_numbers[index] - 1;
    }
    for (const std::uint32_t vertex : used) own_numbers[vertex] = 0;
    for_each_vertex_array([&](auto array) {
        if ((all.*array).empty()) return;
        reserve_large(part.mesh.*array, used.size());
        for (const std::uint32_t vertex : used) (part.mesh.*array).push_back((all.*array)[vertex]);
    });
}

void take_all_vertices(MeshData& all, PartDraft& part) {
    for_each_vertex_array([&](auto array) { part.mesh.*array = std::move(all.*array); });
}

/// Fills in the parts' meshes. A file of one part hands its arrays on, and a heavy one so needs no copy.
void fill_parts(Polygons polygons, const PlacedPositions& placed, Faceted faceted,
                std::span<PartDraft> parts) {
    MeshData vertices = join_corners(polygons, faceted);
    const bool is_one_mesh = parts.size() == 1 && placed.are_all_used && placed.are_all_finite;
    tbb::enumerable_thread_specific<std::vector<std::uint32_t>> own_numbers(vertices.positions.size());
    run_jobs(parts.size(), [&](std::size_t index) {
        PartDraft& part = parts[index];
        part.mesh.topology = part.runs[0].topology;
        part.mesh.faceted = faceted == Faceted::yes;
        const bool is_ready = part.mesh.topology == Topology::triangles && polygons.face_ends.empty();
        if (is_one_mesh && is_ready && part.runs.size() == 1) {
            part.mesh.indices = std::move(polygons.corners);
            part.mesh.submesh_starts = {0};
            part.submesh_nodes = {part.runs[0].node};
        } else {
            PrimitiveLister(polygons, vertices.positions, placed.are_all_finite, part).run();
        }
        if (is_one_mesh && part.short_faces == 0) {
            take_all_vertices(vertices, part);
        } else {
            copy_used_vertices(vertices, own_numbers.local(), part);
        }
        if (!part.has_normals) release(part.mesh.normals);
        if (!part.has_uvs) release(part.mesh.uvs);
    });
}

/// Points that are all finite need no indices. Else they become one face, which drops the others.
std::vector<PartDraft> draft_point_cloud(Polygons polygons, const PlacedPositions& placed) {
    if (!placed.are_all_finite) {
        resize_large(polygons.corners, polygons.positions.size());
        std::iota(polygons.corners.begin(), polygons.corners.end(), 0U);
        polygons.end_face(0, polygons.corners.size());
        polygons.runs.push_back({0, 1, Topology::points});
        std::vector<PartDraft> parts = draft_parts(polygons);
        fill_parts(std::move(polygons), placed, Faceted::no, parts);
        return parts;
    }
    std::vector<PartDraft> parts(1);
    parts[0].runs.push_back({.topology = Topology::points});
    parts[0].mesh = join_corners(polygons, Faceted::no);
    parts[0].mesh.topology = Topology::points;
    return parts;
}

void report_dropped_faces(std::span<const PartDraft> parts, LoadContext& context) {
    std::string dropped;
    const auto note = [&](std::size_t PartDraft::*member, const char* fault) {
        std::size_t count = 0;
        for (const PartDraft& part : parts) count += part.*member;
        if (count == 0) return;
        const std::string text =
            "dropped " + std::to_string(count) + (count == 1 ? " element " : " elements ") + fault;
        context.warn(text);
        dropped += "; " + text;
    };
    note(&PartDraft::short_faces, "with too few corners");
    note(&PartDraft::non_finite_faces, "with a coordinate that is NaN or infinite");
    if (std::ranges::all_of(parts, [](const PartDraft& part) { return part.mesh.positions.empty(); }))
        throw Error("holds nothing to draw" + dropped);
}

/// Brings the file's normals to unit length or zero, and drops the indices that only repeat the positions'.
void simplify_attributes(Polygons& polygons) {
    std::atomic<std::size_t> useless = 0;
    run_ranges(polygons.normals.size(), [&](std::size_t begin, std::size_t end) {
        const std::span normals = std::span(polygons.normals).subspan(begin, end - begin);
        for (glm::vec3& normal : normals) normal = direction_of(normal);
        useless += std::ranges::count(normals, glm::vec3(0));
    });
    if (useless == polygons.normals.size() && polygons.corner_normals.empty()) release(polygons.normals);
    const auto follows_positions = [&](const auto& values, const std::vector<std::uint32_t>& indices) {
        return values.size() == polygons.position_count() && indices == polygons.corners;
    };
    if (useless == 0 && follows_positions(polygons.normals, polygons.corner_normals))
        release(polygons.corner_normals);
    if (follows_positions(polygons.uvs, polygons.corner_uvs)) release(polygons.corner_uvs);
}

void add_tangents(std::span<const std::optional<TangentDirection>> by_material, PartDraft& part) {
    const std::size_t material = part.runs[0].material;
    const std::optional<TangentDirection> direction =
        material < by_material.size() ? by_material[material] : std::nullopt;
    if (!direction) return;
    if (const std::optional<CopiedVertices> copied = generate_tangents(part.mesh, *direction))
        part.generated_tangents = GeneratedTangents{*direction, copied->size()};
}

void add_parts(Polygons polygons, Faceted faceted, std::span<const std::optional<TangentDirection>> tangents,
               Model& model, LoadContext& context) {
    const PlacedPositions placed = place_positions(polygons);
    model.origin = placed.origin;
    simplify_attributes(polygons);
    std::vector<PartDraft> parts;
    if (polygons.runs.empty()) {
        parts = draft_point_cloud(std::move(polygons), placed);
    } else {
        settle_sides(polygons);
        parts = draft_parts(polygons);
        fill_parts(std::move(polygons), placed, faceted, parts);
    }
    report_dropped_faces(parts, context);
    std::erase_if(parts, [](const PartDraft& part) { return part.mesh.positions.empty(); });
    std::size_t primitives = 0;
    for (PartDraft& part : parts) {
        primitives += part.mesh.indices.size() / std::size_t(part.mesh.topology);
        if (part.submesh_nodes != std::vector<std::size_t>{0}) continue;
        part.submesh_nodes.clear();
        part.mesh.submesh_starts.clear();
    }
    check_limit(primitives, limits::elements, "primitives");
    context.progress(0.75f);

    std::vector<std::optional<Mesh>> meshes(parts.size());
    run_jobs(parts.size(), [&](std::size_t index) {
        add_tangents(tangents, parts[index]);
        meshes[index].emplace(std::move(parts[index].mesh), context.options().mesh_use);
    });
    for (std::size_t index = 0; index < parts.size(); ++index) {
        model.nodes[0].parts.push_back(index);
        model.parts.push_back({.mesh = std::move(meshes[index]).value(),
                               .material = parts[index].runs[0].material,
                               .submesh_nodes = std::move(parts[index].submesh_nodes),
                               .is_doubled = parts[index].runs[0].is_doubled,
                               .generated_tangents = parts[index].generated_tangents});
    }
}

}  // namespace

Material plain_material(const Polygons& polygons) {
    Material plain;
    if (polygons.has_colors()) plain.albedo = glm::vec3(1);
    return plain;
}

Model build_model(PolygonModel source, LoadContext& context) {
    Model model;
    model.nodes = std::move(source.nodes);
    run_both([&] { add_parts(std::move(source.polygons), source.faceted, source.tangents, model, context); },
             [&] { model.materials = source.load_materials(); });
    return model;
}

}  // namespace tessera
