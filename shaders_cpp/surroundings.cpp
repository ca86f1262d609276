#include <tessera/shaders/surroundings.hpp>

namespace tessera::inline TESSERA_ISA {
namespace {

/// A map looked up by direction alone gives a flat floor the same picture everywhere. Following the ray to
/// the room's wall, and looking there from where the map was taken, puts reflections in their places.
TESSERA_INLINE Vec3 box_corrected(const PlacedCubeMap& placed, const Bounds& box, const Vec3& position,
                                  const Vec3& direction) {
    const Vec3 start = min(max(position, Vec3(box.min)), Vec3(box.max));
    const auto to_wall = [](Float from, Float step, Float low, Float high) {
        return select(step < 0, from - low, high - from) / max(abs(step), 1e-20f);
    };
    const Vec3 steps = per_component(to_wall, start, direction, Vec3(box.min), Vec3(box.max));
    return fma(direction, min(min(steps.x, steps.y), steps.z), start - placed.center);
}

TESSERA_INLINE Vec3 in_map_space(const PlacedCubeMap& placed, const Vec3& direction) {
    return placed.rotation ? *placed.rotation * direction : direction;
}

/// Probes share a point by the inverse square of their distances, so that each is exact where it stands.
template <class LookUp>
TESSERA_INLINE Vec3 blend_probes(const Surroundings& surroundings, const Vec3& position, LookUp look_up) {
    const auto distant = [&] {
        const PlacedCubeMap& placed = surroundings.distant;
        return placed.map != nullptr ? look_up(placed) * placed.intensity : Vec3(0);
    };
    if (surroundings.probes.empty()) return distant();

    Vec3 sum(0);
    Float total = 1e-36f;
    Float coverage = 0;
    for (const PlacedCubeMap& probe : surroundings.probes) {
        const Float away = max(distance(position, probe.center), 1e-12f);
        const Float fade = saturate(4 - away * (4 / probe.radius));
        if (none(fade > 0)) continue;
        const Float weight = fade / square(away);
        sum = fma(look_up(probe), weight * probe.intensity, sum);
        total += weight;
        coverage = max(coverage, fade);
    }
    const Vec3 near = sum * (coverage / total);
    return all(coverage == 1) ? near : fma(distant(), 1 - coverage, near);
}

}  // namespace

[[gnu::flatten]] Vec3 Surroundings::reflection(const Vec3& position, const Vec3& direction,
                                               const Float& roughness) const {
    return blend_probes(*this, position, [&](const PlacedCubeMap& placed) {
        const Vec3 seen = placed.box ? box_corrected(placed, *placed.box, position, direction) : direction;
        return sample(*placed.map, in_map_space(placed, seen), roughness);
    });
}

[[gnu::flatten]] Vec3 Surroundings::irradiance(const Vec3& position, const Vec3& normal) const {
    return blend_probes(*this, position, [&](const PlacedCubeMap& placed) {
        return sample_irradiance(*placed.map, in_map_space(placed, normal));
    });
}

}  // namespace tessera::inline TESSERA_ISA
