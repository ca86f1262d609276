#include <glm/matrix.hpp>

#include <tessera/error.hpp>
#include <tessera/pipeline/parallel.hpp>
#include <tessera/shaders/detail/screen_occlusion.hpp>
#include <tessera/simd/portable_math.hpp>

namespace tessera::inline TESSERA_ISA {

ImageView ScreenOcclusion::begin(const View& view, glm::ivec2 size, float radius) {
    view_ = view;
    radius_ = radius;
    if (size != size_) {
        size_ = size;
        pitch_ = packets_across() * lane_count + 2 * margin;
        const std::size_t count = std::size_t(pitch_) * (size.y + 2 * margin);
        for (auto* plane : {&normals_x_, &normals_y_, &normals_z_, &noisy_, &half_blurred_})
            plane->assign(count, 0);
        distances_.assign(count, nothing);
        result_.assign(count, {nothing, 0});
    }
    const glm::mat4& lens = view.view_to_clip;
    const bool parallel = view.is_orthographic();
    const glm::vec2 half_extent = (parallel ? 1 / radius : 1) / glm::vec2(lens[0][0], lens[1][1]);
    const glm::vec2 center = parallel ? -glm::vec2(lens[3]) : glm::vec2(lens[2]);
    texel_to_view_ = glm::vec2(2, -2) * half_extent / glm::vec2(size);
    first_texel_ = (center + glm::vec2(-1, 1)) * half_extent + 0.5f * texel_to_view_;

    eye_ = glm::inverse(glm::dmat4(view.world_to_view))[3];
    const glm::vec3 scale = glm::vec3(1.0f / texel_to_view_, -1) / radius;
    world_to_texel_ = glm::mat3(view.world_to_view);
    for (int column = 0; column < 3; ++column) world_to_texel_[column] *= scale;
    return {&distances_[index_of(0, 0)], size.x, size.y, PixelFormat::r32f,
            pitch_ * std::ptrdiff_t{sizeof(float)}};
}

void ScreenOcclusion::estimate(int samples, float strength) {
    if (samples < 1 || samples > max_samples) throw Error("SSAO needs from 1 to 64 samples");
    spiral_.resize(samples);
    for (int i = 0; i < samples; ++i) spiral_[i] = portable::golden_direction(i);

    for_each_in_parallel(0, size_.y, [&](int y) { convert_depths(y); });
    for_each_in_parallel(0, size_.y, [&](int y) {
        const Pattern pattern = pattern_of_row(y);
        for (int x = 0; x < size_.x; x += lane_count) estimate_packet(x, y, pattern, strength);
        for (int index = index_of(0, y); index < index_of(size_.x, y); index += lane_count)
            blurred(noisy_, index, 1).store(&half_blurred_[index]);
    });
    const std::size_t counts_across = packets_across() + 1;
    occluded_before_.resize(counts_across * (size_.y + 1));
    std::fill_n(occluded_before_.begin(), counts_across, 0);
    for_each_in_parallel(0, size_.y, [&](int y) {
        int* count = &occluded_before_[counts_across * (y + 1)];
        *count = 0;
        for (int index = index_of(0, y); index < index_of(size_.x, y); index += lane_count, ++count) {
            const Float occlusion = blurred(half_blurred_, index, pitch_);
            count[1] = count[0] + int{any(occlusion != 0)};
            const std::array<Int, 2> pair{as_int(Float::load(&distances_[index])), as_int(occlusion)};
            simd::store_interleaved<2>(pair.data(), reinterpret_cast<std::int32_t*>(&result_[index]));
        }
    });
    for (std::size_t i = counts_across; i < occluded_before_.size(); ++i)
        occluded_before_[i] += occluded_before_[i - counts_across];
}

/// In view space, but with +Z ahead.
TESSERA_INLINE Vec3 ScreenOcclusion::point_at(const Vec2& texel, Float distance) const {
    const Vec2 through = fma(texel, Vec2(texel_to_view_), Vec2(first_texel_));
    return {view_.is_orthographic() ? through : through * distance, distance};
}

TESSERA_INLINE Float ScreenOcclusion::texel_width(Float distance) const {
    return view_.is_orthographic() ? Float(texel_to_view_.x) : distance * texel_to_view_.x;
}

TESSERA_INLINE Vec3 ScreenOcclusion::normal_at(int index) const {
    return {Float::load(&normals_x_[index]), Float::load(&normals_y_[index]),
            Float::load(&normals_z_[index])};
}

void ScreenOcclusion::convert_depths(int y) {
    for (int x = 0; x < size_.x; x += lane_count) {
        float* texels = &distances_[index_of(x, y)];
        const Float depth = Float::load(texels);
        const Float distance = view_.distance_at(depth) * (1 / radius_);
        const Mask drawn = (depth > 0) & (Int::iota() < size_.x - x);
        select(drawn, min(distance, nothing), nothing).store(texels);
    }
}

/// Each texel of a 4 x 4 tile turns and stretches the spiral its own way; the blur then averages a tile.
ScreenOcclusion::Pattern ScreenOcclusion::pattern_of_row(int y) {
    const Float variant = to_float((Int::iota() * 4 + (y & 3) * 7) & 15) * (1.0f / 16);
    return {{cos_turns(variant), sin_turns(variant)}, fract(variant * 5) + 0.25f};
}

[[gnu::flatten]] void ScreenOcclusion::estimate_packet(int x, int y, const Pattern& pattern, float strength) {
    const int index = index_of(x, y);
    const Float distance = Float::load(&distances_[index]);
    if (none(distance < nothing)) return Float(0).store(&noisy_[index]);
    const Vec2 texel(Float::iota() + x, y);
    const Vec3 point = point_at(texel, distance);

    // The normal follows from the neighbours: on each axis, from the side whose two nearest depths
    // extrapolate best to this one, which keeps it off a silhouette. Unlike a shading normal it is true to
    // the depths, so a flat surface can never occlude itself.
    Mask has_normal = distance < nothing;
    const auto slope = [&](const glm::vec2& axis, int step) {
        const auto at = [&](int steps) { return Float::load(&distances_[index + steps * step]); };
        const Float bend_before = abs(2 * at(-1) - at(-2) - distance);
        const Float bend_after = abs(2 * at(1) - at(2) - distance);
        const Mask forwards = bend_after < bend_before;
        const Float side = select(forwards, 1.0f, -1.0f);
        has_normal &= min(bend_before, bend_after) < same_surface * texel_width(distance);
        return (point_at(fma(Vec2(axis), side, texel), select(forwards, at(1), at(-1))) - point) * side;
    };
    const Vec3 rightwards = slope({1, 0}, 1);
    const Vec3 downwards = slope({0, 1}, pitch_);
    const Vec3 normal = select(has_normal, normalize(cross(rightwards, downwards)), Vec3(0));
    normal.x.store(&normals_x_[index]);
    normal.y.store(&normals_y_[index]);
    normal.z.store(&normals_z_[index]);

    // The spiral spans half the radius: a surface that slants away needs the rest for its depth.
    const float share = 1 / float(spiral_.size());
    const Vec2 turn = pattern.turn * (min(0.5f / texel_width(distance), float(size_.y) / 4) * share);
    // Every address is found first, so that no load has to wait for its own.
    std::array<Vec2, max_samples> theres;
    std::array<simd::Indices<lane_count>, max_samples> others;
    Float steps = pattern.first_step;
    for (std::size_t i = 0; i < spiral_.size(); ++i, steps += 1) {
        const Vec2 offset = fma(turn, spiral_[i].x, Vec2(-turn.y, turn.x) * spiral_[i].y);
        const Vec2 there(clamp(round(fma(offset.x, steps, texel.x)), -1, size_.x),
                         clamp(round(fma(offset.y, steps, texel.y)), -1, size_.y));
        others[i].set(to_int_unchecked(there.y) * pitch_ + to_int_unchecked(there.x) + index_of(0, 0));
        theres[i] = there;
    }
    Float sum = 0;
    for (std::size_t i = 0; i < spiral_.size(); ++i) {
        const Vec3 to_other =
            point_at(theres[i], as_float(simd::gather4(distances_.data(), others[i])[0])) - point;
        // A horizon at some angle above a surface hides the square of its sine, of the light from that side.
        const Float apart_squared = dot(to_other, to_other);
        const Float sine_squared = square(max(dot(to_other, normal), 0)) / max(apart_squared, 1e-20f);
        constexpr float facets = 0.02f;  // Ignores the shallow creases between a smooth mesh's triangles.
        sum = fma(max(sine_squared - facets, 0), max(1 - apart_squared, 0), sum);
    }
    // Most samples lie below the horizon. This makes a crease about half dark.
    constexpr float gain = 3;
    min(sum * (gain * share * strength), 1).store(&noisy_[index]);
}

/// One direction of a blur four texels wide, which stops where depth jumps or the surface turns.
[[gnu::flatten]] Float ScreenOcclusion::blurred(const std::vector<float>& plane, int index, int step) const {
    const auto tap_at = [&](int tap) { return Float::load(&plane[index + tap * step]); };
    if (none(tap_at(-2) + tap_at(-1) + tap_at(0) + tap_at(1) + tap_at(2) > 0)) return 0;

    const Float distance = Float::load(&distances_[index]);
    const Float sharpness = (2 / same_surface) / texel_width(distance);
    const Vec3 normal = normal_at(index);
    Float sum = tap_at(0);
    Float total = 1;
    for (const int tap : {-2, -1, 1, 2}) {
        const int other = index + tap * step;
        const Float level = saturate(2 - abs(Float::load(&distances_[other]) - distance) * sharpness);
        const Float aligned = saturate(fma(dot(normal, normal_at(other)), 5, -3.5f));
        const Float weight = level * aligned * (tap % 2 == 0 ? 0.5f : 1);
        sum = fma(tap_at(tap), weight, sum);
        total += weight;
    }
    return select(distance < nothing, sum / total, 0);
}

/// Whether no texel from `first` to `last` is occluded at all.
TESSERA_INLINE bool ScreenOcclusion::is_open(glm::ivec2 first, glm::ivec2 last) const {
    first = glm::clamp(first, glm::ivec2(0), size_ - 1);
    last = glm::clamp(last, glm::ivec2(0), size_ - 1);
    const auto before = [&](int packet, int y) {
        return occluded_before_[y * (packets_across() + 1) + packet];
    };
    const int left = first.x / lane_count;
    const int right = last.x / lane_count + 1;
    return before(right, last.y + 1) - before(left, last.y + 1) ==
           before(right, first.y) - before(left, first.y);
}

/// Bilinear, among the four nearest texels that lie at the point's own depth.
[[gnu::flatten]] Float ScreenOcclusion::visibility(const Vec3& position) const {
    const Vec3 seen = world_to_texel_ * (position - eye_);
    const Float scale = view_.is_orthographic() ? Float(1) : 1 / seen.z;
    const Vec2 unclamped = fma(seen.xy(), scale, Vec2(-first_texel_ / texel_to_view_));
    const Vec2 texel(clamp(unclamped.x, -1, size_.x), clamp(unclamped.y, -1, size_.y));
    const Vec2 corner = floor(texel);
    const Vec2 far_share = texel - corner;
    const Int x = round_to_int(corner.x);
    const Int y = round_to_int(corner.y);
    if (is_open({simd::least_lane(x), simd::least_lane(y)},
                {1 - simd::least_lane(-x), 1 - simd::least_lane(-y)}))
        return 1;
    const auto [top, bottom] = simd::gather_rows<2>(result_.data(), pitch_, y * pitch_ + x + index_of(0, 0));

    const Float sharpness = scale * (1 / (same_surface * texel_to_view_.x));
    Float sum = 0;
    Float total = 1e-4f;
    const auto add = [&](Int distance, Int occlusion, Float share) {
        const Float weight = max(fma(abs(as_float(distance) - seen.z), -sharpness, 1), 0) * share;
        sum = fma(as_float(occlusion), weight, sum);
        total += weight;
    };
    const Vec2 near_share = 1 - far_share;
    add(top[0], top[1], near_share.x * near_share.y);
    add(top[2], top[3], far_share.x * near_share.y);
    add(bottom[0], bottom[1], near_share.x * far_share.y);
    add(bottom[2], bottom[3], far_share.x * far_share.y);
    return 1 - sum / total;
}

}  // namespace tessera::inline TESSERA_ISA
