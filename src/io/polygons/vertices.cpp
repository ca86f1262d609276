#include "io/polygons/vertices.hpp"

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>

#include "geometry/large_arrays.hpp"
#include "io/limits.hpp"
#include "io/parallel.hpp"
#include "io/polygons/normals.hpp"
#include "io/unorm.hpp"

namespace tessera {
namespace {

/// Gives corners their values of one attribute. A corner whose vertex already has another value moves to a
/// copy of that vertex.
template <class T>
class VertexSplitter {
public:
    /// If the attribute's array is filled, its values stand, apart from those equal to `unset`.
    VertexSplitter(MeshData& vertices, std::vector<T> MeshData::*attribute,
                   std::vector<std::uint32_t>& corners, const std::optional<T>& unset = {})
        : vertices_(vertices), values_(vertices.*attribute), corners_(corners) {
        const std::size_t count = vertices.positions.size();
        reserve_large(next_copy_, with_room_for_splits(count));
        next_copy_.resize(count, values_.empty() ? no_value : no_copy);
        for (std::size_t i = 0; unset && i < values_.size(); ++i) {
            if (values_[i] == *unset) next_copy_[i] = no_value;
        }
        if (values_.empty()) reserve_large(values_, with_room_for_splits(count));
        values_.resize(count, T(0));
    }

    void set(std::size_t corner, const T& value) {
        const std::uint32_t original = corners_[corner];
        if (next_copy_[original] == no_value) {
            next_copy_[original] = no_copy;
            values_[original] = value;
            return;
        }
        // Giving up only repeats a vertex, and keeps the time linear where many faces share a position.
        constexpr int longest_search = 16;
        std::uint32_t vertex = original;
        for (int step = 0; vertex != no_copy && step < longest_search; ++step, vertex = next_copy_[vertex]) {
            if (values_[vertex] != value) continue;
            corners_[corner] = vertex;
            return;
        }
        corners_[corner] = std::uint32_t(values_.size());
        values_.push_back(value);
        next_copy_.push_back(std::exchange(next_copy_[original], corners_[corner]));
        originals_.push_back(original);
    }

    /// Gives the copies their other attributes.
    void finish() {
        check_limit(values_.size(), limits::elements, "vertices");
        for_each_vertex_array([&](auto member) {
            auto& array = vertices_.*member;
            if (array.empty() || array.size() == values_.size()) return;
            reserve_large(array, values_.size());
            for (const std::uint32_t original : originals_) array.push_back(array[original]);
        });
    }

private:
    static constexpr std::uint32_t no_copy = UINT32_MAX;
    static constexpr std::uint32_t no_value = UINT32_MAX - 1;

    MeshData& vertices_;
    std::vector<T>& values_;
    std::vector<std::uint32_t>& corners_;
    /// Links each vertex to its copies, newest first.
    std::vector<std::uint32_t> next_copy_;
    std::vector<std::uint32_t> originals_;
};

/// Calls visit(run, face's index, face) for every face.
template <class Visit>
void for_each_face(const Polygons& polygons, const Visit& visit) {
    for (const FaceRun& run : polygons.runs) {
        for (std::size_t index = run.begin; index < run.end; ++index) visit(run, index, polygons.face(index));
    }
}

void join_normals(Polygons& polygons, MeshData& vertices, MadeNormals made) {
    const bool are_by_corner = !polygons.corner_normals.empty();
    if (!are_by_corner)
        vertices.normals = std::move(polygons.normals.empty() ? made.by_position : polygons.normals);
    if (are_by_corner || !made.by_corner.empty()) {
        VertexSplitter<glm::vec3> splitter(vertices, &MeshData::normals, polygons.corners, glm::vec3(0));
        if (are_by_corner) {
            for_each_face(polygons, [&](const FaceRun& run, std::size_t, Face face) {
                const bool keeps_own = run.topology != Topology::triangles || has_own_normals(polygons, face);
                for (std::size_t corner = face.begin; corner < face.end; ++corner) {
                    const glm::vec3 normal = keeps_own ? polygons.normal_at(corner)
                                             : made.by_position.empty()
                                                 ? glm::vec3(0)
                                                 : made.by_position[polygons.corners[corner]];
                    if (normal != glm::vec3(0)) splitter.set(corner, normal);
                }
            });
        }
        for (const auto& [corner, normal] : made.by_corner) splitter.set(corner, normal);
        splitter.finish();
    }
    // What is left belongs to faces with no area, or to lines and points among others that have normals.
    run_ranges(vertices.normals.size(), [&](std::size_t begin, std::size_t end) {
        std::replace(&vertices.normals[begin], vertices.normals.data() + end, glm::vec3(0),
                     glm::vec3(0, 1, 0));
    });
}

void join_uvs(Polygons& polygons, MeshData& vertices) {
    VertexSplitter<glm::vec2> splitter(vertices, &MeshData::uvs, polygons.corners);
    for (std::size_t corner = 0; corner < polygons.corners.size(); ++corner) {
        const std::uint32_t index = polygons.corner_uvs[corner];
        splitter.set(corner, index == Polygons::absent ? glm::vec2(0) : polygons.uvs[index]);
    }
    splitter.finish();
}

template <class T, class Convert>
void join_face_colors(Polygons& polygons, MeshData& vertices, std::vector<T> MeshData::*colors,
                      const Convert& convert) {
    const bool vertices_have_colors = !(vertices.*colors).empty();
    VertexSplitter<T> splitter(vertices, colors, polygons.corners);
    for_each_face(polygons, [&](const FaceRun& run, std::size_t index, Face face) {
        if (!run.has_face_colors && vertices_have_colors) return;
        for (std::size_t corner = face.begin; corner < face.end; ++corner)
            splitter.set(corner, convert(polygons.face_colors[index]));
    });
    splitter.finish();
}

void make_linear(std::vector<glm::vec4>& colors) {
    run_ranges(colors.size(), [&](std::size_t begin, std::size_t end) {
        for (glm::vec4& color : std::span(colors).subspan(begin, end - begin)) {
            color = clamp_to_unit(color);
            for (int i = 0; i < 3; ++i) color[i] = srgb_to_linear(color[i]);
        }
    });
}

}  // namespace

MeshData join_corners(Polygons& polygons, Faceted faceted) {
    MadeNormals made = faceted == Faceted::yes ? MadeNormals() : make_missing_normals(polygons);
    release(polygons.precise_positions);

    MeshData vertices;
    vertices.positions = std::move(polygons.positions);
    vertices.colors = std::move(polygons.colors);
    vertices.srgb_colors = std::move(polygons.byte_colors);
    if (polygons.corner_uvs.empty()) vertices.uvs = std::move(polygons.uvs);
    // Normals come first, since they were made for the positions as the file numbers them.
    join_normals(polygons, vertices, std::move(made));
    release(polygons.normals);
    release(polygons.corner_normals);
    if (!polygons.corner_uvs.empty()) join_uvs(polygons, vertices);
    release(polygons.uvs);
    release(polygons.corner_uvs);
    if (std::ranges::any_of(polygons.runs, &FaceRun::has_face_colors)) {
        if (vertices.colors.empty()) {
            join_face_colors(polygons, vertices, &MeshData::srgb_colors, std::identity());
        } else {
            join_face_colors(polygons, vertices, &MeshData::colors,
                             [](Rgba8 color) { return glm::vec4(color) / 255.0f; });
        }
    }
    release(polygons.face_colors);
    make_linear(vertices.colors);
    return vertices;
}

}  // namespace tessera
