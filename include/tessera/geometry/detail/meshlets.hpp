// A mesh cut into small groups of neighbouring primitives: the unit that passes cull, sort and transform.
// How it is cut changes the time a frame takes, not its picture.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include <tessera/geometry/mesh.hpp>

#pragma GCC visibility push(default)
namespace tessera {

struct Meshlet {
    static constexpr int max_vertices = 64;
    static constexpr int max_primitives = 80;

    std::uint32_t first_vertex = 0;
    std::uint32_t first_primitive = 0;
    int vertex_count = 0;
    int primitive_count = 0;
};

/// This many values can be read past the end of each array below, so that a packet can be loaded anywhere.
inline constexpr std::size_t meshlet_padding = 32;

/// Which primitives and vertices each meshlet has. It stays the same when vertices move.
struct MeshletLayout {
    std::vector<Meshlet> meshlets;
    /// Each meshlet's vertices, as indices into the mesh.
    std::vector<std::int32_t> vertices;
    /// Each primitive's three corners, one a byte, as indices into its meshlet's vertices.
    /// Lines and points repeat their last corner.
    std::vector<std::int32_t> corners;
    /// Each primitive's index in the mesh; empty if they are in the mesh's own order.
    std::vector<std::int32_t> primitives;
    /// Whether Meshlets::positions are filled in.
    bool copies_positions = true;

    /// The three indices in one element of `corners`.
    static constexpr std::array<int, 3> unpack(std::int32_t packed) {
        return {packed & 0xff, packed >> 8 & 0xff, packed >> 16};
    }
    /// The index in the mesh of the primitive at this place in `corners`.
    [[nodiscard]] std::size_t primitive_at(std::size_t place) const {
        return primitives.empty() ? place : std::size_t(primitives[place]);
    }
};

struct Meshlets {
    /// One array for each of x, y and z, so that lanes load side by side.
    struct Coordinates : std::array<float*, 3> {
        [[nodiscard]] glm::vec3 point(std::size_t index) const {
            return {(*this)[0][index], (*this)[1][index], (*this)[2][index]};
        }
    };

    Meshlets() = default;
    Meshlets(const Meshlets&) = delete;
    Meshlets& operator=(const Meshlets&) = delete;

    std::shared_ptr<const MeshletLayout> layout;
    /// The position of each entry in layout->vertices, which passes read faster than the mesh's own.
    /// Null under MeshUse::few_frames.
    Coordinates positions{};
    /// Each meshlet's box.
    Coordinates centers{}, half_sizes{};
    /// Each meshlet's face normals lie in a cone about this unit axis, with this sine of its half-angle.
    /// A sine above 1 means that no cone is known.
    Coordinates cone_axes{};
    float* cone_sines = nullptr;
    Bounds bounds;
    /// Holds the arrays above end to end, so that a small mesh fills few cache lines.
    std::vector<float> storage;

    [[nodiscard]] Bounds box_of(std::size_t meshlet) const {
        return {centers.point(meshlet) - half_sizes.point(meshlet),
                centers.point(meshlet) + half_sizes.point(meshlet)};
    }
};

}  // namespace tessera
#pragma GCC visibility pop
