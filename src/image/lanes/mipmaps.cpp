// Plain loops, which the compiler vectorises with the instruction set's flags.
#include "image/mipmaps.hpp"

#include <array>
#include <type_traits>

#include <tessera/simd/byte_tables.hpp>

namespace tessera {
namespace {

/// The shares of source texels 2i, 2i + 1 and 2i + 2 in texel i. Only an odd size has a third.
std::array<float, 3> box_weights(int i, int source_size) {
    if (source_size == 1) return {1, 0, 0};
    if (source_size % 2 == 0) return {0.5f, 0.5f, 0};
    const int half = source_size / 2;
    const auto total = float(source_size);
    return {float(half - i) / total, float(half) / total, float(i + 1) / total};
}

template <class Channel, int Channels>
void downsample_any_size(const SourceRows& source, int y, std::byte* out_bytes) {
    constexpr float rounding = std::is_integral_v<Channel> ? 0.5f : 0.0f;
    constexpr int stretch = 128;  // Texels of the result, whose sources fit on the stack.
    const std::array<float, 3> down = box_weights(y, source.height);
    const auto* a = reinterpret_cast<const Channel*>(source.rows[0]);
    const auto* b = down[1] > 0 ? reinterpret_cast<const Channel*>(source.rows[1]) : a;
    const auto* c = down[2] > 0 ? reinterpret_cast<const Channel*>(source.rows[2]) : a;
    auto* out = reinterpret_cast<Channel*>(out_bytes);
    const int width = level_size(source.width, 1);
    for (int first = 0; first < width; first += stretch) {
        std::array<float, std::size_t{2 * stretch + 1} * Channels> merged{};
        const int start = 2 * first * Channels;
        const int count = std::min(int(merged.size()), source.width * Channels - start);
        for (int i = start; i < start + count; ++i)
            merged[i - start] = float(a[i]) * down[0] + float(b[i]) * down[1] + float(c[i]) * down[2];

        const float* left = merged.data();
        for (int x = first; x < std::min(first + stretch, width); ++x, left += 2 * Channels) {
            const std::array<float, 3> weight = box_weights(x, source.width);
            std::array<float, Channels> mean;
            for (int i = 0; i < Channels; ++i) {
                mean[i] = left[i] * weight[0] + left[Channels + i] * weight[1] +
                          left[2 * Channels + i] * weight[2] + rounding;
            }
            for (const float value : mean) *out++ = Channel(value);
        }
    }
}

/// With even sizes, each channel is just (a + b + c + d + 2) / 4. A texel is one `Word`, of which `alternate`
/// picks every other channel, so that their sums have room to carry.
template <class Word>
void downsample_even_size(const SourceRows& source, Word alternate, std::byte* out_bytes) {
    constexpr int channel_bits = 2 * sizeof(Word);
    const Word two_in_each = Word{2} << (2 * channel_bits) | 2;
    const auto* upper = reinterpret_cast<const Word*>(source.rows[0]);
    const auto* lower = reinterpret_cast<const Word*>(source.rows[1]);
    auto* out = reinterpret_cast<Word*>(out_bytes);
    const std::size_t width = source.width / 2;
    for (std::size_t x = 0; x < width; ++x) {
        const auto mean = [&](int shift) {
            const Word sum = (upper[2 * x] >> shift & alternate) + (upper[2 * x + 1] >> shift & alternate) +
                             (lower[2 * x] >> shift & alternate) + (lower[2 * x + 1] >> shift & alternate);
            return ((sum + two_in_each) >> 2 & alternate) << shift;
        };
        out[x] = mean(0) | mean(channel_bits);
    }
}

}  // namespace

void decode_srgb_row(const SrgbTable& table, const std::byte* in, std::byte* out, int width) {
    simd::look_up_colors(table, reinterpret_cast<const std::uint8_t*>(in),
                         reinterpret_cast<std::uint16_t*>(out), width);
}

void downsample_row(const SourceRows& source, int y, std::byte* out) {
    const bool is_even = source.width % 2 == 0 && source.height % 2 == 0;
    switch (source.format) {
        case PixelFormat::rgba32f: return downsample_any_size<float, 4>(source, y, out);
        case PixelFormat::r32f: return downsample_any_size<float, 1>(source, y, out);
        case PixelFormat::rgba15:
            if (is_even) return downsample_even_size<std::uint64_t>(source, 0x0000ffff0000ffff, out);
            return downsample_any_size<std::uint16_t, 4>(source, y, out);
        default:
            if (is_even) return downsample_even_size<std::uint32_t>(source, 0x00ff00ff, out);
            return downsample_any_size<std::uint8_t, 4>(source, y, out);
    }
}

}  // namespace tessera
