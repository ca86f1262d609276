#include "photo/wavefront.hpp"

#include <algorithm>

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// After exposure, for a path with `is_limited`.
constexpr float brightest_indirect_light = 8;

/// Whether a ray enters the box at all. Most of those from the ground do not.
TESSERA_INLINE Mask may_meet(const Bounds& box, const Vec3& origin, const Vec3& direction) {
    const glm::vec3 margin = 1e-4f * (glm::abs(box.min) + glm::abs(box.max) + glm::length(box.size()));
    const Vec3 inverse = Vec3(1) / direction;
    const Vec3 low = (Vec3(box.min - margin) - origin) * inverse,
               high = (Vec3(box.max + margin) - origin) * inverse;
    return !(max(max_component(min(low, high)), 0) > -max_component(-max(low, high)));
}

float least_of(const glm::vec3& color) { return std::min({color.x, color.y, color.z}); }

}  // namespace

Wavefront::Wavefront(const World& world)
    : probe_direction(0), world_(world), key_counts_(world.batches.all().size() * path_kind_count) {
    probe.is_traced = matte_probe.is_traced = darkness.is_traced = true;
    probe.lights.emplace_back(Light{}).sampled_direction = &probe_direction;
    matte_probe.lights.emplace_back(Light{.specular = glm::vec3(0)}).sampled_direction = &probe_direction;
}

void Wavefront::run() {
    while (!paths_.empty()) {
        shade_hits();
        shade_ground();
        std::swap(paths_, next_paths_);
        next_paths_.clear();
        for (std::size_t i = 0; i < paths_.size(); ++i) {
            Path& path = paths_[i];
            const SceneHit hit =
                world_.triangles.closest_hit({path.origin, path.direction, path.skip, path.reach});
            path.placement = hit.placement;
            path.triangle = hit.triangle;
        }
    }
}

void Wavefront::shade_hits() {
    keys_.resize(paths_.size());
    used_keys_.clear();
    for (std::size_t i = 0; i < paths_.size(); ++i) {
        const Path& path = paths_[i];
        if (path.placement < 0) {
            keys_[i] = -1;
            escape(path);
            continue;
        }
        keys_[i] =
            world_.batches.batch_index_of(path.placement) * path_kind_count + (path.state & path_kind_bits);
        if (key_counts_[keys_[i]]++ == 0) used_keys_.push_back(keys_[i]);
    }

    // A counting sort, after which each count is where its key's run ends.
    std::int32_t total = 0;
    for (const std::int32_t key : used_keys_) total += std::exchange(key_counts_[key], total);
    order_.resize(total);
    for (std::size_t i = 0; i < paths_.size(); ++i) {
        if (keys_[i] >= 0) order_[key_counts_[keys_[i]]++] = std::int32_t(i);
    }

    std::int32_t start = 0;
    for (const std::int32_t key : used_keys_) {
        const std::int32_t end = std::exchange(key_counts_[key], 0);
        for (std::int32_t first = start; first < end; first += lane_count) {
            Paths packet;
            paths_.load(gather(order_.data(), min(Int::iota() + first, end - 1)), packet);
            shade_paths(*this, world_.batches.all()[key / path_kind_count], PathKind(key % path_kind_count),
                        packet, Mask::first(end - first));
        }
        start = end;
    }
}

void Wavefront::add_light(Layer layer, Int sample, Int state, const Vec3& light, Float clear, Mask lanes) {
    const Float limit = brightest_indirect_light / max_component(light);
    const Float gain = select(has_flag(state, is_limited), min(limit, world_.gain), world_.gain);
    samples_.add(layer, sample, {light * gain, clear}, lanes);
}

void Wavefront::cast(const ShadowRays& rays, Mask lanes) {
    lanes &= (max_component(rays.light) > 0) | (rays.clear > 0);
    if (none(lanes)) return;
    const auto origins = by_lane({rays.origin, rays.reach}), directions = by_lane({rays.direction, 0});
    std::array<std::uint32_t, 3> found{};
    for_each_lane(lanes & may_meet(world_.bounds, rays.origin, rays.direction), [&](int lane) {
        const SceneRay ray{origins[lane], directions[lane], 0, origins[lane].w};
        found[int(world_.triangles.obstacle(ray))] |= 1U << lane;
    });
    lanes &= !Mask::from_bits(found[int(Obstacle::opaque)]);

    Mask is_unfinished = Mask::from_bits(found[int(Obstacle::see_through)]);
    if (world_.ground) {
        const Vec3 up = world_.ground->normal;
        const Float descent = -dot(rays.direction, up),
                    altitude = dot(rays.origin, up) - world_.ground->height;
        const Mask lands =
            lanes & (!is_unfinished) & has_flag(rays.state, ends_at_sky) & (descent > 0) & (altitude > 0);
        const Vec3 position = fma(rays.direction, altitude / descent, rays.origin);
        ground_lights_.push(
            {position, rays.light, 0, rays.sample, rays.point.reversed_index, rays.point.seed, 1, 0}, lands);
        lanes &= !lands;
    }
    if (any(is_unfinished)) {
        Paths paths{};
        paths.origin = rays.origin;
        paths.direction = rays.direction;
        paths.reach = rays.reach;
        paths.throughput = rays.light;
        paths.clear = rays.clear;
        paths.state = rays.state | int(PathKind::shadow);
        paths.sample = rays.sample;
        paths.reversed_index = rays.point.reversed_index;
        paths.seed = rays.point.seed;
        go_on(paths, is_unfinished);
    }
    const Mask arrives = lanes & !is_unfinished, is_sharp = has_flag(rays.state, is_exact);
    add_light(Layer::exact, rays.sample, rays.state, rays.light, rays.clear, arrives & is_sharp);
    add_light(Layer::noisy, rays.sample, rays.state, rays.light, rays.clear, arrives & !is_sharp);
}

void Wavefront::escape(const Path& path) {
    const auto kind = PathKind(path.state & path_kind_bits);
    glm::vec4 light(path.throughput, path.clear);
    if (kind != PathKind::shadow) {
        // Alpha has no colour, so the tint of a glass is laid over the background as light.
        const float grey = least_of(path.throughput);
        const float solid_background = world_.sky_blur ? 0 : world_.background.a;
        const glm::vec3 behind =
            glm::mix(path.sky, glm::vec3(world_.background) / world_.gain, solid_background);
        light = {
            path.throughput * path.sky * (1 - path.clear) + (path.throughput - grey) * behind * path.clear,
            grey * path.clear};
    }
    if (light == glm::vec4(0)) return;
    if ((path.state & is_limited) != 0) {
        const float peak = std::max({light.x, light.y, light.z}) * world_.gain;
        if (peak > brightest_indirect_light)
            light *= glm::vec4(glm::vec3(brightest_indirect_light / peak), 1);
    }
    const glm::vec4 exposure(glm::vec3(world_.gain), 1);

    const bool is_seen = kind == PathKind::seen;
    if (const auto point =
            kind != PathKind::shadow || (path.state & ends_at_sky) != 0 ? ground_point(path) : std::nullopt) {
        if (is_seen) {
            light *= 1 - mirror_in_ground(path, *point);
            samples_.add(Layer::guide, path.sample, light * exposure);
        }
        ground_lights_.push(
            {*point, light, light.w, path.sample, path.reversed_index, path.seed, is_seen ? 4 : 1, 0});
        return;
    }
    samples_.add(is_seen || (path.state & is_exact) != 0 ? Layer::exact : Layer::noisy, path.sample,
                 light * exposure);
}

}  // namespace tessera::detail::inline TESSERA_ISA
