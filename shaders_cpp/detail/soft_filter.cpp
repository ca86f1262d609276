#include <algorithm>
#include <cmath>

#include <tessera/image/sampling.hpp>
#include <tessera/pipeline/parallel.hpp>
#include <tessera/shaders/detail/soft_filter.hpp>
#include <tessera/simd/portable_math.hpp>

namespace tessera::inline TESSERA_ISA {

bool SoftFilter::is_needed(const ShadowSettings& settings) {
    return settings.disc_radius > 0 || settings.receiver_plane.value_or(settings.pcf > 3);
}

int SoftFilter::reach_of(const ShadowSettings& settings) {
    return int(std::ceil(settings.disc_radius > 0 ? settings.disc_radius : float(settings.pcf) / 2)) + 2;
}

void SoftFilter::set(Texture& depths, const Rect& drawn, const ShadowSettings& settings) {
    const ImageView image = depths.view();
    depths_ = &depths;
    texels_ = image.row<float>(0);
    pitch_ = int(image.row<float>(1) - texels_);
    size_ = image.width;
    reach_ = reach_of(settings);
    box_ = settings.pcf;
    follows_receiver_ = settings.receiver_plane.value_or(true);

    // Vogel's spiral, the pattern of a sunflower's seeds, covers a disc evenly with any number of points.
    disc_.resize(settings.disc_radius > 0 ? settings.disc_taps : 0);
    for (std::size_t i = 0; i < disc_.size(); ++i) {
        disc_[i] = portable::golden_direction(i) *
                   (settings.disc_radius * std::sqrt((float(i) + 0.5f) / float(disc_.size())));
    }

    blocks_across_ = (size_ + block_size - 1) / block_size;
    blocks_.resize(std::size_t(blocks_across_) * blocks_across_);
    if (drawn.empty()) return;
    for_each_in_parallel(drawn.y / block_size, (drawn.bottom() - 1) / block_size + 1, [&](int y) {
        for (int x = drawn.x / block_size; x * block_size < drawn.right(); ++x)
            blocks_[y * blocks_across_ + x] =
                survey({x * block_size, y * block_size, block_size, block_size}, drawn);
    });
}

SoftFilter::Block SoftFilter::survey(const Rect& block, const Rect& drawn) const {
    constexpr int run_length = least_size;
    using Run = simd::FloatN<run_length>;
    const Rect area = drawn.intersect(
        {block.x - reach_, block.y - reach_, block.width + 2 * reach_, block.height + 2 * reach_});
    const auto at = [&](int x, int y) { return texels_ + std::ptrdiff_t{y} * pitch_ + x; };
    // Any slope gives a true bound. The slope between the corners gives a tight one on a flat surface.
    const float corner = *at(area.x, area.y);
    const float slope_x = (*at(area.right() - 1, area.y) - corner) / float(std::max(area.width - 1, 1));
    const float slope_y = (*at(area.x, area.bottom() - 1) - corner) / float(std::max(area.height - 1, 1));

    Run farthest = 1;
    Run closest = -1e30f;
    for (int next = area.x; next < area.right(); next += run_length) {
        const int x = std::min(next, size_ - run_length);
        const Run column = Run::iota() + x;
        Run column_farthest = 1;
        Run column_closest = -1e30f;
        for (int y = area.y; y < area.bottom(); ++y) {
            const Run depth = Run::load(at(x, y));
            column_farthest = min(column_farthest, depth);
            column_closest = max(column_closest, depth - slope_y * (float(y - block.y) + 0.5f));
        }
        const auto counts = (column >= area.x) & (column < area.right());
        farthest = select(counts, min(farthest, column_farthest), farthest);
        closest = select(
            counts, max(closest, fma(column - (float(block.x) - 0.5f), -slope_x, column_closest)), closest);
    }
    return {simd::least_lane(farthest), -simd::least_lane(-closest), slope_x, slope_y};
}

// One bilinear comparison. It reads two rows of texels, where a box from sample_compare reads at least four.
TESSERA_INLINE Float SoftFilter::hidden_at(const Receiver& receiver, const Vec2& tap) const {
    const Vec2 start = tap - 0.5f;
    const Vec2 first = floor(start);
    const Vec2 fraction = start - first;
    const Int address = round_to_int(first.y) * pitch_ + round_to_int(first.x);
    const Float first_depth = receiver.depth + dot(first + 0.5f - receiver.place, receiver.slope);
    const Float least_depth = max(receiver.depth, 0);  // Beyond the far plane, empty texels must still pass.
    const auto hidden_in_row = [&](Int row, Float left_depth) {
        const auto stored = simd::gather4(texels_, row);
        return select(as_float(stored[0]) > max(left_depth, least_depth), 1 - fraction.x, 0) +
               select(as_float(stored[1]) > max(left_depth + receiver.slope.x, least_depth), fraction.x, 0);
    };
    return fma(hidden_in_row(address + pitch_, first_depth + receiver.slope.y), fraction.y,
               hidden_in_row(address, first_depth) * (1 - fraction.y));
}

// Turning the spiral differently at each point trades the bands that so few taps would show for fine noise.
TESSERA_INLINE Float SoftFilter::hidden_in_disc(const Receiver& receiver) const {
    Int hash = as_int(receiver.place.x) * 0x2c1b3c6d + as_int(receiver.place.y) * 0x297a2d39;
    hash = (hash ^ (hash >> 15)) * 0x2c1b3c6d;
    const Float turn = to_float((hash >> 16) & 0xffff) * (1.0f / 65536);
    const Vec2 across(cos_turns(turn), sin_turns(turn));
    const Vec2 down(-across.y, across.x);
    Float hidden = 0;
    for (const glm::vec2& tap : disc_)
        hidden += hidden_at(receiver, fma(across, tap.x, fma(down, tap.y, receiver.place)));
    return hidden * (1.0f / float(disc_.size()));
}

[[gnu::flatten]] Float SoftFilter::visibility(const Vec3& point, const Vec2& slope, Mask wanted) const {
    if (none(wanted)) return 1;
    const Receiver receiver{clamp(point.xy() * size_, reach_, size_ - reach_), point.z, slope};
    const Vec2 block = floor(receiver.place * (1.0f / block_size));
    const auto words =
        simd::gather4(blocks_.data(), (round_to_int(block.y) * blocks_across_ + round_to_int(block.x)) * 4);
    const Vec2 block_slope(as_float(words[2]), as_float(words[3]));
    const Float closest = as_float(words[1]) + dot(fma(block, -block_size, receiver.place), block_slope);

    const auto most_change = [&](const Vec2& per_texel) {
        return (abs(per_texel.x) + abs(per_texel.y)) * reach_;
    };
    const Mask lit = (!wanted) | (max(point.z, 0) >= closest + most_change(block_slope - slope));
    const Mask dark = as_float(words[0]) > max(point.z + most_change(slope), 0);
    Float visible = 0;
    if (!all(lit | dark)) {
        visible = disc_.empty() ? sample_compare(*depths_, point.xy(), point.z, slope, box_)
                                : 1 - hidden_in_disc(receiver);
    }
    // The weights' sum can round to a little under the whole; full shadow is still exactly 0.
    return select(lit, 1, select(dark | (visible < 1e-5f), 0, visible));
}

}  // namespace tessera::inline TESSERA_ISA
