#include "pipeline/color_tile.hpp"

#include "pipeline/block_copy.hpp"
#include "pipeline/pixel_formats.hpp"

namespace tessera::detail {
namespace {

/// One cell's pixels as the target stores them, with room for gather4 to read past the last.
struct alignas(64) CellWords : std::array<std::int32_t, 4 * lane_count + 4> {};

/// Adding in pairs is exact when the samples are equal, so it does not matter which cells hold them apart.
template <int Count, class Sample>
TESSERA_INLINE Vec4 sum_in_pairs(int first, Sample sample) {
    if constexpr (Count == 1) {
        return sample(first);
    } else {
        return sum_in_pairs<Count / 2>(first, sample) + sum_in_pairs<Count / 2>(first + Count / 2, sample);
    }
}

}  // namespace

void ColorTile::begin(const TileShape& shape, const Target& target) {
    shape_ = shape;
    target_ = target;
    // One cell more than needed keeps a pixel's samples out of each other's cache sets.
    cell_count_ = shape.block_count() / blocks_per_cell + 1;
    std::fill_n(states_.begin(), cell_count_ - 1, State::untouched);
    values_.clear();
    values_.resize(offset_of(0, shape.samples));
}

TESSERA_INLINE Vec4 ColorTile::load(int cell, int sample) const {
    const float* from = &values_[offset_of(cell, sample)];
    return {Float::load(from), Float::load(from + lane_count), Float::load(from + 2 * lane_count),
            Float::load(from + 3 * lane_count)};
}

TESSERA_INLINE void ColorTile::store(int cell, int sample, const Vec4& color) {
    float* to = &values_[offset_of(cell, sample)];
    color.x.store(to);
    color.y.store(to + lane_count);
    color.z.store(to + 2 * lane_count);
    color.w.store(to + 3 * lane_count);
}

[[gnu::noinline]] Vec4 ColorTile::initial_color(int cell) const {
    if (target_.load == Load::clear) {
        if (target_.image.format != PixelFormat::r32u) return target_.clear;
        return {as_float(Int(std::uint32_t(std::clamp<double>(target_.clear.x, 0, UINT32_MAX)))), 0, 0, 0};
    }
    Vec4 color;
    with_pixel_format(target_.image.format, [&]<PixelFormat Format>() {
        constexpr int words = bytes_per_pixel(Format) / 4;
        CellWords stored{};
        for (int i = 0; i < blocks_per_cell; ++i) {
            read_block<4 * words>(&stored[i * block_pixels * words], target_.image, shape_.area,
                                  shape_.corner_of(cell * blocks_per_cell + i));
        }
        color = decode<Format>(simd::gather4(stored.data(), Int::iota() * words));
    });
    return target_.unpremultiply ? Vec4(color.rgb() * color.w, color.w) : color;
}

[[gnu::noinline]] void ColorTile::prepare(int cell, bool apart) {
    if (states_[cell] == State::untouched) store(cell, 0, initial_color(cell));
    if (apart) {
        for (int sample = 1; sample < shape_.samples; ++sample) store(cell, sample, load(cell, 0));
    }
    states_[cell] = apart ? State::per_sample : State::one_sample;
}

[[gnu::flatten]] void ColorTile::write(std::span<const Span> spans, const float* planes,
                                       std::size_t plane_size) {
    for (const Span& span : spans) {
        const BlockColor color = colors_of(span, planes, plane_size);
        const int samples = open(span.block, !span.whole_pixels);
        for (int sample = 0; sample < samples; ++sample) {
            const BlockMask covered = BlockMask::from_bits(span.samples[sample]);
            float* to = sample_of(span.block, sample);
            for (const BlockFloat& channel : color) {
                select(covered, channel, BlockFloat::load(to)).store(to);
                to += lane_count;
            }
        }
    }
}

template <PixelFormat Format>
[[gnu::flatten]] void ColorTile::resolve_as(const Finish& finish) const {
    constexpr int words = bytes_per_pixel(Format) / 4;
    constexpr bool is_fixed_point =
        Format == PixelFormat::srgb8 || Format == PixelFormat::rgba8 || Format == PixelFormat::rgba15;
    const auto finished = [&](Vec4 color) {
        if (finish.apply != nullptr) {
            Vec4 changed = color;
            finish.apply(finish.function, changed);
            color = changed;
        }
        return is_fixed_point ? saturate(color) : color;
    };
    const auto pack = [&](Vec4 color, CellWords& out) {
        if (target_.unpremultiply && any(color.w < 1)) {
            const Vec3 straight = color.rgb() * select((color.w > 0) & (color.w < 1), 1 / color.w, 1);
            color = {is_fixed_point ? saturate(straight) : straight, color.w};
        }
        simd::store_interleaved<words>(encode<Format>(color).data(), out.data());
    };

    const TileShape shape = shape_;
    const ImageView image = target_.image;
    const bool clears = target_.load == Load::clear;
    CellWords cleared;
    if (clears) pack(finished(initial_color(0)), cleared);
    for (int cell = 0; cell < cell_count_ - 1; ++cell) {
        const State state = states_[cell];
        CellWords packed;
        if (state == State::per_sample && Format != PixelFormat::r32u) {
            const auto sample = [&](int index) { return finished(load(cell, index)); };
            Vec4 sum = sum_in_pairs<4>(0, sample);
            if (shape.samples == 8) sum += sum_in_pairs<4>(4, sample);
            pack(sum * (1.0f / float(shape.samples)), packed);
        } else if (state != State::untouched) {
            pack(finished(load(cell, 0)), packed);
        } else if (!clears) {
            if (finish.apply == nullptr) continue;
            pack(finished(initial_color(cell)), packed);
        }
        const CellWords& pixels = state == State::untouched && clears ? cleared : packed;
        for (int i = 0; i < blocks_per_cell; ++i) {
            write_block<4 * words>(&pixels[i * block_pixels * words], image, shape.area,
                                   shape.corner_of(cell * blocks_per_cell + i));
        }
    }
}

void ColorTile::resolve(const Finish& finish) const {
    with_pixel_format(target_.image.format, [&]<PixelFormat Format>() { resolve_as<Format>(finish); });
}

}  // namespace tessera::detail
