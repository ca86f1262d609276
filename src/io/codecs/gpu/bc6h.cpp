// BC6H interpolates the bits of half floats as if they were integers.
#include <algorithm>
#include <cstdlib>
#include <string_view>

#include <glm/gtc/packing.hpp>

#include "io/codecs/gpu/bits.hpp"
#include "io/codecs/gpu/partition.hpp"

namespace tessera::codecs {
namespace {

/// Each mode scatters the bits of its endpoints in its own way.
struct Bc6hMode {
    struct Destination {
        std::uint8_t endpoint, channel, bit;
    };
    int code = 0;
    /// For each bit after the code.
    std::array<Destination, 75> destinations{};
    int bit_count = 0;
    /// By endpoint and channel. An endpoint narrower than the first is a difference from it.
    std::array<std::array<int, 3>, 4> widths{};

    /// In the layout, "g2:0-3" is bits 0 to 3 of the green of endpoint 2. A range may run downwards.
    constexpr Bc6hMode(int mode_code, std::string_view layout) : code(mode_code) {
        std::size_t at = 0;
        const auto number = [&] {
            int value = 0;
            for (++at; at < layout.size() && layout[at] >= '0' && layout[at] <= '9'; ++at)
                value = 10 * value + (layout[at] - '0');
            return value;
        };
        for (; at < layout.size(); ++at) {
            const std::size_t channel = std::string_view("rgb").find(layout[at]);
            const int endpoint = number();
            const int first = number();
            const int last = layout.substr(at).starts_with('-') ? number() : first;
            const int step = last < first ? -1 : 1;
            for (int bit = first; bit != last + step; bit += step) {
                destinations[bit_count++] = {std::uint8_t(endpoint), std::uint8_t(channel),
                                             std::uint8_t(bit)};
                ++widths[endpoint][channel];
            }
        }
    }

    [[nodiscard]] bool has_two_subsets() const { return widths[2][0] > 0; }
};

constexpr std::array<Bc6hMode, 14> bc6h_modes{{
    {0,
     "g2:4 b2:4 b3:4 r0:0-9 g0:0-9 b0:0-9 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 "
     "r2:0-4 b3:2 r3:0-4 b3:3"},
    {1,
     "g2:5 g3:4-5 r0:0-6 b3:0-1 b2:4 g0:0-6 b2:5 b3:2 g2:4 b0:0-6 b3:3 b3:5-4 r1:0-5 g2:0-3 g1:0-5 "
     "g3:0-3 b1:0-5 b2:0-3 r2:0-5 r3:0-5"},
    {2,
     "r0:0-9 g0:0-9 b0:0-9 r1:0-4 r0:10 g2:0-3 g1:0-3 g0:10 b3:0 g3:0-3 b1:0-3 b0:10 b3:1 b2:0-3 "
     "r2:0-4 b3:2 r3:0-4 b3:3"},
    {6,
     "r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:10 g3:4 g2:0-3 g1:0-4 g0:10 g3:0-3 b1:0-3 b0:10 b3:1 b2:0-3 "
     "r2:0-3 b3:0 b3:2 r3:0-3 g2:4 b3:3"},
    {10,
     "r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:10 b2:4 g2:0-3 g1:0-3 g0:10 b3:0 g3:0-3 b1:0-4 b0:10 b2:0-3 "
     "r2:0-3 b3:1-2 r3:0-3 b3:4-3"},
    {14,
     "r0:0-8 b2:4 g0:0-8 g2:4 b0:0-8 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 b2:0-3 "
     "r2:0-4 b3:2 r3:0-4 b3:3"},
    {18,
     "r0:0-7 g3:4 b2:4 g0:0-7 b3:2 g2:4 b0:0-7 b3:3-4 r1:0-5 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-4 b3:1 "
     "b2:0-3 r2:0-5 r3:0-5"},
    {22,
     "r0:0-7 b3:0 b2:4 g0:0-7 g2:5-4 b0:0-7 g3:5 b3:4 r1:0-4 g3:4 g2:0-3 g1:0-5 g3:0-3 b1:0-4 b3:1 "
     "b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3"},
    {26,
     "r0:0-7 b3:1 b2:4 g0:0-7 b2:5 g2:4 b0:0-7 b3:5-4 r1:0-4 g3:4 g2:0-3 g1:0-4 b3:0 g3:0-3 b1:0-5 "
     "b2:0-3 r2:0-4 b3:2 r3:0-4 b3:3"},
    {30,
     "r0:0-5 g3:4 b3:0-1 b2:4 g0:0-5 g2:5 b2:5 b3:2 g2:4 b0:0-5 g3:5 b3:3 b3:5-4 r1:0-5 g2:0-3 g1:0-5 "
     "g3:0-3 b1:0-5 b2:0-3 r2:0-5 r3:0-5"},
    {3, "r0:0-9 g0:0-9 b0:0-9 r1:0-9 g1:0-9 b1:0-9"},
    {7, "r0:0-9 g0:0-9 b0:0-9 r1:0-8 r0:10 g1:0-8 g0:10 b1:0-8 b0:10"},
    {11, "r0:0-9 g0:0-9 b0:0-9 r1:0-7 r0:11-10 g1:0-7 g0:11-10 b1:0-7 b0:11-10"},
    {15, "r0:0-9 g0:0-9 b0:0-9 r1:0-3 r0:15-10 g1:0-3 g0:15-10 b1:0-3 b0:15-10"},
}};

int sign_extended(int value, int width) { return value - (value >> (width - 1) << width); }

/// To 16 bits, or to 15 and a sign. Each step goes to the middle of its range, except for the two ends.
int widen_bc6h_endpoint(int value, int width, bool is_signed) {
    if (is_signed) value = sign_extended(value, width);
    if (width == 16 || value == 0) return value;
    const int sign_bits = is_signed ? 1 : 0;
    const int magnitude = std::abs(value);
    const int wide = magnitude >= (1 << (width - sign_bits)) - 1 ? 0xffff >> sign_bits
                                                                 : (2 * magnitude + 1) << (15 - width);
    return value < 0 ? -wide : wide;
}

std::array<glm::ivec3, 4> read_bc6h_endpoints(BlockBits& bits, const Bc6hMode& mode, bool is_signed) {
    std::array<glm::ivec3, 4> stored{};
    for (int i = 0; i < mode.bit_count; ++i) {
        const Bc6hMode::Destination& to = mode.destinations[i];
        stored[to.endpoint][to.channel] |= bits.take(1) << to.bit;
    }
    const int full_width = mode.widths[0][0];
    std::array<glm::ivec3, 4> endpoints{};
    for (int i = 0; i < (mode.has_two_subsets() ? 4 : 2); ++i) {
        for (int channel = 0; channel < 3; ++channel) {
            int value = stored[i][channel];
            if (const int width = mode.widths[i][channel]; width < full_width)
                value = int(low_bits(stored[0][channel] + sign_extended(value, width), full_width));
            endpoints[i][channel] = widen_bc6h_endpoint(value, full_width, is_signed);
        }
    }
    return endpoints;
}

/// The factor of 31 keeps the exponent below that of infinity.
float finish_bc6h_value(int value, bool is_signed) {
    const float magnitude = glm::unpackHalf1x16(std::uint16_t(std::abs(value) * 31 >> (is_signed ? 5 : 6)));
    return value < 0 ? -magnitude : magnitude;
}

HdrBlock decode_either_bc6h(const std::byte* block, bool is_signed) {
    HdrBlock texels;
    texels.fill({0, 0, 0, 1});
    BlockBits bits(block);
    const int code = bits.take(bits.peek(2) < 2 ? 2 : 5);
    const auto* mode = std::ranges::find(bc6h_modes, code, &Bc6hMode::code);
    if (mode == bc6h_modes.end()) return texels;

    const std::array<glm::ivec3, 4> endpoints = read_bc6h_endpoints(bits, *mode, is_signed);
    const Partition& partition = mode->has_two_subsets() ? bptc_two_subsets[bits.take(5)] : whole_block;
    const int index_bits = mode->has_two_subsets() ? 3 : 4;
    for (std::size_t i = 0; i < texels.size(); ++i) {
        const int weight = bptc_weight(bits.take(index_bits - partition.is_anchor[i]), index_bits);
        const int first = 2 * partition.subset[i];
        const glm::ivec3 mixed = (endpoints[first] * (64 - weight) + endpoints[first + 1] * weight + 32) >> 6;
        for (int channel = 0; channel < 3; ++channel)
            texels[i][channel] = finish_bc6h_value(mixed[channel], is_signed);
    }
    return texels;
}

}  // namespace

HdrBlock decode_bc6h(const std::byte* block) { return decode_either_bc6h(block, false); }
HdrBlock decode_signed_bc6h(const std::byte* block) { return decode_either_bc6h(block, true); }

}  // namespace tessera::codecs
