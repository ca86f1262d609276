#include "io/gltf/connectivity.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

namespace tessera::gltf {
namespace {

using Indices = std::vector<std::uint32_t>;

Indices separate_lines(const Indices& corners, bool closed, Budget& budget) {
    if (corners.size() < 2) return {};
    Indices lines = budget.allocate<std::uint32_t>(2 * (corners.size() - (closed ? 0 : 1)));
    for (std::size_t i = 0; i < lines.size(); ++i) lines[i] = corners[(i + 1) / 2 % corners.size()];
    return lines;
}

Indices separate_triangles(const Indices& corners, bool fan, Budget& budget) {
    budget.spend(corners.size(), 3 * sizeof(std::uint32_t));
    Indices triangles;
    triangles.reserve(corners.size() * 3);
    for (std::size_t i = 0; i + 2 < corners.size(); ++i) {
        const std::uint32_t a = fan ? corners[i + 1] : corners[i];
        const std::uint32_t b = fan ? corners[i + 2] : corners[i + 1 + i % 2];
        const std::uint32_t c = fan ? corners[0] : corners[i + 2 - i % 2];
        // Strips are joined by repeating a corner.
        if (a != b && b != c && c != a) triangles.insert(triangles.end(), {a, b, c});
    }
    return triangles;
}

Connectivity separate_primitives(PrimitiveMode mode, Indices corners, Budget& budget) {
    switch (mode) {
        case PrimitiveMode::points: return {Topology::points, {}, std::move(corners)};
        case PrimitiveMode::lines: return {Topology::lines, {}, std::move(corners)};
        case PrimitiveMode::line_loop: return {Topology::lines, {}, separate_lines(corners, true, budget)};
        case PrimitiveMode::line_strip: return {Topology::lines, {}, separate_lines(corners, false, budget)};
        case PrimitiveMode::triangles: return {Topology::triangles, {}, std::move(corners)};
        case PrimitiveMode::triangle_strip:
            return {Topology::triangles, {}, separate_triangles(corners, false, budget)};
        case PrimitiveMode::triangle_fan:
            return {Topology::triangles, {}, separate_triangles(corners, true, budget)};
        default: throw Error("primitive mode " + std::to_string(int(mode)) + " is not one of glTF's");
    }
}

void keep_used_vertices(Connectivity& mesh) {
    mesh.vertices = mesh.indices;
    std::sort(mesh.vertices.begin(), mesh.vertices.end());
    mesh.vertices.erase(std::unique(mesh.vertices.begin(), mesh.vertices.end()), mesh.vertices.end());
    for (std::uint32_t& index : mesh.indices) {
        index = std::uint32_t(std::lower_bound(mesh.vertices.begin(), mesh.vertices.end(), index) -
                              mesh.vertices.begin());
    }
}

}  // namespace

Connectivity connect(PrimitiveMode mode, std::vector<std::uint32_t> corners, std::size_t vertex_count,
                     bool flat, Budget& budget) {
    const auto stray = std::find_if(corners.begin(), corners.end(),
                                    [&](std::uint32_t index) { return index >= vertex_count; });
    if (stray != corners.end()) {
        throw Error("vertex index " + std::to_string(*stray) + " is past its " +
                    std::to_string(vertex_count) + " vertices");
    }
    Connectivity mesh = separate_primitives(mode, std::move(corners), budget);
    mesh.indices.resize(mesh.indices.size() - mesh.indices.size() % std::size_t(mesh.topology));

    if (flat && mesh.topology == Topology::triangles) {
        // The normals that a Mesh generates are then those of the faces, also once it is deformed.
        mesh.vertices = std::exchange(mesh.indices, budget.allocate<std::uint32_t>(mesh.indices.size()));
        std::iota(mesh.indices.begin(), mesh.indices.end(), 0);
    } else if (mesh.indices.size() < vertex_count) {
        // Exporters often give many primitives one array of vertices, which each must not copy whole.
        keep_used_vertices(mesh);
    }
    return mesh;
}

}  // namespace tessera::gltf
