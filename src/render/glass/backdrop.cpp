#include "render/glass/backdrop.hpp"

#include <tessera/shaders/surroundings.hpp>
#include <tessera/shaders/tone_mapping.hpp>

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// Angles in radians, over which one thing gives way to another.
struct AngleRange {
    float from, to;

    TESSERA_INLINE Float operator()(Float angle) const { return smoothstep(from, to, angle); }
};

/// A ray that turns by less is as good as straight.
constexpr AngleRange visible_bend{0.02f, 0.1f};
/// The background is like a photographer's card behind the subject: a ray that turns this far passes it by,
/// and sees the surroundings. That is what outlines clear glass before a plain colour.
constexpr AngleRange past_the_card{0.35f, 0.85f};

/// A ray as a line across the picture.
struct ScreenRay {
    Vec4 origin, step;
    /// How far it is followed.
    Float length;

    ScreenRay(const Backdrop& backdrop, const LeavingRay& ray)
        : origin(ray.origin), step(backdrop.screen.step_for(ray.direction)) {
        // At a thousand times its distance from the eye, only its direction counts.
        length = backdrop.is_orthographic ? Float(backdrop.scene_size) : 1000 * origin.w;
        // One that turns back must end before it passes the eye.
        length = select(step.w < 0, min(length, -0.9f * origin.w / step.w), length);
    }

    [[nodiscard]] TESSERA_INLINE Vec4 at(Float distance) const { return fma(step, distance, origin); }
    [[nodiscard]] TESSERA_INLINE Float distance_to(Float depth) const {
        const Float closing = fma(depth, step.w, -step.z);
        return select(closing > 0, clamp(fma(-depth, origin.w, origin.z) / closing, 0, length), length);
    }
};

TESSERA_INLINE Float opaque_depth(const Backdrop& backdrop, const Vec2& pixel) {
    const Vec2 within = clamped_to(backdrop.area, pixel);
    return fetch(*backdrop.depths, to_int(within.x), to_int(within.y)).x;
}

/// The share of a step, from a point in the area, that stays in the area.
TESSERA_INLINE Float share_within(const Rect& area, const Vec2& start, const Vec2& step) {
    const auto along = [](Float from, Float change, int low, int high) {
        return select(change < 0, from - low, high - from) / max(abs(change), 1e-6f);
    };
    return saturate(
        min(along(start.x, step.x, area.x, area.right()), along(start.y, step.y, area.y, area.bottom())));
}

/// The pixel at which a ray goes behind something opaque, or else ends or leaves the area.
///
/// A picture cannot tell a ray that hits a thing from one that passes behind it, and a wrong guess would tear
/// the image. So the depths are blurred and the ray stops by degrees, which only warps it. A plane is still
/// found exactly.
Vec2 find_hit(const Backdrop& backdrop, const Vec3& start, const Vec3& end, const Float& entry_depth) {
    constexpr int steps = 5;
    const Vec3 step = (end - start) * (share_within(backdrop.area, start.xy(), (end - start).xy()) / steps);
    const Float level = log2(max(length(step.xy()) * 0.5f, 1));
    const auto height_at = [&](int index) {
        const Vec3 point = fma(step, float(index), start);
        const Float depth = backdrop.pyramid->depth_at(clamped_to(backdrop.area, point.xy()), level);
        // What stands before the glass cannot be hit, and is folded away behind it.
        return point.z - fma(max(depth - entry_depth, 0), -4, depth);
    };
    const Float stopping_rate = 0.5f / max(abs(step.z), 1e-30f);
    Float travelled = 0;
    Float going = 1;
    Float height = height_at(0);
    for (int i = 1; i <= steps && any(going > 0); ++i) {
        going *= saturate(fma(height, stopping_rate, 1));
        const Float next = height_at(i);
        const Float share_in_front = (max(height, 0) + max(next, 0)) / max(abs(height) + abs(next), 1e-30f);
        travelled = fma(going, share_in_front, travelled);
        height = next;
    }
    return fma(step.xy(), travelled, start.xy());
}

/// Whether something that stands before the glass would show in a lookup here, if only by its edge.
Mask is_covered(const Backdrop& backdrop, const Vec2& pixel, const Float& entry_depth) {
    Float nearest = 0;
    for (const glm::vec2 corner : {glm::vec2(-1, -1), glm::vec2(1, -1), glm::vec2(-1, 1), glm::vec2(1, 1)})
        nearest = max(nearest, opaque_depth(backdrop, pixel + 1.5f * corner));
    return nearest > entry_depth;
}

/// Half of the microfacets tilt by less than GGX's alpha, and a mirrored ray turns by twice the tilt.
TESSERA_INLINE Float median_spread(Float roughness) { return 2 * square(roughness); }

/// The level of the pyramid that blurs as much as the ray has spread when it arrives.
Float blur_level(const Backdrop& backdrop, const LeavingRay& ray, const ScreenRay& line, const Vec2& pixel) {
    // Half of a level's weight lies within this many of its texels.
    constexpr float median_radius = 0.77f;
    const Float spread = median_spread(ray.roughness) * (backdrop.screen.focal_length() / median_radius);
    const auto level_at = [&](Float distance) {
        return log2(max(spread * (distance + ray.head_start) / line.at(distance).w, 1));
    };
    const Float depth = opaque_depth(backdrop, pixel);
    Float level = level_at(select(depth > 0, line.distance_to(depth), line.length));
    // With the depth of one pixel, a near thing would keep a sharp outline against a blurred far one.
    for (int i = 0; i < 2; ++i) level = level_at(line.distance_to(backdrop.pyramid->depth_at(pixel, level)));
    return level;
}

Vec4 blurred_color(const Backdrop& backdrop, const Vec2& pixel, const Float& level) {
    if (backdrop.picture == nullptr || all(level >= 1)) return backdrop.pyramid->color_at(pixel, level);
    const Vec4 sharp =
        sample_level(*backdrop.picture, backdrop.screen.uv_of(pixel), 0, Sampler::bilinear(Wrap::clamp));
    if (none(level > 0)) return sharp;
    const Vec4 blurred = backdrop.pyramid->color_at(pixel, level);
    return select(level >= 1, blurred, select(level > 0, mix(sharp, blurred, level), sharp));
}

/// Rises to 1 as a ray nears the edge of the area, over a width that grows with how far it has come.
TESSERA_INLINE Float share_leaving(const Rect& area, const Vec2& pixel, Float travelled) {
    const Vec2 inset = min(pixel - Vec2(area.x, area.y), Vec2(area.right(), area.bottom()) - pixel);
    return saturate(1 - (min(inset.x, inset.y) - 0.5f) / fma(travelled, 0.2f, 0.01f));
}

}  // namespace

[[gnu::flatten, gnu::noinline]] Seen Backdrop::look_along(const LeavingRay& ray) const {
    const ScreenRay line(*this, ray);
    const Vec3 start = projected(line.origin);
    const Vec3 end = projected(line.at(line.length));
    const Mask moves = distance(start.xy(), ray.entry.xy()) + distance(end.xy(), start.xy()) > 0.05f;
    Vec2 pixel = ray.entry.xy();
    Float leaves = 0;
    if (any(moves)) {
        const Vec2 hit = clamped_to(area, find_hit(*this, start, end, ray.entry.z));
        leaves = select(moves, share_leaving(area, hit, distance(hit, pixel)), 0);
        pixel = select(moves & !is_covered(*this, hit, ray.entry.z), hit, pixel);
    }
    const Mask is_rough = ray.roughness > 0;
    const Float level = any(is_rough) ? select(is_rough, blur_level(*this, ray, line, pixel), 0) : 0;
    const Vec4 color = blurred_color(*this, pixel, level);

    const Float bend = distance(ray.direction, ray.sight);
    Seen seen{color.rgb(), 1 - color.w, max(visible_bend(bend), saturate(level))};
    if (lighting->surroundings == nullptr) return seen;

    const Float things_lost = leaves * visible_bend(bend);
    const Float background_lost = seen.open * past_the_card(length(Vec2(bend, median_spread(ray.roughness))));
    const Float lost = fma(color.w, things_lost, background_lost);
    if (none(lost > 0)) return seen;
    const Vec3 things = fma(Vec3(background), -seen.open, seen.light);
    const Vec3 kept = fma(things, -things_lost, fma(Vec3(background), -background_lost, seen.light));
    seen.light = select(lost > 0, fma(surrounding_light(ray, ray.direction), lost, kept), seen.light);
    seen.open = select(lost > 0, seen.open - background_lost, seen.open);
    return seen;
}

Seen Backdrop::straight_behind(const Pixel& pixel) const {
    const Vec4 color = fetch(*picture, pixel.x(), pixel.y());
    return {color.rgb(), 1 - color.w};
}

[[gnu::noinline]] Vec3 Backdrop::surrounding_light(const LeavingRay& ray, const Vec3& direction) const {
    if (lighting->surroundings == nullptr) return Vec3(0);
    const Vec3 light = lighting->surroundings->reflection(ray.position, direction, ray.roughness);
    return lighting->tone_mapping_gain ? tone_map_before_exposure(light, *lighting->tone_mapping_gain)
                                       : light;
}

Vec4 Backdrop::as_output(const Seen& seen) const {
    const auto without = [&](Float open) { return max(fma(Vec3(background), -open, seen.light), 0); };
    // A colour cannot be brighter than its alpha, so a highlight on clear glass must hide some background.
    const Vec3 own = without(seen.open);
    const Float open = saturate(min(seen.open, 1 - gain * max(own.x, max(own.y, own.z))));
    return fma(Vec4(clear), open, Vec4(without(open), 1 - open));
}

}  // namespace tessera::detail::inline TESSERA_ISA
