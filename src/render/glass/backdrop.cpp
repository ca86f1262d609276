#include "render/glass/backdrop.hpp"

#include <tessera/shaders/detail/max_component.hpp>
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
/// What is seen along a ray that turns this far is so warped that half the detail will do.
constexpr AngleRange strong_bend{0.15f, 0.35f};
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
    constexpr int steps = 4;
    const Vec3 step = (end - start) * (share_within(backdrop.area, start.xy(), (end - start).xy()) / steps);
    const auto height_at = [&](int index) {
        const Vec3 point = fma(step, float(index), start);
        const Float depth = backdrop.depth_grid->depth_at(point.xy());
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
    // It reads the corners of 3 x 3 texels.
    const Texture& depths = *backdrop.depths;
    const Rect& area = backdrop.depth_area;
    const glm::ivec2 span = glm::min(glm::ivec2(area.width, area.height) - 1, 2);
    const Vec2 first =
        clamped_to({area.x, area.y, area.width - span.x, area.height - span.y},
                   fma(backdrop.screen.uv_of(pixel), Vec2(depths.width(), depths.height()), Vec2(-1)));
    const auto rows = simd::gather_rows<2>(reinterpret_cast<const float*>(depths.texels()),
                                           std::ptrdiff_t{span.y} * depths.pitch(),
                                           to_int(first.y) * depths.pitch() + to_int(first.x));
    const auto nearest_in = [&](int row) { return max(as_float(rows[row][0]), as_float(rows[row][span.x])); };
    return max(nearest_in(0), nearest_in(1)) > entry_depth;
}

/// Half of the microfacets tilt by less than GGX's alpha, and a mirrored ray turns by twice the tilt.
TESSERA_INLINE Float median_spread(Float roughness) { return 2 * square(roughness); }

/// The level of the pyramid that blurs as much as the ray has spread when it arrives. Rough glass spreads it,
/// and so does a lens, over the width of a pixel.
Float blur_level(const Backdrop& backdrop, const LeavingRay& ray, const Vec2& pixel, const Float& bend) {
    // Half of a level's weight lies within this many of its texels.
    constexpr float median_radius = 0.77f;
    // A lens turns rays by about this much of the turn of its normal. A shell, which bends none, does not.
    const Float lens_spread = ray.curvature * visible_bend(bend) * 0.5f;
    const Float spread = max(median_spread(ray.roughness) * (1 / median_radius), lens_spread);
    if (none(spread > 0)) return 0;
    const ScreenRay line(backdrop, ray);
    const Float distance = line.distance_to(backdrop.depth_grid->depth_at(pixel));
    const Float pixels =
        spread * backdrop.screen.focal_length() * (distance + ray.head_start) / line.at(distance).w;
    return select(pixels > 1, log2(pixels), 0);
}

/// Where a ray ends.
struct RayEnd {
    /// In pixels: what it hits, and what is shown, which differs if something stands before that.
    Vec2 hit, pixel;
    Mask has_moved;
    /// The angle by which it has turned, and as blur_level.
    Float bend, blur;

    [[nodiscard]] TESSERA_INLINE Float level() const { return max(blur, strong_bend(bend)); }
};

RayEnd end_of(const Backdrop& backdrop, const LeavingRay& ray) {
    if (ray.is_straight)
        return {ray.entry.xy(), ray.entry.xy(), false, 0, blur_level(backdrop, ray, ray.entry.xy(), 0)};
    const ScreenRay line(backdrop, ray);
    const Vec3 start = projected(line.origin);
    const Vec3 end = projected(line.at(line.length));
    const Mask moves = distance(start.xy(), ray.entry.xy()) + distance(end.xy(), start.xy()) > 0.05f;
    Vec2 hit = ray.entry.xy();
    Vec2 pixel = hit;
    if (any(moves)) {
        hit = select(moves, clamped_to(backdrop.area, find_hit(backdrop, start, end, ray.entry.z)), hit);
        pixel = select(is_covered(backdrop, hit, ray.entry.z), pixel, hit);
    }
    const Float bend = distance(ray.direction, ray.sight);
    return {hit, pixel, moves, bend, blur_level(backdrop, ray, pixel, bend)};
}

/// A ray that has not moved is at a pixel's centre, and needs no filter.
Vec4 sharp_color(const Backdrop& backdrop, const Vec2& pixel, Mask has_moved) {
    const Texture& picture = *backdrop.sharp_picture;
    if (none(has_moved)) return texel_under(picture, pixel);
    const Vec4 filtered =
        sample_level(picture, backdrop.screen.uv_of(pixel), 0, Sampler::bilinear(Wrap::clamp));
    return all(has_moved) ? filtered : select(has_moved, filtered, texel_under(picture, pixel));
}

Vec4 blurred_color(const Backdrop& backdrop, const Vec2& pixel, const Float& level, Mask has_moved) {
    Mask is_sharp = false;
    if (backdrop.sharp_picture != nullptr && any(level < 1))
        is_sharp = (level < 1) & backdrop.sharp_cells->holds(pixel);
    const auto from_pyramid = [&] {
        return backdrop.pyramid->color_at(pixel, max(level, backdrop.finest_level));
    };
    if (none(is_sharp)) return from_pyramid();
    const Vec4 sharp = sharp_color(backdrop, pixel, has_moved);
    if (all(is_sharp & (level == 0))) return sharp;
    const Vec4 blurred = from_pyramid();
    return select(is_sharp, select(level > 0, mix(sharp, blurred, level), sharp), blurred);
}

/// Rises to 1 as a ray nears the edge of the area, over a width that grows with how far it has come.
TESSERA_INLINE Float share_leaving(const Rect& area, const Vec2& pixel, Float travelled, Float blur_level) {
    const Vec2 inset = min(pixel - Vec2(area.x, area.y), Vec2(area.right(), area.bottom()) - pixel);
    const Float width = min(fma(travelled, 0.15f, 2 * exp2(blur_level)), travelled);
    return 1 - smoothstep(0, width + 0.01f, min(inset.x, inset.y) - 0.5f);
}

}  // namespace

[[gnu::flatten, gnu::noinline]] Seen Backdrop::look_along(const LeavingRay& ray) const {
    const RayEnd end = end_of(*this, ray);
    const Vec4 color = blurred_color(*this, end.pixel, end.level(), end.has_moved);
    Seen seen{color.rgb(), 1 - color.w};
    if (lighting->surroundings == nullptr || (ray.is_straight && all(ray.roughness == 0))) return seen;

    const Float things_lost =
        ray.is_straight ? Float(0)
                        : share_leaving(area, end.hit, distance(end.hit, ray.entry.xy()), end.blur) *
                              visible_bend(end.bend);
    const Float background_lost =
        seen.background_share * past_the_card(length(Vec2(end.bend, median_spread(ray.roughness))));
    const Float lost = fma(color.w, things_lost, background_lost);
    if (none(lost > 0)) return seen;
    const Vec3 things = fma(Vec3(background), -seen.background_share, seen.light);
    const Vec3 kept = fma(things, -things_lost, fma(Vec3(background), -background_lost, seen.light));
    seen.light = select(lost > 0, fma(surrounding_light(ray, ray.direction), lost, kept), seen.light);
    seen.background_share = select(lost > 0, seen.background_share - background_lost, seen.background_share);
    return seen;
}

[[gnu::noinline]] Vec4 Backdrop::request_of(const LeavingRay& ray, Mask wants_behind) const {
    const RayEnd end = end_of(*this, ray);
    return SharpCells::request(end.pixel, end.level() < 1, wants_behind);
}

[[gnu::flatten, gnu::noinline]] Float Backdrop::distortion_of(const LeavingRay& ray) const {
    const Float bend = distance(ray.direction, ray.sight);
    return max(visible_bend(bend), saturate(blur_level(*this, ray, ray.entry.xy(), bend)));
}

Seen Backdrop::straight_behind(const Pixel& pixel) const {
    const Vec4 color = blurred_color(*this, pixel.position(), 0, false);
    return {color.rgb(), 1 - color.w};
}

[[gnu::noinline]] Vec3 Backdrop::surrounding_light(const LeavingRay& ray, const Vec3& direction) const {
    if (lighting->surroundings == nullptr) return Vec3(0);
    // A tight curve sweeps over much of them within one pixel, and would sparkle.
    const Float roughness = saturate(max(ray.roughness, sqrt(ray.curvature * 0.5f)));
    const Vec3 light = lighting->surroundings->reflection(ray.position, direction, roughness);
    return lighting->tone_mapping_gain ? tone_map_before_exposure(light, *lighting->tone_mapping_gain)
                                       : light;
}

Vec4 Backdrop::as_output(const Seen& seen) const {
    const auto without = [&](Float background_share) {
        return max(fma(Vec3(background), -background_share, seen.light), 0);
    };
    // A colour cannot be brighter than its alpha, so a highlight on clear glass must hide some background.
    const Vec3 own = without(seen.background_share);
    const Float background_share = saturate(min(seen.background_share, 1 - gain * max_component(own)));
    return fma(Vec4(clear), background_share, Vec4(without(background_share), 1 - background_share));
}

}  // namespace tessera::detail::inline TESSERA_ISA
