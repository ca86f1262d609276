#include <algorithm>
#include <numeric>
#include <string>

#include <glm/geometric.hpp>

#include <tessera/error.hpp>
#include <tessera/geometry/mesh.hpp>
#include <tessera/simd/cpu.hpp>

#include "geometry/meshlet_building.hpp"

namespace tessera {
namespace {

void check_indices(const MeshData& data) {
    const auto corners = std::size_t(data.topology);
    if (data.positions.size() > max_mesh_elements || data.indices.size() / corners > max_mesh_elements) {
        throw Error("a mesh is past the limit of " + std::to_string(max_mesh_elements) +
                    " vertices or primitives");
    }
    if (data.indices.size() % corners != 0) {
        throw Error("a mesh has " + std::to_string(data.indices.size()) +
                    " indices, which is not a multiple of " + std::to_string(corners));
    }
    std::uint32_t highest = 0;
    for (const std::uint32_t index : data.indices) highest = std::max(highest, index);
    if (!data.indices.empty() && highest >= data.positions.size()) {
        throw Error("a mesh has the index " + std::to_string(highest) + " but only " +
                    std::to_string(data.positions.size()) + " vertices");
    }
}

/// Each vertex gets the mean of its faces' normals, weighted by their area.
std::vector<glm::vec3> averaged_normals(std::span<const glm::vec3> positions,
                                        std::span<const std::uint32_t> indices, const Bounds& bounds) {
    // Scaled to the mesh, so that the squares of very small or very large areas stay in range.
    const float scale = 1 / std::max({bounds.size().x, bounds.size().y, bounds.size().z});
    std::vector<glm::vec3> normals;
    normals.reserve(positions.size() + 1);
    normals.resize(positions.size(), glm::vec3(0));
    for (std::size_t i = 0; i < indices.size(); i += 3) {
        const glm::vec3 origin = positions[indices[i]];
        const glm::vec3 face = glm::cross((positions[indices[i + 1]] - origin) * scale,
                                          (positions[indices[i + 2]] - origin) * scale);
        if (!is_finite_point(face)) continue;
        for (std::size_t corner = 0; corner < 3; ++corner) normals[indices[i + corner]] += face;
    }
    for (glm::vec3& normal : normals) {
        normal = glm::dot(normal, normal) > 0 ? glm::normalize(normal) : glm::vec3(0);
    }
    return normals;
}

}  // namespace

template <class T>
Mesh::SharedArray<T>::SharedArray(std::vector<T> values) {
    if (values.empty()) return;
    const std::size_t size = values.size();
    values.reserve(size + 15 / sizeof(T));
    values.resize(size + 15 / sizeof(T), T(0));
    owner_ = std::make_shared<const std::vector<T>>(std::move(values));
    span_ = {owner_->data(), size};
}

Mesh::Mesh(MeshData data, MeshUse use) : topology_(data.topology) {
    require_supported_cpu();
    if (data.indices.empty()) {
        data.indices.resize(data.positions.size());
        std::iota(data.indices.begin(), data.indices.end(), 0U);
    }
    check_indices(data);
    indices_ = SharedArray(std::move(data.indices));
    positions_ = SharedArray(std::move(data.positions));
    if (!data.normals.empty()) set_normals(std::move(data.normals));
    if (!data.uvs.empty()) set_uvs(std::move(data.uvs));
    if (!data.tangents.empty()) set_tangents(std::move(data.tangents));
    if (!data.colors.empty()) set_colors(std::move(data.colors));
    if (!data.second_uvs.empty()) check_length(data.second_uvs.size(), "second UVs");
    second_uvs_ = SharedArray(std::move(data.second_uvs));

    const bool has_faces = topology_ == Topology::triangles;
    meshlets_ = fit_meshlets(lay_out_meshlets(positions(), indices(), topology_, use), positions(),
                             has_faces && use == MeshUse::many_frames ? Cones::yes : Cones::no);
    meshlet_count_ = meshlets_->layout->meshlets.size();
    bounds_ = meshlets_->bounds;
    normals_are_generated_ = has_faces && normals().empty();
    if (normals_are_generated_) normals_ = SharedArray(averaged_normals(positions(), indices(), bounds()));
}

void Mesh::set_positions(std::vector<glm::vec3> positions) {
    check_length(positions.size(), "positions");
    positions_ = SharedArray(std::move(positions));
    meshlets_ = fit_meshlets(meshlets_->layout, positions_.span(), Cones::no);
    bounds_ = meshlets_->bounds;
    if (normals_are_generated_)
        normals_ = SharedArray(averaged_normals(positions_.span(), indices(), bounds()));
}

void Mesh::set_normals(std::vector<glm::vec3> normals) {
    check_length(normals.size(), "normals");
    normals_ = SharedArray(std::move(normals));
    normals_are_generated_ = false;
}

void Mesh::set_uvs(std::vector<glm::vec2> uvs) {
    check_length(uvs.size(), "UVs");
    uvs_ = SharedArray(std::move(uvs));
}

void Mesh::set_tangents(std::vector<glm::vec4> tangents) {
    check_length(tangents.size(), "tangents");
    tangents_ = SharedArray(std::move(tangents));
}

void Mesh::set_colors(std::vector<glm::vec4> colors) {
    check_length(colors.size(), "colours");
    colors_ = SharedArray(std::move(colors));
}

void Mesh::check_length(std::size_t length, const char* what) const {
    if (length != vertex_count()) {
        throw Error("a mesh of " + std::to_string(vertex_count()) + " vertices was given " +
                    std::to_string(length) + " " + what);
    }
}

void Mesh::check_attribute_size(std::size_t bytes_per_vertex) const {
    // Lanes address attributes by 32-bit word.
    if (vertex_count() * bytes_per_vertex / 4 > std::size_t{INT32_MAX})
        throw Error("a mesh's attribute is past the limit of 8 GiB");
}

void Mesh::attach(std::type_index type, std::shared_ptr<const void> values) {
    std::erase_if(attributes_, [&](const Attribute& attribute) { return attribute.type == type; });
    attributes_.push_back({type, std::move(values)});
}

const void* Mesh::find_attribute(std::type_index type) const {
    const auto found = std::ranges::find(attributes_, type, &Attribute::type);
    return found != attributes_.end() ? found->values.get() : nullptr;
}

}  // namespace tessera
