// Plain loops, which the compiler vectorises with the instruction set's flags.
#include "image/mipmaps.hpp"

#include <array>
#include <type_traits>
#include <vector>

#include "loops.hpp"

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
void downsample_as(const ImageView& from, const ImageView& to) {
    constexpr float rounding = std::is_integral_v<Channel> ? 0.5f : 0.0f;
    const int row_length = from.width * Channels;
    std::vector<std::array<float, 3>> across(to.width);
    for (int x = 0; x < to.width; ++x) across[x] = box_weights(x, from.width);

    loops::parallel_for(tbb::blocked_range<int>(0, to.height, 16), [&](const tbb::blocked_range<int>& rows) {
        std::vector<float> merged(row_length + 2 * Channels);
        for (int y = rows.begin(); y < rows.end(); ++y) {
            const std::array<float, 3> down = box_weights(y, from.height);
            const Channel* a = from.row<Channel>(2 * y);
            const Channel* b = down[1] > 0 ? from.row<Channel>(2 * y + 1) : a;
            const Channel* c = down[2] > 0 ? from.row<Channel>(2 * y + 2) : a;
            for (int i = 0; i < row_length; ++i) {
                merged[i] = float(a[i]) * down[0] + float(b[i]) * down[1] + float(c[i]) * down[2];
            }
            const float* source = merged.data();
            Channel* out = to.row<Channel>(y);
            for (const std::array<float, 3> weight : across) {
                std::array<float, Channels> mean;
                for (int i = 0; i < Channels; ++i) {
                    mean[i] = source[i] * weight[0] + source[Channels + i] * weight[1] +
                              source[2 * Channels + i] * weight[2] + rounding;
                }
                for (const float value : mean) *out++ = Channel(value);
                source += 2 * Channels;
            }
        }
    });
}

}  // namespace

void downsample(const ImageView& from, const ImageView& to) {
    switch (from.format) {
        case PixelFormat::rgba15: return downsample_as<std::uint16_t, 4>(from, to);
        case PixelFormat::rgba32f: return downsample_as<float, 4>(from, to);
        case PixelFormat::r32f: return downsample_as<float, 1>(from, to);
        default: return downsample_as<std::uint8_t, 4>(from, to);
    }
}

}  // namespace tessera
