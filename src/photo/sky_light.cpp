#include "photo/sky_light.hpp"

#include <algorithm>

#include <glm/geometric.hpp>

#include "loops.hpp"
#include "photo/ray_scene.hpp"
#include "photo/sequence.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// Turns the lower half of an octahedron, seen from above, into the corners of a square, and back.
TESSERA_INLINE Vec2 unfolded(const Vec2& p, Mask is_below) {
    return select(is_below, Vec2(with_sign_of(1 - abs(p.y), p.x), with_sign_of(1 - abs(p.x), p.y)), p);
}

/// One number as two, by its high and its low digits.
TESSERA_INLINE Vec2 as_two_numbers(Float number) { return {number, fract(number * 4096)}; }

TESSERA_INLINE Float cubed(Float x) { return x * x * x; }

}  // namespace

SkyLight::SkyLight(const PlacedCubeMap& environment, const glm::vec3& ambient, std::span<const Light> lights,
                   const glm::vec3& ground_normal)
    : ambient_(ambient) {
    surroundings_.distant = {environment.map, environment.intensity, environment.rotation};
    for (const Light& light : lights) {
        if (light.type != LightType::hemisphere) continue;
        const glm::vec3 color = light.color * light.intensity;
        hemispheres_.push_back(
            {glm::normalize(glm::dvec3(light.up)), color * light.sky, color * light.ground});
    }
    const int map_size = environment.map != nullptr ? environment.map->size() : 0;
    cells_across_ = map_size > 128 ? 256 : 64;
    // About one sample for each texel, so that no sun is missed.
    average_cells(std::max(5 * map_size / (2 * cells_across_), 1));

    const std::size_t count = cells_.size();
    std::vector<float> solid_angles(count), light(count), on_ground(count);
    for (std::size_t first = 0; first < count; first += lane_count) {
        const Int cell = Int::iota() + int(first);
        const Vec3 point = point_in(cell, Vec2(0.5f));
        const Float solid_angle = 4 / (float(count) * cubed(length(point)));
        const Float luminance = luminance_of(gather(cells_.data(), cell).rgb());
        solid_angle.store(&solid_angles[first]);
        (luminance * solid_angle).store(&light[first]);
        (luminance * solid_angle * max(dot(normalize(point), Vec3(ground_normal)), 0))
            .store(&on_ground[first]);
    }
    light_on_ground_ = float(std::accumulate(on_ground.begin(), on_ground.end(), 0.0)) / pi;
    seen_from_ground_ = ChoiceTable(on_ground, 4 * count);

    // Surfaces find the even part of the light by themselves, so only what exceeds the mean is aimed at
    // (Karlik and others, "MIS Compensation", 2019).
    const double total = std::accumulate(light.begin(), light.end(), 0.0);
    const auto mean = float(total / std::accumulate(solid_angles.begin(), solid_angles.end(), 0.0));
    for (std::size_t i = 0; i < count; ++i) light[i] = std::max(light[i] - mean * solid_angles[i], 0.0f);
    if (!(std::accumulate(light.begin(), light.end(), 0.0) > 0.05 * total)) return;
    bright_parts_ = ChoiceTable(light, std::max<std::size_t>(count, 1 << 14));
    for (std::size_t i = 0; i < count; ++i) cells_[i].w = bright_parts_.chance_of(i);
}

Vec3 SkyLight::point_in(Int cell, const Vec2& offset) const {
    const Vec2 place = Vec2(to_float(even_bits(cell)), to_float(even_bits(cell >> 1))) + offset;
    const Vec2 in_square = fma(place, 2 / float(cells_across_), Vec2(-1));
    const Float height = 1 - abs(in_square.x) - abs(in_square.y);
    const Vec2 level = unfolded(in_square, height < 0);
    return {level.x, height, level.y};
}

void SkyLight::average_cells(int samples_across) {
    cells_.resize(std::size_t(cells_across_) * cells_across_);
    loops::parallel_for(0, int(cells_.size()) / lane_count, [&](int packet) {
        const Int cell = Int::iota() + packet * lane_count;
        Vec3 sum(0);
        for (int y = 0; y < samples_across; ++y) {
            for (int x = 0; x < samples_across; ++x)
                sum += radiance(normalize(point_in(cell, (glm::vec2(x, y) + 0.5f) / float(samples_across))));
        }
        sum /= Float(samples_across * samples_across);
        const std::array<Int, 4> words{as_int(sum.x), as_int(sum.y), as_int(sum.z), 0};
        simd::store_interleaved<4>(words.data(),
                                   reinterpret_cast<std::int32_t*>(&cells_[packet * lane_count]));
    });
}

Vec3 SkyLight::radiance(const Vec3& direction, const Float& blur) const {
    Vec3 light = ambient_;
    if (surroundings() != nullptr) light += surroundings_.reflection(Vec3(0), direction, blur);
    for (const Hemisphere& half : hemispheres_)
        light += select(dot(direction, Vec3(half.up)) > 0, Vec3(half.sky), Vec3(half.ground));
    return light;
}

// It gives the cell's mean. A sun that is smaller than a cell then adds no noise, and is blurred by a degree.
SampledLight SkyLight::sample(const Vec2& numbers) const {
    const Int index = bright_parts_.choose(numbers.x);
    const Vec4 cell = gather(cells_.data(), index);
    const Vec3 point = point_in(index, as_two_numbers(numbers.y));
    const Float distance = length(point);
    return {point * (1 / distance), cell.rgb(), cell.w * cubed(distance) * (float(cells_.size()) / 4),
            endless_reach};
}

Float SkyLight::density(const Vec3& direction) const {
    if (!has_bright_parts()) return 0;
    const Float distance = 1 / dot(abs(direction), Vec3(1));
    const Vec2 in_square = unfolded(Vec2(direction.x, direction.z) * distance, direction.y < 0);
    const auto cell_at = [&](Float x) {
        return spread_byte(clamp(to_int((x + 1) * (float(cells_across_) / 2)), 0, cells_across_ - 1));
    };
    const Float chance = simd::gather1(&cells_[0].w, (cell_at(in_square.x) | cell_at(in_square.y) << 1) << 2);
    return chance * cubed(distance) * (float(cells_.size()) / 4);
}

Vec3 SkyLight::direction_from_ground(const Vec2& numbers) const {
    if (seen_from_ground_.empty()) return {0, 1, 0};
    return normalize(point_in(seen_from_ground_.choose(numbers.x), as_two_numbers(numbers.y)));
}

}  // namespace tessera::detail::inline TESSERA_ISA
