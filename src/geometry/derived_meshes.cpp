#include "geometry/derived_meshes.hpp"

#include <array>
#include <cmath>

#include <glm/geometric.hpp>

#include <tessera/image/image.hpp>

#include "geometry/large_arrays.hpp"
#include "geometry/vertex_normals.hpp"
#include "loops.hpp"

namespace tessera {
namespace {

/// The value at each of `indices`; nothing if there are no values.
template <class T>
std::vector<T> at_each_corner(std::span<const T> values, std::span<const std::uint32_t> indices) {
    std::vector<T> copies;
    if (values.empty()) return copies;
    reserve_large(copies, indices.size());
    for (const std::uint32_t index : indices) copies.push_back(values[index]);
    return copies;
}

}  // namespace

const float* srgb_byte_table() noexcept {
    static const std::array<float, 256> table = [] {
        std::array<float, 256> values{};
        for (std::size_t code = 0; code < values.size(); ++code)
            values[code] = srgb_to_linear(float(code) / 255);
        return values;
    }();
    return table.data();
}

glm::vec4 Mesh::color(std::size_t vertex) const {
    if (srgb_colors().empty()) return stored_colors().empty() ? glm::vec4(1) : stored_colors()[vertex];
    const glm::u8vec4 bytes = srgb_colors()[vertex];
    const float* const linear = srgb_byte_table();
    return {linear[bytes.r], linear[bytes.g], linear[bytes.b], float(bytes.a) / 255};
}

std::span<const glm::vec4> Mesh::decoded_colors() const {
    return derived_->linear_colors.get([&] {
        std::vector<glm::vec4> colors(vertex_count());
        for (std::size_t i = 0; i < colors.size(); ++i) colors[i] = color(i);
        return colors;
    });
}

std::span<const glm::vec3> Mesh::averaged_normals() const {
    const std::span<const glm::vec3> padded = derived_->averaged_normals.get([&] {
        std::vector<glm::vec3> normals(vertex_count() + 1);
        average_normals(positions(), indices(), bounds(), std::span(normals).first(vertex_count()));
        return normals;
    });
    return padded.first(vertex_count());
}

const Mesh& Mesh::unfaceted() const {
    return faceted_ ? derived_->unfaceted.get([&] { return with_vertices_of_each_corner(); }) : *this;
}

Mesh Mesh::with_vertices_of_each_corner() const {
    MeshData data{.positions = at_each_corner(positions(), indices()),
                  .uvs = at_each_corner(uvs(), indices()),
                  .second_uvs = at_each_corner(second_uvs(), indices()),
                  .tangents = at_each_corner(tangents(), indices()),
                  .colors = at_each_corner(stored_colors(), indices()),
                  .srgb_colors = at_each_corner(srgb_colors(), indices()),
                  .submesh_starts = {submesh_starts_.span().begin(), submesh_starts_.span().end()}};
    reserve_large(data.normals, data.positions.size());
    for (std::size_t i = 0; i < data.positions.size(); i += 3) {
        const glm::dvec3 apex = data.positions[i];
        const glm::vec3 normal = glm::normalize(
            glm::cross(glm::dvec3(data.positions[i + 1]) - apex, glm::dvec3(data.positions[i + 2]) - apex));
        data.normals.insert(data.normals.end(), 3, is_finite_point(normal) ? normal : glm::vec3(0, 1, 0));
    }
    Mesh mesh(std::move(data), use_);
    mesh.first_primitive_ = first_primitive_;
    mesh.uncut_primitives_ = uncut_primitives_;
    mesh.copy_attributes(*this, indices());
    return mesh;
}

std::span<const Mesh> Mesh::submeshes() const {
    if (submesh_count() == 0) return {};
    return derived_->submeshes.get([&] {
        const std::span<const std::uint32_t> starts = submesh_starts_.span();
        const auto corners = std::size_t(topology_);
        std::vector<Mesh> submeshes(starts.size(), *this);
        loops::parallel_for(std::size_t{0}, starts.size(), [&](std::size_t i) {
            const std::size_t end = i + 1 < starts.size() ? starts[i + 1] : primitive_count();
            Mesh& submesh = submeshes[i];
            submesh.submesh_starts_ = {};
            submesh.forget_derived();
            if (starts.size() == 1) return;
            submesh.first_primitive_ = starts[i];
            submesh.indices_.keep_only(starts[i] * corners, (end - starts[i]) * corners);
            submesh.build_meshlets();
        });
        return submeshes;
    });
}

}  // namespace tessera
