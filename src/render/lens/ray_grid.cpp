#include "render/lens/ray_grid.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

#include "loops.hpp"

namespace tessera::detail {
namespace {

/// More than rounding can move a unit vector, or its product with another.
constexpr float cone_slack = 1e-6f;

RayCone cone_of_ray(const std::optional<glm::dvec3>& ray) { return ray ? RayCone{*ray, 0} : RayCone{}; }

}  // namespace

bool RayCone::meets(const RayCone& other) const {
    return glm::distance(axis, other.axis) <= radius + other.radius;
}

RayCone cone_around(const Bounds& box, const glm::dmat4& to_camera) {
    const glm::dvec3 center = to_camera * glm::dvec4(box.center(), 1);
    double reach = 0;
    for (int corner = 0; corner < 8; ++corner)
        reach =
            std::max(reach, glm::distance(center, glm::dvec3(to_camera * glm::dvec4(box.corner(corner), 1))));
    const double sine = reach / glm::length(center);
    if (!(sine < 1)) return {{0, 0, 1}, 2};
    return {glm::normalize(center), float(std::sqrt(2 - 2 * std::sqrt(1 - sine * sine))) + cone_slack};
}

void ConeFan::set(int part, const RayCone& cone) {
    x[part] = cone.axis.x;
    y[part] = cone.axis.y;
    z[part] = cone.axis.z;
    radius[part] = cone.radius;
}

RayCone ConeFan::whole() const {
    glm::vec3 sum(0);
    for (int part = 0; part < size; ++part) sum += (*this)[part].axis;
    RayCone cone{glm::length(sum) > 1e-3f ? glm::normalize(sum) : glm::vec3(0)};
    for (int part = 0; part < size; ++part) {
        if (radius[part] < 0) continue;
        const float reach = glm::distance(cone.axis, (*this)[part].axis) + radius[part] + cone_slack;
        cone.radius = std::max(cone.radius, std::min(reach, 2.0f));
    }
    return cone;
}

RayGrid::RayGrid(const Camera& camera, glm::ivec2 size)
    : lens_(camera, size.x, size.y),
      distortion_(camera.distortion.value()),
      size_(size),
      tile_counts_((size + RayTile::side - 1) / RayTile::side),
      picture_(std::size_t(tile_counts_.x) * tile_counts_.y) {
    loops::parallel_for(std::size_t{0}, picture_.size(), [&](std::size_t i) {
        fill(picture_[i], i, {0, 0});
    });
    bool fits_front = true;
    for (const RayTile& tile : picture_) {
        tile.for_each_pixel(
            [&](glm::ivec2, int, const glm::vec3& ray) { fits_front &= face_of(ray) == front_face; });
    }
    if (!fits_front) front_reach_ = 1;
}

bool RayGrid::is_for(const Camera& camera, glm::ivec2 size) const {
    return size == size_ && camera.distortion == distortion_ && camera.lens == Lens(lens_.intrinsics());
}

Rect RayGrid::area_of(std::size_t tile) const {
    const glm::ivec2 corner =
        glm::ivec2(int(tile) % tile_counts_.x, int(tile) / tile_counts_.x) * RayTile::side;
    return Rect{corner.x, corner.y, RayTile::side, RayTile::side}.intersect({0, 0, size_.x, size_.y});
}

void RayGrid::fill(RayTile& tile, std::size_t index, glm::ivec2 panel) const {
    tile.area = area_of(index);
    const glm::ivec2 corner = panel * size_ + glm::ivec2(tile.area.x, tile.area.y);
    for (int y = 0; y < RayTile::side; ++y) {
        for (int x = 0; x < RayTile::side; ++x) {
            const bool is_pixel = x < tile.area.width && y < tile.area.height;
            const int ray = RayTile::index_of(x, y);
            tile.rays[ray / ConeFan::size].set(
                ray % ConeFan::size,
                is_pixel ? cone_of_ray(lens_.ray(corner + glm::ivec2(x, y))) : RayCone{});
        }
    }
    for (int block = 0; block < ConeFan::size; ++block) {
        for (int cell = 0; cell < ConeFan::size; ++cell)
            tile.cells[block].set(cell, tile.rays[block * ConeFan::size + cell].whole());
        tile.blocks.set(block, tile.cells[block].whole());
    }
    tile.cone = tile.blocks.whole();
}

/// From 16 of its rays, with room for those between them.
RayCone RayGrid::estimated_cone(std::size_t tile, glm::ivec2 panel) const {
    const Rect area = area_of(tile);
    const glm::dvec2 corner = panel * size_ + glm::ivec2(area.x, area.y);
    const glm::dvec2 step = glm::dvec2(area.width - 1, area.height - 1) / 3.0;
    ConeFan samples;
    for (int part = 0; part < ConeFan::size; ++part)
        samples.set(part, cone_of_ray(lens_.ray(corner + step * glm::dvec2(glm::ivec2(part % 4, part / 4)))));
    RayCone cone = samples.whole();
    // Towards the rim of what the lens sees, the rays spread without bound.
    const bool holds_rim = std::ranges::min(samples.radius) < 0;
    if (cone.radius >= 0) cone.radius = holds_rim ? 2 : cone.radius * 1.25f;
    return cone;
}

TileList RayGrid::tiles(const RayCone& within, glm::ivec2 panel) {
    TileList found;
    if (panel == glm::ivec2(0)) {
        for (const RayTile& tile : picture_) {
            if (within.radius >= 2 || within.meets(tile.cone)) found.push_back(&tile);
        }
        return found;
    }
    std::vector<RayCone>& cones = estimates_.at((panel.y + 1) * 3 + panel.x + 1);
    while (cones.size() < picture_.size()) cones.push_back(estimated_cone(cones.size(), panel));
    std::vector<std::size_t> wanted;
    for (std::size_t tile = 0; tile < cones.size(); ++tile) {
        if (within.meets(cones[tile])) wanted.push_back(tile);
    }
    if (beside_.size() < wanted.size()) beside_.resize(wanted.size());
    loops::parallel_for(std::size_t{0}, wanted.size(),
                        [&](std::size_t i) { fill(beside_[i], wanted[i], panel); });
    for (std::size_t i = 0; i < wanted.size(); ++i) found.push_back(&beside_[i]);
    return found;
}

int RayGrid::face_of(const glm::vec3& ray) const {
    const glm::vec3 reach = glm::abs(ray);
    const float sideways = std::max(reach.x, reach.y);
    if (sideways <= ray.z * front_reach_) return front_face;
    const int axis = reach.z > sideways ? 2 : reach.x >= reach.y ? 0 : 1;
    return ray[axis] < 0 ? axis + 3 : axis;
}

}  // namespace tessera::detail
