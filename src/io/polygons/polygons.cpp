#include "io/polygons/polygons.hpp"

#include <algorithm>

#include <glm/geometric.hpp>

#include "geometry/large_arrays.hpp"
#include "io/limits.hpp"

namespace tessera {
namespace {

/// For an array that stays empty until the file first needs it. `before` and `after` are its full lengths.
template <class T>
void append_optional(std::vector<T>& values, const std::vector<T>& more, std::size_t before,
                     std::size_t after, const T& fill) {
    if (values.empty() && more.empty()) return;
    values.resize(before, fill);
    append_large(values, more);
    values.resize(after, fill);
}

}  // namespace

void Polygons::append(const Polygons& more) {
    const std::size_t old_positions = position_count();
    const std::size_t old_corners = corners.size();
    const std::size_t old_faces = face_count();
    const std::size_t all_positions = old_positions + more.position_count();
    const std::size_t all_corners = old_corners + more.corners.size();
    const std::size_t all_faces = old_faces + more.face_count();
    check_limit(std::max(all_positions, normals.size() + more.normals.size()), limits::elements, "vertices");
    check_limit(all_faces, limits::elements, "faces");
    check_limit(std::max(all_corners, uvs.size() + more.uvs.size()), limits::corners, "corners of faces");

    append_large(positions, more.positions);
    append_large(precise_positions, more.precise_positions);
    append_large(uvs, more.uvs);
    append_large(normals, more.normals);
    append_large(corners, more.corners);
    append_optional(colors, more.colors, old_positions, all_positions, glm::vec4(-1));
    append_optional(byte_colors, more.byte_colors, old_positions, all_positions, Rgba8(255));
    append_optional(face_colors, more.face_colors, old_faces, all_faces, uncolored_face);
    append_optional(corner_uvs, more.corner_uvs, old_corners, all_corners, absent);
    append_optional(corner_normals, more.corner_normals, old_corners, all_corners, absent);
    if (face_ends.empty() && more.face_ends.empty()) return;
    list_face_ends(old_faces);
    for (std::size_t i = 0; i < more.face_count(); ++i)
        face_ends.push_back(std::uint32_t(old_corners + more.face(i).end));
}

void Polygons::clear() {
    const auto clear_all = [](auto&... arrays) { (arrays.clear(), ...); };
    clear_all(positions, precise_positions, uvs, normals, colors, byte_colors, face_colors, corners,
              corner_uvs, corner_normals, face_ends, runs);
}

glm::vec3 direction_of(const glm::dvec3& vector) {
    const double length = glm::length(vector);
    return length > 0 && std::isfinite(length) ? glm::vec3(vector * (1 / length)) : glm::vec3(0);
}

}  // namespace tessera
