// The form that OBJ, STL and PLY files are read into, and the way from there to meshes.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <tessera/scene/model.hpp>

#include "io/load_context.hpp"

namespace tessera {

/// Indices into the arrays of Polygons. Readers check their range.
struct PolygonCorner {
    static constexpr std::uint32_t absent = UINT32_MAX;

    std::uint32_t position = 0;
    std::uint32_t uv = absent;
    std::uint32_t normal = absent;
};

/// Consecutive faces that are drawn alike.
struct FaceRun {
    /// Values of `smoothing`; any other is a group, whose faces join smoothly at any angle.
    static constexpr std::uint32_t flat = 0;
    static constexpr std::uint32_t up_to_crease = UINT32_MAX;

    std::size_t begin = 0;
    std::size_t end = 0;
    /// Each face is a polygon, a polyline or a set of points.
    Topology topology = Topology::triangles;
    std::size_t material = 0;
    /// How normals are made for faces that have none.
    std::uint32_t smoothing = up_to_crease;
};

/// These formats have V pointing up, and ours points down. Zero if it is not finite.
inline glm::vec2 flipped_uv(double u, double v) {
    const glm::vec2 uv(u, 1 - v);
    return std::isfinite(uv.x + uv.y) ? uv : glm::vec2(0);
}

struct Polygons {
    /// Doubles, since survey data is too far from the origin for floats.
    std::vector<glm::dvec3> positions;
    std::vector<glm::vec2> uvs;
    std::vector<glm::vec3> normals;
    /// sRGB-encoded, from 0 to 1. Each is empty, or has one colour for each position or face.
    std::vector<glm::vec4> position_colors;
    std::vector<glm::vec4> face_colors;

    std::vector<PolygonCorner> corners;
    /// Where each face begins in `corners`, and then where the last one ends.
    std::vector<std::uint32_t> face_starts{0};
    std::vector<FaceRun> runs;

    [[nodiscard]] std::size_t face_count() const { return face_starts.size() - 1; }
    [[nodiscard]] std::span<PolygonCorner> face(std::size_t index) {
        return {corners.data() + face_starts[index], corners.data() + face_starts[index + 1]};
    }
    [[nodiscard]] std::span<const PolygonCorner> face(std::size_t index) const {
        return {corners.data() + face_starts[index], corners.data() + face_starts[index + 1]};
    }

    /// Makes a face of the corners added since the last one.
    void end_face() { face_starts.push_back(std::uint32_t(corners.size())); }
    /// Adds a run that draws every position as a point, with its normal if each has one.
    void add_point_cloud();
};

/// One node with a part for each material and topology; the caller adds the materials.
/// Faces that cannot be drawn are dropped with a warning. Throws Error if nothing is left.
Model build_model(Polygons polygons, LoadContext& context);

}  // namespace tessera
