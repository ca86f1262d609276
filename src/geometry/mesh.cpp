#include <algorithm>
#include <cstring>
#include <functional>
#include <numeric>
#include <string>
#include <utility>

#include <tessera/error.hpp>
#include <tessera/geometry/mesh.hpp>
#include <tessera/simd/cpu.hpp>

#include "geometry/derived_meshes.hpp"
#include "geometry/large_arrays.hpp"
#include "geometry/meshlet_building.hpp"
#include "geometry/unshared.hpp"
#include "geometry/vertex_normals.hpp"
#include "loops.hpp"
#include "out_of_memory.hpp"

namespace tessera {
namespace {

/// For work as light as a copy.
constexpr std::size_t elements_per_task = 32768;

template <class T>
constexpr std::size_t spare_elements = 15 / sizeof(T);

void check_vertex_array(std::size_t length, std::size_t vertex_count, const char* what) {
    if (length != vertex_count) {
        throw Error("a mesh of " + std::to_string(vertex_count) + " vertices was given " +
                    std::to_string(length) + " " + what);
    }
}

/// Whether any index is `vertices` or more. `vertices` must be below 2^31.
bool has_stray_index(std::span<const std::uint32_t> indices, std::uint32_t vertices) {
    const std::uint32_t bits = loops::parallel_reduce(
        tbb::blocked_range<std::size_t>(0, indices.size(), elements_per_task), 0U,
        [&](const tbb::blocked_range<std::size_t>& range, std::uint32_t found) {
            // The top bit of `index` is set from 2^31 up, and that of the difference for any smaller index
            // that is out of range. This is quicker than finding the highest index.
            for (const std::uint32_t index : indices.subspan(range.begin(), range.size()))
                found |= index | (vertices - 1 - index);
            return found;
        },
        std::bit_or());
    return bits >> 31 != 0;
}

void check_mesh_data(const MeshData& data) {
    const auto corners = std::size_t(data.topology);
    const std::size_t vertices = data.positions.size();
    const std::size_t indices = data.indices.empty() ? vertices : data.indices.size();
    if (vertices > max_mesh_elements || indices / corners > max_mesh_elements) {
        throw Error(ErrorKind::limit, "a mesh is past the limit of " + std::to_string(max_mesh_elements) +
                                          " vertices or primitives");
    }
    if (indices % corners != 0) {
        throw Error("a mesh has " + std::to_string(indices) + " indices, which is not a multiple of " +
                    std::to_string(corners));
    }
    if (has_stray_index(data.indices, std::uint32_t(vertices))) {
        throw Error("a mesh has the index " + std::to_string(std::ranges::max(data.indices)) + " but only " +
                    std::to_string(vertices) + " vertices");
    }
    const auto check_optional = [&](const auto& array, const char* what) {
        if (!array.empty()) check_vertex_array(array.size(), vertices, what);
    };
    check_optional(data.normals, "normals");
    check_optional(data.uvs, "UVs");
    check_optional(data.second_uvs, "second UVs");
    check_optional(data.tangents, "tangents");
    check_optional(data.colors, "colours");
    check_optional(data.srgb_colors, "colours");
    if (!data.colors.empty() && !data.srgb_colors.empty())
        throw Error("a mesh was given two kinds of colours");
    if (data.faceted && (!data.normals.empty() || data.topology != Topology::triangles))
        throw Error("a faceted mesh must be of triangles, and have no normals");
    const std::vector<std::uint32_t>& starts = data.submesh_starts;
    if (!starts.empty() && (starts[0] != 0 || starts.back() >= indices / corners ||
                            std::ranges::adjacent_find(starts, std::greater_equal()) != starts.end())) {
        throw Error("a mesh's submeshes must start at 0, and each hold at least one primitive");
    }
}

}  // namespace

template <class T>
void Mesh::SharedArray<T>::set(std::vector<T>&& values) {
    const std::size_t size = values.size();
    std::vector<T> taken = std::move(values);
    if (size == 0 || taken.capacity() < size + spare_elements<T>) return set(std::as_const(taken));
    unshared(owner_) = std::move(taken);
    overwrite(size);
}

template <class T>
void Mesh::SharedArray<T>::set(const std::vector<T>& values) {
    T* const own = overwrite(values.size()).data();
    loops::parallel_for(std::size_t{0}, values.size(), elements_per_task, [&](std::size_t first) {
        std::copy_n(&values[first], std::min(elements_per_task, values.size() - first), own + first);
    });
}

template <class T>
std::span<T> Mesh::SharedArray<T>::overwrite(std::size_t size) {
    span_ = {};
    if (size == 0) return {};
    std::vector<T>& values = unshared(owner_);
    if (values.capacity() < size + spare_elements<T>) reserve_large(values, size);
    values.resize(size + spare_elements<T>);
    span_ = {values.data(), size};
    return {values.data(), size};
}

template <class T>
std::span<T> Mesh::SharedArray<T>::overwrite_or_share(bool overwrites, std::size_t size,
                                                      const SharedArray& other) {
    if (overwrites) return overwrite(size);
    *this = other;
    return {};
}

Mesh::Mesh(MeshData data, MeshUse use) {
    reporting_memory([&] { build(std::move(data), use); });
}

void Mesh::assign(const MeshData& data, MeshUse use) {
    reporting_memory([&] { build(data, use); });
}

/// Takes the arrays of a temporary, and copies those of anything else.
template <class Data>
void Mesh::build(Data&& data, MeshUse use) {
    require_supported_cpu();
    check_mesh_data(data);
    const auto given = [&](auto array) -> decltype(auto) { return (std::forward<Data>(data).*array); };
    topology_ = data.topology;
    use_ = use;
    normals_are_generated_ = topology_ == Topology::triangles && data.normals.empty();
    faceted_ = data.faceted;
    first_primitive_ = 0;
    uncut_primitives_ = nullptr;
    if (data.indices.empty()) {
        const std::span in_order = indices_.overwrite(data.positions.size());
        std::iota(in_order.begin(), in_order.end(), 0U);
    } else {
        indices_.set(given(&MeshData::indices));
    }
    positions_.set(given(&MeshData::positions));
    normals_.set(given(&MeshData::normals));
    uvs_.set(given(&MeshData::uvs));
    second_uvs_.set(given(&MeshData::second_uvs));
    tangents_.set(given(&MeshData::tangents));
    colors_.set(given(&MeshData::colors));
    srgb_colors_.set(given(&MeshData::srgb_colors));
    submesh_starts_.set(given(&MeshData::submesh_starts));
    attributes_.clear();
    forget_derived();
    build_meshlets();
    generate_normals();
}

void Mesh::build_meshlets() {
    Meshlets& fitted = unshared(meshlets_);
    lay_out_meshlets(unshared(fitted.layout), positions(), indices(), topology_, use_);
    fit_meshlets(fitted, positions(),
                 topology_ == Topology::triangles && use_ == MeshUse::many_frames ? Cones::yes : Cones::no);
    meshlet_count_ = fitted.layout->meshlets.size();
    bounds_ = fitted.bounds;
}

void Mesh::forget_derived() {
    const bool derives = faceted_ || srgb_colors_.size() > 0 || submesh_starts_.size() > 0;
    derived_ = derives ? std::make_shared<Derived>() : nullptr;
}

VertexArrays Mesh::copy_all_but(const Mesh& rest, const VertexChoice& chosen) {
    if (&rest == this) throw Error("a mesh cannot be deformed from itself");
    const std::size_t count = rest.vertex_count();
    topology_ = rest.topology_;
    normals_are_generated_ = rest.normals_are_generated_ && !chosen.normals;
    use_ = rest.use_;
    faceted_ = rest.faceted_ && !chosen.normals;
    first_primitive_ = rest.first_primitive_;
    uncut_primitives_ = rest.uncut_primitives_;
    submesh_starts_ = rest.submesh_starts_;
    srgb_colors_ = chosen.colors ? SharedArray<glm::u8vec4>() : rest.srgb_colors_;
    forget_derived();
    meshlet_count_ = rest.meshlet_count_;
    bounds_ = rest.bounds_;
    indices_ = rest.indices_;
    second_uvs_ = rest.second_uvs_;
    attributes_ = rest.attributes_;
    if (!chosen.positions || !meshlets_ || meshlets_->layout != rest.meshlets_->layout)
        meshlets_ = rest.meshlets_;
    const bool regenerates = normals_are_generated_ && !faceted_ && chosen.positions;
    const std::span normals =
        normals_.overwrite_or_share(chosen.normals || regenerates, count, rest.normals_);
    return {positions_.overwrite_or_share(chosen.positions, count, rest.positions_),
            regenerates ? std::span<glm::vec3>() : normals,
            uvs_.overwrite_or_share(chosen.uvs, count, rest.uvs_),
            tangents_.overwrite_or_share(chosen.tangents, count, rest.tangents_),
            colors_.overwrite_or_share(chosen.colors, count, rest.colors_)};
}

void Mesh::follow_positions() {
    std::shared_ptr<const MeshletLayout> layout = meshlets_->layout;
    Meshlets& fitted = unshared(meshlets_);
    fitted.layout = std::move(layout);
    fit_meshlets(fitted, positions(), Cones::no);
    bounds_ = fitted.bounds;
    generate_normals();
}

void Mesh::generate_normals() {
    if (normals_are_generated_ && !faceted_)
        average_normals(positions(), indices(), bounds(), normals_.overwrite(vertex_count()));
}

void Mesh::set_positions(std::vector<glm::vec3> positions) {
    check_length(positions.size(), "positions");
    positions_.set(std::move(positions));
    forget_derived();
    follow_positions();
}

void Mesh::set_normals(std::vector<glm::vec3> normals) {
    check_length(normals.size(), "normals");
    normals_.set(std::move(normals));
    normals_are_generated_ = faceted_ = false;
    forget_derived();
}

void Mesh::set_uvs(std::vector<glm::vec2> uvs) {
    check_length(uvs.size(), "UVs");
    uvs_.set(std::move(uvs));
    forget_derived();
}

void Mesh::set_tangents(std::vector<glm::vec4> tangents) {
    check_length(tangents.size(), "tangents");
    tangents_.set(std::move(tangents));
    forget_derived();
}

void Mesh::remove_tangents() {
    tangents_ = {};
    forget_derived();
}

void Mesh::set_colors(std::vector<glm::vec4> colors) {
    check_length(colors.size(), "colours");
    colors_.set(std::move(colors));
    srgb_colors_ = {};
    forget_derived();
}

void Mesh::check_length(std::size_t length, const char* what) const {
    check_vertex_array(length, vertex_count(), what);
}

void Mesh::check_attribute_size(std::size_t bytes_per_vertex) const {
    // Lanes address attributes by 32-bit word.
    if (vertex_count() * bytes_per_vertex / 4 > std::size_t{INT32_MAX})
        throw Error(ErrorKind::limit, "a mesh's attribute is past the limit of 8 GiB");
}

void Mesh::attach(std::type_index type, std::shared_ptr<const void> values, std::size_t bytes_per_vertex) {
    std::erase_if(attributes_, [&](const Attribute& attribute) { return attribute.type == type; });
    attributes_.push_back({type, std::move(values), bytes_per_vertex});
    forget_derived();
}

void Mesh::copy_attributes(const Mesh& source, std::span<const std::uint32_t> vertices) {
    for (const auto& [type, values, size] : source.attributes_) {
        const auto* bytes = static_cast<const std::byte*>(values.get());
        const auto copies = std::make_shared<std::vector<std::byte>>(vertices.size() * size);
        for (std::size_t i = 0; i < vertices.size(); ++i)
            std::memcpy(&(*copies)[i * size], bytes + vertices[i] * size, size);
        attach(type, {copies, copies->data()}, size);
    }
}

const void* Mesh::find_attribute(std::type_index type) const {
    const auto found = std::ranges::find(attributes_, type, &Attribute::type);
    return found != attributes_.end() ? found->values.get() : nullptr;
}

}  // namespace tessera
