// The form that OBJ, OFF, STL and PLY files are read into. What a file lacks takes no memory, and a plain
// mesh of triangles is already laid out as a Mesh wants it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <tessera/geometry/mesh.hpp>
#include <tessera/image/image.hpp>

namespace tessera {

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
    /// The node of the object or group that the faces belong to; 0 is the model's root.
    std::size_t node = 0;
    /// Whether Polygons::face_colors replace the colours of their vertices.
    bool has_face_colors = false;
    /// Whether each face lies back to back with another.
    bool is_doubled = false;
};

/// These formats have V pointing up, and ours points down. Zero if it is not finite.
inline glm::vec2 flipped_uv(double u, double v) {
    const glm::vec2 uv(u, 1 - v);
    return std::isfinite(uv.x + uv.y) ? uv : glm::vec2(0);
}

/// A colour channel as a text file writes it, from 0 to 1 or from 0 to 255. NaN becomes 0.
inline float written_channel(double value) { return value > 0 ? float(std::min(value, 255.0)) : 0; }

/// Whether white is 1 or 255, by a file's brightest channel. Scanners overshoot 1 a little.
constexpr float white_level(float brightest) { return brightest > 2 ? 255 : 1; }

/// How many vertices to reserve for that many positions, since creases and seams split some.
constexpr std::size_t with_room_for_splits(std::size_t positions) { return positions + positions / 8; }

/// The sRGB bytes of the default albedo, for the faces that a partly coloured file leaves out.
inline constexpr Rgba8 uncolored_face(230, 230, 230, 255);

/// A face, as a range of Polygons::corners.
struct Face {
    std::size_t begin = 0;
    std::size_t end = 0;

    [[nodiscard]] std::size_t size() const { return end - begin; }
    [[nodiscard]] std::size_t before(std::size_t corner) const {
        return (corner == begin ? end : corner) - 1;
    }
    [[nodiscard]] std::size_t after(std::size_t corner) const {
        return corner + 1 == end ? begin : corner + 1;
    }
};

struct Polygons {
    static constexpr std::uint32_t absent = UINT32_MAX;

    /// A reader fills one of the two. Survey data is too far from the origin for floats.
    std::vector<glm::vec3> positions;
    std::vector<glm::dvec3> precise_positions;
    std::vector<glm::vec2> uvs;
    std::vector<glm::vec3> normals;
    /// sRGB-encoded. At most one of the two is filled, with a colour for each position.
    std::vector<glm::vec4> colors;
    std::vector<Rgba8> byte_colors;
    /// sRGB-encoded; empty, or one for each face.
    std::vector<Rgba8> face_colors;

    /// The position of each corner of each face. Readers check the range of all indices.
    std::vector<std::uint32_t> corners;
    /// The UV and normal of each corner, or `absent`. If these are empty, any UVs and normals go by position.
    std::vector<std::uint32_t> corner_uvs, corner_normals;
    /// Where each face ends in `corners`; empty for as long as all faces have three.
    std::vector<std::uint32_t> face_ends;
    /// If there are none, the positions are a point cloud.
    std::vector<FaceRun> runs;

    [[nodiscard]] std::size_t position_count() const {
        return precise_positions.empty() ? positions.size() : precise_positions.size();
    }
    [[nodiscard]] glm::dvec3 point(std::size_t position) const {
        return precise_positions.empty() ? glm::dvec3(positions[position]) : precise_positions[position];
    }
    [[nodiscard]] glm::dvec3 point_at(std::size_t corner) const { return point(corners[corner]); }
    /// Zero where there is none.
    [[nodiscard]] glm::vec3 normal_at(std::size_t corner) const {
        const std::uint32_t index = corner_normals.empty() ? corners[corner] : corner_normals[corner];
        return index < normals.size() ? normals[index] : glm::vec3(0);
    }
    [[nodiscard]] bool has_colors() const {
        return !colors.empty() || !byte_colors.empty() || !face_colors.empty();
    }

    [[nodiscard]] std::size_t face_count() const {
        return face_ends.empty() ? corners.size() / 3 : face_ends.size();
    }
    [[nodiscard]] Face face(std::size_t index) const {
        if (face_ends.empty()) return {3 * index, 3 * index + 3};
        return {index == 0 ? 0 : face_ends[index - 1], face_ends[index]};
    }
    /// The corners of all of a run's faces.
    [[nodiscard]] Face corners_of(const FaceRun& run) const {
        return {face(run.begin).begin, face(run.end - 1).end};
    }

    /// Makes a face of the `size` corners that follow the first `index` faces.
    void end_face(std::size_t index, std::size_t size) {
        if (face_ends.empty() && size == 3) return;
        list_face_ends(index);
        face_ends.push_back(std::uint32_t((index == 0 ? 0 : face_ends.back()) + size));
    }
    /// For formats in which a face of one corner is a point, and one of two a line. Faces come in order.
    void add_to_runs(std::size_t index, std::size_t size, std::size_t material) {
        const Topology topology = size == 1 || size == 2 ? Topology(size) : Topology::triangles;
        if (runs.empty() || runs.back().topology != topology || runs.back().material != material)
            runs.push_back({index, index, topology, material});
        runs.back().end = index + 1;
    }
    /// Adds the values and faces of a later piece of the file, with their indices as they are, but not its
    /// runs. Throws LimitError.
    void append(const Polygons& more);
    /// Keeps the memory.
    void clear();

private:
    void list_face_ends(std::size_t count) {
        for (std::size_t i = face_ends.size(); i < count; ++i) face_ends.push_back(std::uint32_t(3 * i + 3));
    }
};

/// Points out of the polygon's front, and is twice its area long.
inline glm::dvec3 area_vector(const Polygons& polygons, Face face) {
    const auto over = [&](const auto& points) {
        const auto point = [&](std::size_t corner) { return glm::dvec3(points[polygons.corners[corner]]); };
        glm::dvec3 sum(0);
        for (std::size_t i = face.begin + 2; i < face.end; ++i)
            sum += glm::cross(point(i - 1) - point(face.begin), point(i) - point(face.begin));
        return sum;
    };
    return polygons.precise_positions.empty() ? over(polygons.positions) : over(polygons.precise_positions);
}

/// Of unit length, or zero if the vector has no direction.
glm::vec3 direction_of(const glm::dvec3& vector);

}  // namespace tessera
