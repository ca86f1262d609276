// BC1 to BC5: two endpoints, and for each texel an index into a ramp between them.
#include <algorithm>

#include "io/codecs/gpu/bits.hpp"
#include "io/codecs/gpu/blocks.hpp"

namespace tessera::codecs {
namespace {

glm::ivec4 color_of_565(int packed) {
    return {replicate_bits(packed >> 11, 5, 8), replicate_bits(packed >> 5 & 63, 6, 8),
            replicate_bits(packed & 31, 5, 8), 255};
}

/// In BC1 alone, endpoints in rising order trade the fourth colour for a see-through black.
Block decode_color_ramp(const std::byte* block, bool is_bc1) {
    const int first = load_unaligned<std::uint16_t>(block);
    const int second = load_unaligned<std::uint16_t>(block + 2);
    const glm::ivec4 a = color_of_565(first);
    const glm::ivec4 b = color_of_565(second);
    const std::array<Rgba8, 4> ramp = is_bc1 && first <= second
                                          ? std::array<Rgba8, 4>{a, b, (a + b) / 2, Rgba8(0)}
                                          : std::array<Rgba8, 4>{a, b, (2 * a + b) / 3, (a + 2 * b) / 3};
    auto indices = load_unaligned<std::uint32_t>(block + 4);
    Block texels;
    for (Rgba8& texel : texels) {
        texel = ramp[indices & 3];
        indices >>= 2;
    }
    return texels;
}

/// One channel. Endpoints in rising order trade two of the eight steps for 0 and 255.
void decode_channel_ramp(const std::byte* block, bool is_signed, Block& texels, int channel) {
    const auto endpoint = [&](int index) {
        const int value = load_unaligned<std::uint8_t>(block + index);
        return is_signed ? value ^ 128 : value;
    };
    const int a = endpoint(0);
    const int b = endpoint(1);
    const int steps = a > b ? 7 : 5;
    std::array<int, 8> ramp{a, b, 0, 0, 0, 0, 0, 255};
    for (int step = 1; step < steps; ++step) ramp[step + 1] = (a * (steps - step) + b * step) / steps;

    auto indices = load_unaligned<std::uint64_t>(block) >> 16;
    for (Rgba8& texel : texels) {
        texel[channel] = std::uint8_t(ramp[indices & 7]);
        indices >>= 3;
    }
}

Block decode_channels(const std::byte* block, int channels, bool is_signed) {
    Block texels;
    texels.fill({0, 0, 0, 255});
    for (int channel = 0; channel < channels; ++channel, block += 8)
        decode_channel_ramp(block, is_signed, texels, channel);
    return texels;
}

}  // namespace

Block decode_bc1(const std::byte* block) { return decode_color_ramp(block, true); }

Block decode_bc2(const std::byte* block) {
    Block texels = decode_color_ramp(block + 8, false);
    auto alphas = load_unaligned<std::uint64_t>(block);
    for (Rgba8& texel : texels) {
        texel.a = std::uint8_t(replicate_bits(int(alphas & 15), 4, 8));
        alphas >>= 4;
    }
    return texels;
}

Block decode_bc3(const std::byte* block) {
    Block texels = decode_color_ramp(block + 8, false);
    decode_channel_ramp(block, false, texels, 3);
    return texels;
}

Block decode_bc4(const std::byte* block) { return decode_channels(block, 1, false); }
Block decode_signed_bc4(const std::byte* block) { return decode_channels(block, 1, true); }
Block decode_bc5(const std::byte* block) { return decode_channels(block, 2, false); }
Block decode_signed_bc5(const std::byte* block) { return decode_channels(block, 2, true); }

}  // namespace tessera::codecs
