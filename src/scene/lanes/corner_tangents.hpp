#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include <tessera/scene/model.hpp>

namespace tessera {

/// Corners of triangles, and what each adds to the tangent of its vertex.
struct CornerTangents {
    /// A multiple of every lane count.
    static constexpr std::size_t capacity = 512;
    template <class T>
    using Column = std::array<T, capacity>;

    std::size_t count = 0;
    /// The corner's vertex, and the triangle's other two, counter-clockwise. Past `count`, any valid
    /// vertices.
    Column<std::int32_t> vertex{}, next{}, previous{};
    /// The triangle's tangent, at right angles to the vertex's normal, and as long as the corner's angle.
    Column<float> x, y, z;
    /// As a tangent's w; 0 for a triangle with no area, in space or in the texture.
    Column<float> handedness;
};

/// Fills in the last four columns. Each array is read 16 bytes at a time, and so needs a spare last element.
void weigh_corner_tangents(std::span<const glm::vec3> positions, std::span<const glm::vec3> normals,
                           std::span<const glm::vec2> uvs, const TangentDirection& direction,
                           CornerTangents& corners);

}  // namespace tessera
