// Mesh::cut: each primitive is clipped to a half-space, by the Sutherland-Hodgman algorithm.
#include <algorithm>
#include <array>
#include <cmath>

#include <glm/geometric.hpp>

#include <tessera/geometry/mesh.hpp>

#include "out_of_memory.hpp"

namespace tessera {
namespace {

/// Lists the vertices and primitives that a cut leaves.
class PrimitiveClipper {
public:
    PrimitiveClipper(const Mesh& mesh, const glm::dvec4& plane) : corners_(std::size_t(mesh.topology())) {
        if (mesh.indices().empty()) return;
        // A mesh's submeshes all share its vertices, so only the stretch that is in use is measured.
        const auto [lowest, highest] = std::ranges::minmax(mesh.indices());
        first_vertex_ = lowest;
        heights_.reserve(highest + 1 - lowest);
        for (const glm::vec3& position : mesh.positions().subspan(lowest, highest + 1 - lowest))
            heights_.push_back(is_finite_point(position) ? glm::dot(plane, glm::dvec4(position, 1)) : NAN);
        new_indices_.resize(heights_.size(), unlisted);
        for (std::size_t i = 0; i < mesh.primitive_count(); ++i) {
            clip(mesh.indices().subspan(i * corners_, corners_));
            primitives.resize(indices.size() / corners_, std::int32_t(mesh.primitive_in_whole(i)));
        }
    }

    std::vector<CutVertex> vertices;
    std::vector<std::uint32_t> indices;
    /// For each new primitive, the one that it is part of.
    std::vector<std::int32_t> primitives;

private:
    static constexpr std::uint32_t unlisted = UINT32_MAX;

    [[nodiscard]] double height(std::uint32_t vertex) const { return heights_[vertex - first_vertex_]; }

    void clip(std::span<const std::uint32_t> corners) {
        if (std::ranges::any_of(corners, [&](std::uint32_t corner) { return std::isnan(height(corner)); }))
            return;
        std::array<CutVertex, 4> polygon{};
        std::size_t count = 0;
        for (std::size_t i = 0; i < corners_; ++i) {
            const std::uint32_t here = corners[i], next = corners[i + 1 < corners_ ? i + 1 : 0];
            if (height(here) <= 0) polygon[count++] = {here, here};
            // A line has no edge that leads back to its start.
            if (corners_ == 2 && i == 1) break;
            // Always from the kept end, so that two triangles get the same point on the edge that they share.
            if (height(here) < 0 && height(next) > 0) polygon[count++] = crossing(here, next);
            if (height(here) > 0 && height(next) < 0) polygon[count++] = crossing(next, here);
        }
        if (count < corners_) return;
        const std::size_t first = indices.size();
        for (std::size_t i = 0; i < corners_; ++i) indices.push_back(index_of(polygon[i]));
        if (count == 4)
            indices.insert(indices.end(), {indices[first], indices[first + 2], index_of(polygon[3])});
    }

    [[nodiscard]] CutVertex crossing(std::uint32_t kept, std::uint32_t lost) const {
        return {kept, lost, float(height(kept) / (height(kept) - height(lost)))};
    }

    /// Triangles go on sharing the mesh's own vertices.
    std::uint32_t index_of(const CutVertex& vertex) {
        std::uint32_t unshared_index = unlisted;
        std::uint32_t& index =
            vertex.from == vertex.to ? new_indices_[vertex.from - first_vertex_] : unshared_index;
        if (index == unlisted) {
            index = std::uint32_t(vertices.size());
            vertices.push_back(vertex);
        }
        return index;
    }

    std::size_t corners_;
    std::uint32_t first_vertex_ = 0;
    /// From the first vertex on: how far each is in front of the plane, and its index in the result.
    std::vector<double> heights_;
    std::vector<std::uint32_t> new_indices_;
};

/// Nothing if there are no values.
template <class T>
std::vector<T> at_cut_vertices(std::span<const T> values, std::span<const CutVertex> vertices) {
    std::vector<T> blended;
    if (values.empty()) return blended;
    // With room for the spare elements that a mesh adds.
    blended.reserve(vertices.size() + 1);
    for (const auto& [from, to, share] : vertices)
        blended.push_back(from == to ? values[from] : values[from] + (values[to] - values[from]) * share);
    return blended;
}

}  // namespace

Mesh Mesh::cut(const glm::dvec4& plane) const try {
    PrimitiveClipper clipped(*this, plane);
    const std::vector<CutVertex>& vertices = clipped.vertices;
    MeshData data{.positions = at_cut_vertices(positions(), vertices),
                  .indices = std::move(clipped.indices),
                  .normals = at_cut_vertices(stored_normals(), vertices),
                  .uvs = at_cut_vertices(uvs(), vertices),
                  .second_uvs = at_cut_vertices(second_uvs(), vertices),
                  .tangents = at_cut_vertices(tangents(), vertices),
                  .topology = topology_,
                  .faceted = faceted_};
    for (std::size_t i = 0; i < data.tangents.size(); ++i)
        data.tangents[i].w = tangents()[vertices[i].from].w;
    if (has_colors()) {
        data.colors.reserve(vertices.size());
        for (const auto& [from, to, share] : vertices)
            data.colors.push_back(color(from) + (color(to) - color(from)) * share);
    }

    Mesh mesh(std::move(data), MeshUse::few_frames);
    if (!attributes_.empty()) {
        std::vector<std::uint32_t> nearer_ends;
        nearer_ends.reserve(vertices.size());
        for (const auto& [from, to, share] : vertices) nearer_ends.push_back(share < 0.5f ? from : to);
        mesh.copy_attributes(*this, nearer_ends);
    }
    mesh.set_attribute(std::move(clipped.vertices));
    mesh.uncut_primitives_ = std::make_shared<const std::vector<std::int32_t>>(std::move(clipped.primitives));
    return mesh;
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

}  // namespace tessera
