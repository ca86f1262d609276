#include <array>

#include <tessera/shaders/detail/beam.hpp>
#include <tessera/shaders/detail/max_component.hpp>

namespace tessera::inline TESSERA_ISA {
namespace {

/// Distances along a ray; empty unless enter < leave.
struct RayInterval {
    Float enter, leave;
};

/// Where the line `closest + t * direction` is inside the beam. `closest` is the line's nearest point to the
/// light, measured from there in beam lengths, and `direction` has unit length.
TESSERA_INLINE RayInterval inside_beam(const Vec3& closest, const Vec3& direction, const Vec3& axis,
                                       float cosine) {
    // A point p is in the cone, or in its mirror image behind the light, if (p.axis)^2 >= cosine^2 * p.p.
    // That is a quadratic in t: a t^2 + 2 b t + c >= 0.
    const Float climb = dot(direction, axis);
    const Float height = dot(closest, axis);
    const Float miss_squared = dot(closest, closest);
    const Float steepness = fma(climb, climb, -cosine * cosine);
    const Float a = select(abs(steepness) < 1e-6f, 1e-6f, steepness);
    const Float b = climb * height;
    const Float c = fma(miss_squared, -cosine * cosine, square(height));
    const Float spread = sqrt(max(fma(b, b, -a * c), 0)) / abs(a);
    const Float middle = -b / a;

    // A line steeper than the cone's side crosses it once, and stays in. Any other enters and leaves.
    const Float half_chord = sqrt(max(1 - miss_squared, 0));
    const Float enter = select(a > 0, select(climb > 0, middle + spread, -1), middle - spread);
    const Float leave = select(a > 0, select(climb > 0, 1, middle - spread), middle + spread);
    const Mask in_front = (a > 0) | (fma(middle, climb, height) > 0);
    return {max(enter, -half_chord), select(in_front, min(leave, half_chord), -1)};
}

}  // namespace

[[gnu::flatten, gnu::noinline]] Vec4 Beam::operator()(const Pixel& pixel) const {
    const PixelRays::Ray ray = rays.through(pixel);
    const Float pace = sqrt(dot(ray.direction, ray.direction));
    const Vec3 direction = ray.direction / pace;
    const Float passing = dot(light->position - ray.origin, direction);
    const Vec3 closest = fma(direction, passing, ray.origin - light->position);
    const RayInterval inside = inside_beam(closest / length, direction, -light->backwards, cosine);
    if (none(inside.enter < inside.leave)) return Vec4(0);

    // Each quarter of the pixel ends at its own surface, which keeps silhouettes smooth.
    std::array<Float, 4> surfaces;
    for (int i = 0; i < 4; ++i) {
        const Int x = pixel.x() * depth_scale + i % depth_scale;
        const Int y = pixel.y() * depth_scale + i / 2 % depth_scale;
        surfaces[i] = fma(rays.distance_at(fetch(*depths, x, y).x), pace, -passing);
    }
    const Float enter = max(inside.enter * length, fma(rays.distance_at(1), pace, -passing));
    const Float leave =
        min(inside.leave * length, max(max(surfaces[0], surfaces[1]), max(surfaces[2], surfaces[3])));
    const Mask crosses = enter < leave;
    if (none(crosses)) return Vec4(0);

    // Shafts have edges, which even steps would show as bands.
    // Jimenez's interleaved gradient noise staggers them.
    const bool has_shafts = light->shadow || light->projector;
    const int steps = has_shafts ? 32 : 12;
    const Float stagger =
        has_shafts ? fract(52.9829189f * fract(dot(pixel.position(), Vec2(0.06711056f, 0.00583715f))))
                   : Float(0.5f);
    const Float stride = select(crosses, leave - enter, 0) / steps;
    Vec3 sum(0);
    for (int i = 0; i < steps; ++i) {
        const Float start = fma(stride, i, enter);
        Float seen = 0;
        for (const Float& surface : surfaces) seen += clamp(surface - start, 0, stride);
        const Vec3 point = fma(direction, fma(stride, stagger, start), closest) + light->position;
        const LightSample sample = light->arriving_at(point, direction);
        Float amount = seen * sample.strength * saturate(fma(sample.distance, -4 / length, 4));
        if (light->shadow) amount *= light->shadow.maps()[0].visibility_in_air(point);
        sum = fma(light->tint_on(point, Vec3(0)), amount, sum);
    }
    // Blending multiplies by alpha. Using the least alpha that keeps the colour within 1 makes the beam right
    // over a transparent background too.
    const Vec3 glow = sum * (light->radiance * (density / 4));
    const Float alpha = saturate(detail::max_component(glow));
    return select(crosses & (alpha > 0), Vec4(glow / alpha, alpha), Vec4(0));
}

}  // namespace tessera::inline TESSERA_ISA
