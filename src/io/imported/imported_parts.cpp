#include "io/imported/imported_parts.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <utility>

#include "geometry/large_arrays.hpp"
#include "io/imported/imported_skin.hpp"
#include "io/limits.hpp"
#include "io/parallel.hpp"
#include "io/polygons/normals.hpp"
#include "io/polygons/sides.hpp"
#include "io/polygons/triangulate.hpp"
#include "io/polygons/welding.hpp"
#include "scene/mikktspace.hpp"
#include "scene/tangent_direction.hpp"

namespace tessera {
namespace {

/// A mesh with its joint weights.
struct SourceMesh : ImportedMesh {
    std::size_t index = 0;
    std::vector<std::vector<JointWeights>> joint_weights;
    /// The way that its normal map wants tangents to run, if it has one.
    std::optional<TangentDirection> tangents;

    /// Whether two vertices at one position and with one normal could be one.
    [[nodiscard]] bool are_alike(std::uint32_t a, std::uint32_t b) const {
        const auto agree = [&](const auto& values) { return values.empty() || values[a] == values[b]; };
        const auto weights_alike = [&](const std::vector<JointWeights>& set) {
            return set[a].joints == set[b].joints && set[a].weights == set[b].weights;
        };
        const auto morph_alike = [&](const ImportedMorph& morph) {
            return agree(morph.positions) && agree(morph.normals);
        };
        return a == b || (agree(uvs) && agree(second_uvs) && agree(colors) &&
                          std::ranges::all_of(joint_weights, weights_alike) &&
                          std::ranges::all_of(morphs, morph_alike));
    }
};

/// The meshes of one node. They are one surface cut up by material, so sides and normals are settled
/// together.
using Shape = std::vector<SourceMesh>;

/// Gives equal points one index.
class PointIndex {
public:
    PointIndex(std::vector<glm::vec3>& points, std::size_t most) : points_(points) {
        resize_large(slots_, std::bit_ceil(most + most / 4 + 1), Polygons::absent);
    }

    std::uint32_t add(const glm::vec3& point) {
        // Giving up only repeats a point, and keeps the time linear whatever the file.
        constexpr std::size_t longest_search = 64;
        const std::size_t hash = hash_of_point(point);
        for (std::size_t step = 0; step < longest_search; ++step) {
            std::uint32_t& slot = slots_[(hash + step) & (slots_.size() - 1)];
            if (slot == Polygons::absent) {
                slot = std::uint32_t(points_.size());
                break;
            }
            if (points_[slot] == point) return slot;
        }
        points_.push_back(point);
        return std::uint32_t(points_.size() - 1);
    }

private:
    std::vector<glm::vec3>& points_;
    std::vector<std::uint32_t> slots_;
};

/// A run's material is its mesh's place in the shape, and a corner's UV index is its vertex in that mesh. So
/// each corner can still be traced to its attributes after faces have been rewound.
Polygons polygons_of_shape(Shape& shape, LoadContext& context) {
    Polygons polygons;
    std::size_t vertices = 0;
    std::size_t corners = 0;
    for (const SourceMesh& mesh : shape) {
        vertices += mesh.positions.size();
        corners += mesh.corners.size();
    }
    for (auto* indices : {&polygons.corners, &polygons.corner_uvs, &polygons.corner_normals})
        reserve_large(*indices, corners);
    PointIndex points(polygons.positions, vertices);
    std::size_t faces = 0;
    bool dropped_any = false;
    for (std::size_t place = 0; place < shape.size(); ++place) {
        SourceMesh& mesh = shape[place];
        std::vector<std::uint32_t> point_of;
        reserve_large(point_of, mesh.positions.size());
        for (const glm::vec3& position : mesh.positions)
            point_of.push_back(is_finite_point(position) ? points.add(position) : Polygons::absent);
        const auto is_not_finite = [&](std::uint32_t vertex) { return point_of[vertex] == Polygons::absent; };

        const auto first_normal = std::uint32_t(polygons.normals.size());
        for (glm::vec3& normal : mesh.normals) normal = direction_of(normal);
        append_large(polygons.normals, mesh.normals);
        std::span<const std::uint32_t> rest = mesh.corners;
        for (const std::uint32_t size : mesh.face_sizes) {
            const std::span face = rest.first(size);
            rest = rest.subspan(size);
            if (std::ranges::any_of(face, is_not_finite)) {
                dropped_any = true;
            } else if (size > 0) {
                for (const std::uint32_t vertex : face) {
                    polygons.corners.push_back(point_of[vertex]);
                    polygons.corner_uvs.push_back(vertex);
                    polygons.corner_normals.push_back(mesh.normals.empty() ? Polygons::absent
                                                                           : first_normal + vertex);
                }
                polygons.end_face(faces, size);
                polygons.add_to_runs(faces++, size, place);
            }
        }
        release(mesh.positions);
        release(mesh.normals);
        release(mesh.corners);
    }
    if (dropped_any) context.warn("dropped faces with a coordinate that is NaN or infinite");
    return polygons;
}

/// Gives each corner of a polygon a normal, in Polygons::normals.
void add_missing_normals(Polygons& polygons) {
    const MadeNormals made = make_missing_normals(polygons);
    const auto first_made = std::uint32_t(polygons.normals.size());
    for (const FaceRun& run : polygons.runs) {
        if (run.topology != Topology::triangles || made.by_position.empty()) continue;
        for (std::size_t index = run.begin; index < run.end; ++index) {
            const Face face = polygons.face(index);
            if (has_own_normals(polygons, face)) continue;
            for (std::size_t corner = face.begin; corner < face.end; ++corner)
                polygons.corner_normals[corner] = first_made + polygons.corners[corner];
        }
    }
    append_large(polygons.normals, made.by_position);
    for (const auto& [corner, normal] : made.by_corner) {
        polygons.corner_normals[corner] = std::uint32_t(polygons.normals.size());
        polygons.normals.push_back(normal);
    }
}

/// Makes a shape's parts, one after the other.
class PartBuilder {
public:
    PartBuilder(const Polygons& polygons, bool is_faceted, MeshUse use)
        : polygons_(polygons),
          is_faceted_(is_faceted),
          use_(use),
          latest_at_(polygons.positions.size(), Polygons::absent) {}

    /// The runs agree in topology and in doubling.
    Part build(const SourceMesh& source, std::span<const FaceRun> runs) {
        MeshData data;
        data.topology = runs[0].topology;
        const bool has_faces = data.topology == Topology::triangles;
        data.faceted = is_faceted_ && has_faces;
        for (const FaceRun& run : runs) {
            for (std::size_t face = run.begin; face < run.end; ++face)
                add_face(source, polygons_.face(face), data.indices);
        }
        check_limit(vertices_.size(), limits::elements, "vertices");
        for (const Vertex& vertex : vertices_) latest_at_[vertex.point] = Polygons::absent;

        data.positions = gather([&](const Vertex& vertex) { return polygons_.positions[vertex.point]; });
        if (has_faces && !is_faceted_) {
            // Only a face with no area has none.
            data.normals = gather([](const Vertex& vertex) {
                return vertex.normal == glm::vec3(0) ? glm::vec3(0, 1, 0) : vertex.normal;
            });
        }
        const auto flipped = [](const glm::vec2& uv) { return flipped_uv(uv.x, uv.y); };
        data.uvs = pick(source.uvs, flipped);
        data.second_uvs = pick(source.second_uvs, flipped);
        data.srgb_colors = pick(source.colors, std::identity());
        const std::optional<GeneratedTangents> tangents = add_tangents(source, data);
        Part part{.mesh = Mesh(std::move(data), use_),
                  .material = source.material,
                  .is_doubled = runs[0].is_doubled,
                  .generated_tangents = tangents};
        for (const std::vector<JointWeights>& set : source.joint_weights)
            part.joint_weights.push_back(pick(set, std::identity()));
        const auto finite = [](const glm::vec3& step) { return is_finite_point(step) ? step : glm::vec3(0); };
        for (const ImportedMorph& morph : source.morphs) {
            part.morph_targets.push_back({pick(morph.positions, finite)});
            if (has_faces && !is_faceted_) part.morph_targets.back().normals = pick(morph.normals, finite);
        }
        vertices_.clear();
        return part;
    }

private:
    struct Vertex {
        std::uint32_t point;
        /// In the source mesh.
        std::uint32_t source;
        glm::vec3 normal;
        /// The vertex that was made at this point before it.
        std::uint32_t earlier;
    };

    std::uint32_t vertex_at(const SourceMesh& mesh, std::size_t corner) {
        const std::uint32_t point = polygons_.corners[corner];
        const Vertex wanted{point, polygons_.corner_uvs[corner], polygons_.normal_at(corner),
                            latest_at_[point]};
        constexpr int longest_search = 16;
        std::uint32_t index = wanted.earlier;
        for (int step = 0; index != Polygons::absent && step < longest_search; ++step) {
            const Vertex& known = vertices_[index];
            if (known.normal == wanted.normal && mesh.are_alike(known.source, wanted.source)) return index;
            index = known.earlier;
        }
        vertices_.push_back(wanted);
        return latest_at_[point] = std::uint32_t(vertices_.size() - 1);
    }

    void add_face(const SourceMesh& mesh, Face face, std::vector<std::uint32_t>& indices) {
        if (face.size() <= 3) {
            for (std::size_t corner = face.begin; corner < face.end; ++corner)
                indices.push_back(vertex_at(mesh, corner));
            return;
        }
        triangulate(std::span(polygons_.corners).subspan(face.begin, face.size()), polygons_.positions,
                    triangles_);
        for (const std::uint32_t corner : triangles_) indices.push_back(vertex_at(mesh, face.begin + corner));
    }

    /// Generated tangents would not follow a morph. Without any, shaders derive a frame that does.
    std::optional<GeneratedTangents> add_tangents(const SourceMesh& source, MeshData& data) {
        if (!source.tangents || !source.morphs.empty()) return std::nullopt;
        const std::optional<CopiedVertices> copied = generate_tangents(data, *source.tangents);
        if (!copied) return std::nullopt;
        append_copies(vertices_, *copied);
        return GeneratedTangents{*source.tangents, copied->size()};
    }

    template <class Get>
    auto gather(const Get& get) const -> std::vector<decltype(get(Vertex()))> {
        std::vector<decltype(get(Vertex()))> values;
        reserve_large(values, vertices_.size());
        for (const Vertex& vertex : vertices_) values.push_back(get(vertex));
        return values;
    }

    /// An attribute of the source mesh, for the part's vertices.
    template <class T, class Convert>
    std::vector<T> pick(const std::vector<T>& values, const Convert& convert) const {
        if (values.empty()) return {};
        return gather([&](const Vertex& vertex) -> T { return convert(values[vertex.source]); });
    }

    const Polygons& polygons_;
    bool is_faceted_;
    MeshUse use_;
    std::vector<Vertex> vertices_;
    /// For each point, the part's newest vertex there.
    std::vector<std::uint32_t> latest_at_;
    std::vector<std::uint32_t> triangles_;
};

/// Each part with the index of its mesh.
std::vector<std::pair<std::size_t, Part>> build_shape(Shape shape, bool is_faceted, LoadContext& context) {
    Polygons polygons = polygons_of_shape(shape, context);
    if (polygons.runs.empty()) return {};
    settle_sides(polygons);
    if (!is_faceted) add_missing_normals(polygons);

    std::map<std::tuple<std::size_t, Topology, bool>, std::vector<FaceRun>> groups;
    for (const FaceRun& run : polygons.runs)
        groups[{run.material, run.topology, run.is_doubled}].push_back(run);
    PartBuilder builder(polygons, is_faceted, context.options().mesh_use);
    std::vector<std::pair<std::size_t, Part>> parts;
    for (const auto& [key, runs] : groups) {
        const SourceMesh& source = shape[runs[0].material];
        Part part = builder.build(source, runs);
        if (part.mesh.vertex_count() > 0) parts.emplace_back(source.index, std::move(part));
    }
    return parts;
}

}  // namespace

ImportedParts build_imported_parts(ImportedScene& scene, LoadContext& context) {
    // A mesh belongs to the shape of the first node that uses it.
    std::vector<Shape> shapes;
    std::vector<bool> is_taken(scene.meshes.size());
    SkinBuilder skin;
    for (std::uint32_t node = 0; node < scene.nodes.size(); ++node) {
        Shape shape;
        for (const std::uint32_t index : scene.nodes[node].meshes) {
            if (is_taken[index]) continue;
            is_taken[index] = true;
            SourceMesh& mesh = shape.emplace_back(SourceMesh{std::move(scene.meshes[index]), index});
            mesh.joint_weights = skin.add(mesh, node);
            const ImportedMap& normals = scene.materials[mesh.material].normal_map;
            if (!normals.file.empty() && context.options().images != ImageDecoding::never)
                mesh.tangents = tangent_direction(
                    {.transform = {.scale = normals.scale}, .uv_set = normals.uv_set == 1 ? 1 : 0});
        }
        if (!shape.empty()) shapes.push_back(std::move(shape));
    }

    std::vector<std::vector<std::pair<std::size_t, Part>>> made(shapes.size());
    run_jobs(shapes.size(),
             [&](std::size_t i) { made[i] = build_shape(std::move(shapes[i]), scene.is_faceted, context); });
    ImportedParts built{{}, std::vector<std::vector<std::size_t>>(scene.meshes.size()), std::move(skin.skin)};
    for (auto& parts : made) {
        for (auto& [mesh, part] : parts) {
            built.parts_of_mesh[mesh].push_back(built.parts.size());
            built.parts.push_back(std::move(part));
        }
    }
    return built;
}

}  // namespace tessera
