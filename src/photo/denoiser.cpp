#include "photo/denoiser.hpp"

#include <tessera/shaders/tone_mapping.hpp>

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// A squared difference between normals of 1 over this, which is 9 degrees, takes a weight down to a third.
constexpr float normal_strictness = 40;

template <class Member>
TESSERA_INLINE auto member_along(const FilmPixel* row, Member FilmPixel::*member) {
    return gather_member(row, member, Int::iota());
}

/// Four members that follow each other, in one load.
TESSERA_INLINE Vec4 members_from(const float* first) {
    return gather_vec4(first, Int::iota() * int(sizeof(FilmPixel) / sizeof(float)));
}

/// Of the ratio's mean. Even samples that all agree may have missed something, so it is never quite 0.
TESSERA_INLINE Float variance_of_ratio(Float moment, Float moment_of_mean, Float guide, Float count) {
    const Float spread = fma(moment_of_mean, -0.998f, moment);
    // Evenly spread samples do better than independent ones, and more so the more there are.
    return select(guide > 0, max(spread, 0) / (guide * (count - 1)) * sqrt(4 / count), 0);
}

template <int N>
using Ratios = std::array<Float, N>;

/// A neighbour of the pixel that is being filtered.
template <int N>
struct Tap {
    /// From 0 to 1: how surely it shows the same surface.
    Float likeness;
    Ratios<N> change;
    Float variance;
};

/// A bell, from 1 at 0 down to exactly 0 at 8, that is close to exp(-x).
TESSERA_INLINE Float falloff(Float x) { return square(square(square(max(fma(x, -0.125f, 1), 0)))); }

/// The sky's shadow has no end, and where the picture cuts it off, a page of the background's colour shows a
/// box. This returns the share of the ground's light with that faint shadow faded out. Deep shadow stays.
TESSERA_INLINE Float faded_at_border(Float lit_share, const Vec2& pixel, const glm::vec2& size) {
    const float width = 0.2f * std::min(size.x, size.y);
    const Vec2 inset = min(pixel, Vec2(size - 1.0f) - pixel);
    const Float is_inside = smoothstep(0, width, inset.x) * smoothstep(0, width, inset.y);
    const Float shadow = 1 - lit_share;
    return 1 - shadow * mix(smoothstep(0.2f, 0.6f, shadow), 1, is_inside);
}

}  // namespace

template <class Visit>
void Denoiser::for_each_packet(int reach, Visit visit) const {
    const int first = (apron - reach) / lane_count * lane_count;
    for (int y = apron - reach; y < apron + size_.y + reach; ++y) {
        for (int x = first; x < apron + size_.x + reach; x += lane_count) {
            if (is_filled_[y / Film::block_size][x / Film::block_size]) visit(x, y);
        }
    }
}

void Denoiser::denoise(const Film& film, const Rect& tile, const World& world, const ImageView& picture) {
    read(film, tile);
    blur_variance(color_);
    blur_variance(clear_);
    const int count = world.settings.denoise ? int(steps.size()) : 0;
    for (int pass = 0; pass < count; ++pass) {
        filter(color_, pass);
        filter(clear_, pass);
    }
    write(film, tile, world, picture, count % 2);
}

void Denoiser::read(const Film& film, const Rect& tile) {
    constexpr int across = Film::block_size;
    size_ = {tile.width, tile.height};
    for (int top = 0; top < side; top += across) {
        for (int left = 0; left < side; left += across) {
            const glm::ivec2 corner(tile.x + left - apron, tile.y + top - apron);
            const bool is_inside = glm::clamp(corner, glm::ivec2(0), film.size() - 1) == corner;
            const Film::Block* block = is_inside ? film.block_at(corner.x, corner.y) : nullptr;
            const bool was_filled = std::exchange(is_filled_[top / across][left / across], block != nullptr);
            for (int y = 0; y < across && (block != nullptr || was_filled); ++y) {
                for (int x = 0; x < across; x += lane_count) {
                    if (block != nullptr) {
                        read_pixels(&block->pixels[Film::Block::index_of(x, y)], left + x, top + y);
                        continue;
                    }
                    for (Plane* plane : {&color_.strength, &clear_.strength, &aliasing_})
                        plane->set(left + x, top + y, 0);
                }
            }
        }
    }
}

void Denoiser::read_pixels(const FilmPixel* row, int x, int y) {
    const Vec4 noisy = members_from(&row->noisy.x), guide = members_from(&row->guide.x);
    const Vec4 normal_and_count = members_from(&row->normal.x), depth = members_from(&row->distance);
    const Float color_moment = depth.w;
    const Float clear_moment = member_along(row, &FilmPixel::clear_moment);
    const Float count = max(normal_and_count.w, 2), share = 1 / count;
    const Vec4 ratio = noisy / max(guide, 1e-20f);

    const Float color_guide = dot(guide.rgb(), Vec3(1));
    const std::array ratios{ratio.x, ratio.y, ratio.z}, guides{guide.x, guide.y, guide.z};
    const Vec3 normal = normal_and_count.xyz() * share;
    const std::array normals{normal.x, normal.y, normal.z};
    for (int i = 0; i < 3; ++i) {
        color_.copies[0][i].set(x, y, ratios[i]);
        color_.guide[i].set(x, y, guides[i] * share);
        normal_[i].set(x, y, normals[i]);
    }
    color_.copies[0][3].set(
        x, y, variance_of_ratio(color_moment, dot(noisy.rgb(), ratio.rgb()), color_guide, count));
    color_.strength.set(x, y, color_guide * share);

    clear_.copies[0][0].set(x, y, ratio.w);
    clear_.copies[0][1].set(x, y, variance_of_ratio(clear_moment, noisy.w * ratio.w, guide.w, count));
    clear_.guide[0].set(x, y, guide.w * share);
    clear_.strength.set(x, y, guide.w * share);

    distance_.set(x, y, depth.x / max(depth.z, 1));
    slope_.set(x, y, depth.y / max(depth.z, 1));
    const Float lightness_variance = max(member_along(row, &FilmPixel::lightness_squared) * share -
                                             square(member_along(row, &FilmPixel::lightness) * share),
                                         0);
    // Evenly spread samples leave an error at an edge that falls with the count to the power 3/4.
    aliasing_.set(x, y, lightness_variance * share * sqrt(share) * 0.05f);
}

/// A pixel's few samples say little about its variance, so it borrows from its neighbours. It never
/// takes less than its own, or one rare bright sample would pass for detail and stay as a speck.
template <int N>
void Denoiser::blur_variance(Signal<N>& signal) {
    for (int turn = 0; turn < 2; ++turn) {
        const Plane& from = signal.copies[turn][N];
        for_each_packet(apron, [&](int x, int y) {
            const Float own = signal.strength.at(x, y);
            if (none(own > 0)) return;
            Float sum = 0, total = 1e-30f;
            for (int tap = 0; tap < 9; ++tap) {
                const int tap_x = x + tap % 3 - 1, tap_y = y + tap / 3 - 1;
                const Float weight = min(signal.strength.at(tap_x, tap_y), own);
                sum = select(weight > 0, fma(from.at(tap_x, tap_y), weight, sum), sum);
                total += weight;
            }
            Plane& to = signal.copies[1 - turn][N];
            to.set(x, y, turn == 0 ? sum / total : max(sum / total, to.at(x, y)));
        });
    }
}

template <int N>
void Denoiser::filter(Signal<N>& signal, int pass) {
    const int step = steps[pass];
    const float noise_tolerance = tolerances[pass];
    const auto& from = signal.copies[pass % 2];
    auto& to = signal.copies[1 - pass % 2];
    // The taps share some of their noise from earlier passes, so less of it cancels than if they did not.
    const float shared_noise = pass > 0 && step < steps[pass - 1] ? 0.5f : 0.1f;
    const auto normal_at = [&](int x, int y) __attribute__((always_inline)) {
        return Vec3(normal_[0].at(x, y), normal_[1].at(x, y), normal_[2].at(x, y));
    };
    // Later passes read this far beyond the tile.
    for_each_packet(std::accumulate(steps.begin() + pass + 1, steps.end(), 0), [&](int x, int y) {
        const Float strength = signal.strength.at(x, y);
        if (none(strength > 0)) return;
        const Float inverse_strength = 1 / max(strength, 1e-20f);
        Ratios<N> own, sums, importance;
        for (int i = 0; i < N; ++i) {
            own[i] = from[i].at(x, y);
            sums[i] = 0;
            importance[i] = signal.guide[i].at(x, y) * inverse_strength;
        }
        const Float own_variance = from[N].at(x, y);
        const Vec3 normal = normal_at(x, y);
        const Float distance = distance_.at(x, y);
        const Float per_distance = 1 / max(slope_.at(x, y) * float(4 * step), 1e-30f);

        const auto read_tap = [&](int tap_x, int tap_y) __attribute__((always_inline)) {
            // A ratio to a much darker guide is mostly noise.
            Tap<N> tap{.likeness = min(signal.strength.at(tap_x, tap_y) * inverse_strength * 2, 1)};
            const Mask exists = tap.likeness > 0;
            if constexpr (N == 3) {
                const Vec3 turn = normal_at(tap_x, tap_y) - normal;
                const Float gap = min(abs(distance_.at(tap_x, tap_y) - distance) * per_distance, 4);
                tap.likeness *= falloff(fma(dot(turn, turn), normal_strictness, square(gap)));
            }
            for (int i = 0; i < N; ++i) tap.change[i] = select(exists, from[i].at(tap_x, tap_y) - own[i], 0);
            tap.variance = select(exists, from[N].at(tap_x, tap_y), 0);
            return tap;
        };
        const auto is_noise = [&](const Ratios<N>& change, Float variance) __attribute__((always_inline)) {
            Float size = 0;
            for (int i = 0; i < N; ++i) size = fma(square(change[i]), importance[i], size);
            return falloff(size / fma(variance, noise_tolerance, 1e-12f));
        };

        Float total = 1, variance = own_variance;
#pragma GCC unroll 1
        for (const glm::ivec2 way :
             {glm::ivec2(1, 0), glm::ivec2(0, 1), glm::ivec2(1, 1), glm::ivec2(1, -1)}) {
            const std::array taps{read_tap(x + way.x * step, y + way.y * step),
                                  read_tap(x - way.x * step, y - way.y * step)};
            // Opposite changes are a slope, which averaging both sides keeps. Stopping there would make
            // terraces.
            Ratios<N> bend;
            for (int i = 0; i < N; ++i) bend[i] = (taps[0].change[i] + taps[1].change[i]) * 0.5f;
            const Float as_pair =
                min(taps[0].likeness, taps[1].likeness) *
                is_noise(bend, fma(taps[0].variance + taps[1].variance, 0.25f, own_variance));
            for (const Tap<N>& tap : taps) {
                const Float alone = tap.likeness * is_noise(tap.change, tap.variance + own_variance);
                const Float share = max(alone, as_pair) * (way.x * way.y == 0 ? 0.5f : 0.25f);
                // Smaller weights would give subnormal products, which are slow.
                const Float weight = select(share > 1e-4f, share, 0);
                for (int i = 0; i < N; ++i) sums[i] = fma(tap.change[i], weight, sums[i]);
                variance = fma(tap.variance, square(weight), variance);
                total += weight;
            }
        }
        const Float scale = 1 / total;
        for (int i = 0; i < N; ++i) to[i].set(x, y, fma(sums[i], scale, own[i]));
        to[N].set(x, y, mix(variance * square(scale), own_variance, shared_noise));
    });
}

void Denoiser::write(const Film& film, const Rect& tile, const World& world, const ImageView& picture,
                     int copy) {
    const auto& color = color_.copies[copy];
    const auto& clear = clear_.copies[copy];
    const float allowed = world.settings.noise * world.settings.noise;
    for_each_packet(0, [&](int x, int y) {
        const int column = tile.x + x - apron, row = tile.y + y - apron;
        Film::Block& block = *film.block_at(column, row);
        const std::size_t first = Film::Block::index_of(column, row);
        FilmPixel* pixels = &block.pixels[first];
        const Float count = member_along(pixels, &FilmPixel::count), share = 1 / max(count, 1);
        const Vec4 exact = members_from(&pixels->exact.x) * share;
        // Something far brighter than white saturates a pixel that it hardly covers, and so gets a jagged
        // edge. Light above white is therefore dropped, unless nearly all of the pixel's samples have it.
        const Float glare = member_along(pixels, &FilmPixel::glare) * share *
                            (1 - whole_power(member_along(pixels, &FilmPixel::glaring) * share, 8));
        const Float kept =
            world.keeps_glare ? Float(1) : saturate(1 - glare / max(max_component(exact.rgb()), 1e-20f));

        const Float color_strength = color_.strength.at(x, y), clear_strength = clear_.strength.at(x, y);
        const auto filtered = [&](int i) {
            return select(color_strength > 0, color[i].at(x, y) * color_.guide[i].at(x, y), 0);
        };
        Vec3 light = exact.rgb() * kept + Vec3(filtered(0), filtered(1), filtered(2));
        Float clear_share = clear[0].at(x, y);
        if (world.ground && world.ground->fades_at_border) {
            const Vec2 pixel(to_float(Int::iota() + column), float(row));
            const Mask shows_only_ground = slope_.at(x, y) == 0;
            clear_share =
                select(shows_only_ground, faded_at_border(clear_share, pixel, film.size()), clear_share);
        }
        const Float alpha =
            saturate(1 - exact.w - select(clear_strength > 0, clear_share * clear_strength, 0));

        // About how far the display moves for a change of light.
        const Float luminance = luminance_of(light);
        const Float slope_squared = 0.25f / ((luminance + 0.01f) * square(1 + luminance));
        Float error =
            select(color_strength > 0, color[3].at(x, y) * square(color_strength / 3) * slope_squared, 0) +
            select(clear_strength > 0, clear[1].at(x, y) * square(clear_strength) * 0.25f, 0);
        // A thin thing may have slipped between the samples of a pixel beside an edge.
        Float beside = 0;
        for (int tap = 0; tap < 9; ++tap)
            beside = max(beside, aliasing_.at(x + tap % 3 - 1, y + tap / 3 - 1));
        error += max(aliasing_.at(x, y), select(count < 8, beside * 0.25f, 0));
        // Each round costs twice as much as the last, so it must have more to gain.
        const std::uint32_t wanted = ((error > allowed * max(count / 8, 1)) | Mask(allowed == 0)).bits();

        if (!block.unlit.empty()) {
            const Vec4 unlit = gather(&block.unlit[first], Int::iota()) * share;
            const Float lit = max(alpha - unlit.w, 1e-6f);
            light = fma(tone_map_neutral(light * (1 / lit)), lit, unlit.rgb());
        }
        const auto values = by_lane({light * (1 / world.gain), select(alpha > 1e-4f, alpha, 0)});
        glm::vec4* out = picture.row<glm::vec4>(row) + column;
        for (int lane = 0; lane < std::min(lane_count, tile.right() - column); ++lane) {
            out[lane] = values[lane];
            pixels[lane].is_wanted = float(wanted >> lane & 1);
        }
    });
}

}  // namespace tessera::detail::inline TESSERA_ISA
