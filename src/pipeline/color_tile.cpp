#include "pipeline/color_tile.hpp"

#include "pipeline/block_copy.hpp"
#include "pipeline/pixel_formats.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// Adding in pairs is exact when the samples are equal. So a pixel resolves to the same bits whether its cell
/// stores one sample or all of them.
template <int Count, class Sample>
TESSERA_INLINE Vec4 sum_in_pairs(int first, Sample sample) {
    if constexpr (Count == 1) {
        return sample(first);
    } else {
        return sum_in_pairs<Count / 2>(first, sample) + sum_in_pairs<Count / 2>(first + Count / 2, sample);
    }
}

Vec4 clear_color(const Target& target) {
    if (target.image.format != PixelFormat::r32u) return target.clear;
    return {as_float(Int(std::uint32_t(std::clamp<double>(target.clear.x, 0, UINT32_MAX)))), 0, 0, 0};
}

}  // namespace

void ColorTile::begin(const TileShape& shape, const Target& target, const Finish& finish, bool blends) {
    shape_ = shape;
    target_ = target;
    finish_ = finish;
    pixels_.clear();
    is_clamped_ = holds_fixed_point(target.image.format) && finish.apply == nullptr;
    encodes_at_once_ = shape.samples == 1 && !blends && target.samples == nullptr &&
                       bytes_per_pixel(target.image.format) == 4 &&
                       (target.load == Load::clear || (finish.apply == nullptr && !target.unpremultiply));
    if (encodes_at_once_) return;
    // One cell more than needed keeps a pixel's samples out of each other's cache sets.
    cell_count_ = shape.block_count() / blocks_per_cell + 1;
    std::fill_n(states_.begin(), cell_count_ - 1, State::untouched);
    values_.clear();
    values_.resize(offset_of(0, shape.samples));
    if (target.samples == nullptr || target.load == Load::clear) return;
    // Every pixel is then resolved from its samples, so what the image holds is not needed.
    target_.load = Load::clear;
    if (target.image.format == PixelFormat::r32u) return read_kept_samples<PixelFormat::r32u>();
    read_kept_samples<PixelFormat::rgba32f>();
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

void ColorTile::need_pixels() {
    if (!pixels_.empty()) return;
    with_pixel_format(target_.image.format, [&]<PixelFormat Format>() {
        constexpr int words = Encoder<Format>::words;
        // The spare words are for gather4 to read.
        const std::size_t size = std::size_t(shape_.block_count()) * block_pixels * words;
        pixels_.resize(size + 4);
        std::int32_t* const first = pixels_.data();
        const Encoder<Format> encoder{finish_, target_.unpremultiply};
        encoder.pack(encoder.finished(clear_color(target_)), first);
        const BlockInt cleared = BlockInt::load(first);
        for (std::size_t i = 0; i < size; i += block_pixels) cleared.store(first + i);
        if (target_.load == Load::keep)
            read_blocks<4 * words>(first, 4 * words * block_pixels, target_.image, shape_);
    });
}

[[gnu::noinline]] Vec4 ColorTile::initial_color(int cell) {
    if (target_.load == Load::clear) return clear_color(target_);
    need_pixels();
    Vec4 color;
    with_pixel_format(target_.image.format, [&]<PixelFormat Format>() {
        color = decode<Format>(
            simd::gather4(pixels_.data(), (Int::iota() + cell * lane_count) * Encoder<Format>::words));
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

void ColorTile::write(std::span<const Span> spans, const float* planes, std::size_t plane_size) {
    if (!encodes_at_once_) return write_floats(spans, planes, plane_size);
    need_pixels();
    with_pixel_format(target_.image.format, [&]<PixelFormat Format>() {
        if constexpr (Encoder<Format>::words == 1) write_encoded<Format>(spans, planes, plane_size);
    });
}

template <PixelFormat Format>
[[gnu::flatten]] void ColorTile::write_encoded(std::span<const Span> spans, const float* planes,
                                               std::size_t plane_size) {
    const Encoder<Format> encoder{finish_, target_.unpremultiply};
    const std::size_t count = spans.back().first_pixel + std::popcount(spans.back().pixels);
    float* const encoded = encoded_.room_for(count + lane_count);
    for (std::size_t i = 0; i < count; i += lane_count) {
        const auto channel = [&](std::size_t c) { return Float::load(planes + c * plane_size + i); };
        encoder.pack(encoder.finished({channel(0), channel(1), channel(2), channel(3)}),
                     reinterpret_cast<std::int32_t*>(encoded + i));
    }
    std::int32_t* const pixels = pixels_.data();
    for (const Span& span : spans) {
        std::int32_t* to = pixels + std::ptrdiff_t{span.block} * block_pixels;
        const BlockFloat values = span.unpack(encoded);
        select(BlockMask::from_bits(span.samples[0]), as_int(values), BlockInt::load(to)).store(to);
    }
}

[[gnu::flatten]] void ColorTile::write_floats(std::span<const Span> spans, const float* planes,
                                              std::size_t plane_size) {
    const std::size_t sample_stride = offset_of(0, 1);
    for (const Span& span : spans) {
        const int samples = open(span.block, !span.whole_pixels);
        const BlockColor color = colors_of(span, planes, plane_size);
        float* to = sample_of(span.block, 0);
        for (int sample = 0; sample < samples; ++sample, to += sample_stride) {
            const BlockMask covered = BlockMask::from_bits(span.samples[sample]);
            for (int c = 0; c < 4; ++c)
                select(covered, color[c], BlockFloat::load(to + c * lane_count)).store(to + c * lane_count);
        }
    }
}

template <PixelFormat Format>
[[gnu::flatten]] void ColorTile::encode_cells() {
    const Encoder<Format> encoder{finish_, target_.unpremultiply};
    const bool changes_untouched = target_.load == Load::keep && finish_.apply != nullptr;
    // Multiplying by alpha and dividing again loses colour, so pixels that nothing changed are left alone.
    const bool keeps_straight = target_.load == Load::keep && !changes_untouched && target_.unpremultiply;
    for (int cell = 0; cell < cell_count_ - 1; ++cell) {
        if (states_[cell] == State::untouched) {
            if (!changes_untouched) continue;
            prepare(cell, false);
        }
        const auto sample = [&](int index) { return encoder.finished(load(cell, index)); };
        Vec4 mean;
        if (states_[cell] == State::per_sample && Format != PixelFormat::r32u) {
            mean = sum_in_pairs<4>(0, sample);
            if (shape_.samples == 8) mean += sum_in_pairs<4>(4, sample);
            mean *= 1.0f / float(shape_.samples);
        } else {
            mean = sample(0);
        }
        std::int32_t* out = &pixels_[std::size_t(cell) * lane_count * encoder.words];
        if (keeps_straight) [[unlikely]] {
            const Vec4 before = initial_color(cell);
            const auto differ = [](Float a, Float b) { return as_int(a) != as_int(b); };
            encoder.pack_some(mean,
                              differ(mean.x, before.x) | differ(mean.y, before.y) | differ(mean.z, before.z) |
                                  differ(mean.w, before.w),
                              out);
        } else {
            encoder.pack(mean, out);
        }
    }
}

template <PixelFormat Format>
void ColorTile::read_kept_samples() {
    constexpr int words = Encoder<Format>::words;
    // The spare words are for gather4 to read.
    one_sample_.resize(std::size_t(shape_.block_count()) * block_pixels * words + 4);
    std::ranges::fill(one_sample_, 0);
    for (int sample = 0; sample < shape_.samples; ++sample) {
        read_blocks<4 * words>(one_sample_.data(), 4 * words * block_pixels, target_.samples->view(sample),
                               shape_);
        for (int cell = 0; cell < cell_count_ - 1; ++cell) {
            const Int first_word = (Int::iota() + cell * lane_count) * words;
            store(cell, sample, decode<Format>(simd::gather4(one_sample_.data(), first_word)));
        }
    }
    std::fill_n(states_.begin(), cell_count_ - 1, shape_.samples > 1 ? State::per_sample : State::one_sample);
}

template <PixelFormat Format>
void ColorTile::write_kept_samples() {
    constexpr int words = Encoder<Format>::words;
    one_sample_.resize(std::size_t(shape_.block_count()) * block_pixels * words);
    for (int sample = 0; sample < shape_.samples; ++sample) {
        for (int cell = 0; cell < cell_count_ - 1; ++cell) {
            if (states_[cell] == State::untouched) prepare(cell, false);
            const Vec4 color = load(cell, states_[cell] == State::per_sample ? sample : 0);
            simd::store_interleaved<words>(encode<Format>(color).data(),
                                           &one_sample_[std::size_t(cell) * lane_count * words]);
        }
        write_blocks<4 * words>(one_sample_.data(), 4 * words * block_pixels, target_.samples->view(sample),
                                shape_);
    }
}

void ColorTile::resolve() {
    if (target_.samples != nullptr && target_.image.format == PixelFormat::r32u) {
        write_kept_samples<PixelFormat::r32u>();
    } else if (target_.samples != nullptr) {
        write_kept_samples<PixelFormat::rgba32f>();
    }
    with_pixel_format(target_.image.format, [&]<PixelFormat Format>() {
        if (target_.load == Load::clear) need_pixels();
        if (!encodes_at_once_) encode_cells<Format>();
        constexpr int bytes = bytes_per_pixel(Format);
        if (!pixels_.empty())
            write_blocks<bytes>(pixels_.data(), bytes * block_pixels, target_.image, shape_);
    });
}

}  // namespace tessera::detail::inline TESSERA_ISA
