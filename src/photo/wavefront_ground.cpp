// The ground is a shadow catcher. Whatever is seen in it, from the camera or from a surface, is what would be
// seen without it, dimmed by the share of its light that the objects block.
#include <glm/geometric.hpp>

#include "photo/wavefront.hpp"

namespace tessera::detail::inline TESSERA_ISA {

std::optional<glm::vec3> Wavefront::ground_point(const Path& path) const {
    if (!world_.ground) return std::nullopt;
    const float descent = -glm::dot(path.direction, world_.ground->normal);
    const float altitude = glm::dot(path.origin, world_.ground->normal) - world_.ground->height;
    // An orthographic camera is as if infinitely far back, though its lower rays may start below the ground.
    const bool is_from_afar =
        path.surfaces == 0 && (path.state & looks_behind) != 0 && world_.projection.eye.w == 0;
    if (!(descent > 0 && (altitude > 0 || is_from_afar))) return std::nullopt;
    return path.origin + path.direction * (altitude / descent);
}

float Wavefront::mirror_in_ground(const Path& path, const glm::vec3& point) {
    const GroundPlane& ground = world_.ground.value();
    if (ground.reflection == 0) return 0;
    Path mirrored = path;
    mirrored.origin = point;
    mirrored.direction = glm::reflect(path.direction, ground.normal);
    if (world_.triangles.obstacle({point, mirrored.direction}) == Obstacle::none) return 0;
    mirrored.skip = 0;
    mirrored.throughput *= ground.reflection;
    mirrored.width += path.spread * glm::distance(path.origin, point);
    next_paths_.push(mirrored);
    return ground.reflection;
}

void Wavefront::shade_ground() {
    if (ground_lights_.empty()) return;
    const GroundPlane& ground = world_.ground.value();
    const Vec3 up = ground.normal;
    const Bounds& box = world_.bounds;
    // A little below the ground, so that rays hit what stands on it.
    const float level = ground.height - 1e-5f * (std::abs(ground.height) + glm::length(box.size()));
    const int count = int(ground_lights_.size());
    for (int first = 0; first < count; first += lane_count) {
        const Mask lanes = Mask::first(count - first);
        BasicGroundLight<AllLanes> in;
        ground_lights_.load(min(Int::iota() + first, count - 1), in);
        const Vec3 position = fma(up, level - dot(in.position, up), in.position);
        const Float from_lamps = world_.lamps.total_light(position, up, 0);
        const Float total = from_lamps + world_.sky.light_on_ground();
        const Float lamp_share = select(total > 0, from_lamps / total, 0);
        const Float opacity = select(total > 0, ground.opacity, 0.0f);
        add_light(Layer::noisy, in.sample, 0, in.light * (1 - opacity), in.clear * (1 - opacity),
                  lanes & (opacity < 1));

        const Float weight = opacity / to_float(in.rays);
        for (int ray = 0; any(lanes & (in.rays > ray)); ++ray) {
            const SamplePoint whole{in.reversed_index, in.seed};
            const SamplePoint point{select(in.rays > 1, whole.quarter(ray).reversed_index, in.reversed_index),
                                    in.seed};
            const Vec2 numbers = point.pair(Use::ground);
            ShadowRays rays{
                position,
                world_.sky.direction_from_ground({reused(numbers.x, lamp_share, 1 - lamp_share), numbers.y}),
                endless_reach,
                in.light * weight,
                in.clear * weight,
                int(ignores_refraction),
                in.sample,
                point};
            if (const Mask takes_lamp = numbers.x < lamp_share; any(takes_lamp)) {
                const Float number = reused(numbers.x, 0, lamp_share);
                const LampLight lamp = world_.lamps.choose(position, up, 0, from_lamps, number);
                const Vec3 direction =
                    shadow_direction(lamp, {fract(number * float(world_.lamps.count())), numbers.y});
                rays.direction = select(takes_lamp, direction, rays.direction);
                rays.state |= flag_where(takes_lamp, ends_at_lamp);
                rays.reach = select(takes_lamp, lamp.reach, rays.reach);
            }
            cast(rays, lanes & (in.rays > ray));
        }
    }
    ground_lights_.clear();
}

}  // namespace tessera::detail::inline TESSERA_ISA
