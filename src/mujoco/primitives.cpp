#include "mujoco/primitives.hpp"

#include <algorithm>
#include <numbers>

#include <glm/geometric.hpp>

#include <tessera/geometry/shapes.hpp>
#include <tessera/simd/portable_math.hpp>

namespace tessera::mujoco {
namespace {

/// The slices of the curved levels below the full one.
constexpr std::array<int, Detail::curved_levels - 1> coarse_slices{8, 12, 18};

/// The mean radius of a regular polygon in a unit circle.
constexpr float mean_radius(int sides) {
    return 1 - std::numbers::pi_v<float> * std::numbers::pi_v<float> / float(3 * sides * sides);
}

void append(MeshData& mesh, const MeshData& more) {
    const auto first = std::uint32_t(mesh.positions.size());
    for (const std::uint32_t index : more.indices) mesh.indices.push_back(first + index);
    mesh.positions.insert(mesh.positions.end(), more.positions.begin(), more.positions.end());
    mesh.normals.insert(mesh.normals.end(), more.normals.begin(), more.normals.end());
    mesh.uvs.insert(mesh.uvs.end(), more.uvs.begin(), more.uvs.end());
}

/// A point of an outline in the plane of radius and height.
struct ProfilePoint {
    glm::vec2 position, normal;
};

/// Turns `profile(t)` around Z. From t = 0 to 1 it runs from the top of the solid to its bottom.
template <class Profile>
MeshData revolved(int slices, int stacks, float radius, Profile profile) {
    MeshData mesh = make_surface(slices, std::max(stacks, 1), [&](glm::vec2 uv) {
        const glm::vec2 out(portable::cos_degrees(360 * uv.x), portable::sin_degrees(360 * uv.x));
        const ProfilePoint point = profile(uv.y);
        return SurfacePoint{{out * point.position.x * radius, point.position.y},
                            {out * point.normal.x, point.normal.y}};
    });

    // Half of the triangles at a pole have no area.
    std::vector<std::uint32_t> kept;
    for (auto corner = mesh.indices.begin(); corner != mesh.indices.end(); corner += 3) {
        const auto at = [&](int i) { return mesh.positions[corner[i]]; };
        if (at(0) != at(2) && at(1) != at(2)) kept.insert(kept.end(), corner, corner + 3);
    }
    mesh.indices = std::move(kept);
    return mesh;
}

MeshData make_tessellated_box(int quads) {
    MeshData mesh;
    for (int face = 0; face < 6; ++face) {
        glm::vec3 normal(0), down(0);
        normal[face / 2] = face % 2 == 0 ? 1 : -1;
        down[face / 2 == 2 ? 1 : 2] = -1;
        const glm::vec3 right = glm::cross(normal, down);
        append(mesh, make_surface(quads, quads, [&](glm::vec2 uv) {
                   return SurfacePoint{normal + right * (2 * uv.x - 1) + down * (2 * uv.y - 1), normal};
               }));
    }
    // On each face the texture follows the other two axes in order, even where that mirrors it.
    for (std::size_t i = 0; i < mesh.uvs.size(); ++i) {
        const glm::vec3 at = mesh.positions[i], normal = mesh.normals[i];
        mesh.uvs[i] = 0.5f + 0.5f * glm::vec2(normal.x != 0 ? at.y : at.x, normal.z != 0 ? -at.y : -at.z);
    }
    return mesh;
}

MeshData make_line_box() {
    MeshData mesh{.topology = Topology::lines};
    for (std::uint32_t corner = 0; corner < 8; ++corner) {
        mesh.positions.push_back(Bounds{glm::vec3(-1), glm::vec3(1)}.corner(int(corner)));
        for (const std::uint32_t axis : {1U, 2U, 4U}) {
            if ((corner & axis) == 0) mesh.indices.insert(mesh.indices.end(), {corner, corner | axis});
        }
    }
    return mesh;
}

MeshData make_primitive(Primitive primitive, Detail detail, const Tessellation& full) {
    const bool is_coarse = detail.curved < std::ssize(coarse_slices);
    const int slices = is_coarse ? std::min(coarse_slices[detail.curved], full.slices) : full.slices;
    const int cap_stacks = is_coarse ? std::min((slices + 2) / 4, full.stacks / 2) : full.stacks / 2;
    // Fewer slices would make the shape thinner.
    const float radius = mean_radius(full.slices) / mean_radius(slices);
    const auto pieces = [&](int medium, int most) {
        return std::min(std::array{1, medium, most}[detail.straight], most);
    };

    const auto arc = [&](int stacks, float from, float to, float height) {
        return revolved(slices, stacks, radius, [&](float t) {
            const float latitude = glm::mix(from, to, t);
            const glm::vec2 normal(portable::cos_degrees(latitude), portable::sin_degrees(latitude));
            return ProfilePoint{normal + glm::vec2(0, height), normal};
        });
    };
    const auto straight = [&](int stacks, glm::vec2 from, glm::vec2 to) {
        const glm::vec2 normal = glm::normalize(glm::vec2(from.y - to.y, to.x - from.x));
        return revolved(slices, stacks, radius, [&](float t) {
            return ProfilePoint{from + (to - from) * t, normal};
        });
    };

    const auto disc = [&](int stacks, glm::vec2 from, glm::vec2 to) {
        MeshData mesh = straight(stacks, from, to);
        for (std::size_t i = 0; i < mesh.uvs.size(); ++i)
            mesh.uvs[i] = 0.5f + 0.5f * glm::vec2(mesh.positions[i]) / radius;
        return mesh;
    };

    MeshData mesh;
    switch (primitive) {
        case Primitive::sphere: return arc(2 * cap_stacks, 90, -90, 0);
        case Primitive::top_cap: return arc(cap_stacks, 90, 0, 1);
        case Primitive::bottom_cap: return arc(cap_stacks, 0, -90, -1);
        case Primitive::cylinder:
            append(mesh, disc(pieces(2, full.stacks / 2), {0, 1}, {1, 1}));
            append(mesh, disc(pieces(2, full.stacks / 2), {1, -1}, {0, -1}));
            [[fallthrough]];
        case Primitive::tube: append(mesh, straight(pieces(4, full.stacks), {1, 1}, {1, -1})); return mesh;
        case Primitive::cone:
            append(mesh, straight(pieces(4, full.stacks), {0, 1}, {1, 0}));
            append(mesh, disc(pieces(2, full.stacks), {1, 0}, {0, 0}));
            return mesh;
        case Primitive::box: return make_tessellated_box(pieces(2, full.quads));
        case Primitive::triangle:
            return {.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .uvs = {{0, 1}, {1, 1}, {0, 0}}};
        case Primitive::line: return {.positions = {{0, 0, 0}, {0, 0, 1}}, .topology = Topology::lines};
        case Primitive::line_box: return make_line_box();
    }
    return mesh;
}

}  // namespace

Detail Detail::for_pixels(float radius, float half_length) {
    constexpr float outline_error = 0.08f;
    // In pixels, the longest piece over which light may be interpolated.
    constexpr float longest_piece = 16;
    Detail detail{.curved = 0, .straight = 0};
    for (const int slices : coarse_slices)
        detail.curved += int{radius * (1 - mean_radius(slices)) > outline_error};
    for (const float pieces : {1.0f, 3.0f}) detail.straight += int{2 * half_length > pieces * longest_piece};
    return detail;
}

void Primitives::set_tessellation(const Tessellation& tessellation) {
    if (tessellation != tessellation_) meshes_.fill(std::nullopt);
    tessellation_ = tessellation;
}

int Primitives::index_of(Primitive primitive, Detail detail) {
    const bool has_curves = primitive <= Primitive::cone;
    const bool has_straights = primitive >= Primitive::tube && primitive <= Primitive::box;
    const int row = int(primitive) * Detail::curved_levels + (has_curves ? detail.curved : 0);
    return row * Detail::straight_levels + (has_straights ? detail.straight : 0);
}

const Mesh& Primitives::mesh(Primitive primitive, Detail detail) {
    std::optional<Mesh>& mesh = meshes_[index_of(primitive, detail)];
    if (!mesh) mesh.emplace(make_primitive(primitive, detail, tessellation_));
    return *mesh;
}

MeshData make_haze(int slices, float haze) {
    // The opaque ring lies on the line of sight to the foot of the sky, where the floor ends.
    const float opaque_height = haze / (1 + haze);
    MeshData mesh = revolved(slices, 2, 1, [&](float t) {
        const float height = t == 0.5f ? opaque_height : 1 - t;
        return ProfilePoint{{1 - haze * (1 - height), height}, {1, 0}};
    });
    for (const glm::vec3& position : mesh.positions)
        mesh.colors.emplace_back(1, 1, 1, position.z == opaque_height ? 1 : 0);
    return mesh;
}

MeshData make_wireframe(const Mesh& mesh) {
    MeshData lines{.positions = {mesh.positions().begin(), mesh.positions().end()},
                   .normals = {mesh.normals().begin(), mesh.normals().end()},
                   .uvs = {mesh.uvs().begin(), mesh.uvs().end()},
                   .topology = Topology::lines};
    const std::span<const std::uint32_t> corners = mesh.indices();
    for (std::size_t i = 0; i < corners.size(); ++i)
        lines.indices.insert(lines.indices.end(), {corners[i], corners[i % 3 == 2 ? i - 2 : i + 1]});
    return lines;
}

}  // namespace tessera::mujoco
