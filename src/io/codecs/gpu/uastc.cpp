// UASTC, Basis Universal's codec for high quality: 19 of ASTC's modes in a simpler layout.
#include <bit>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>

#include "io/codecs/gpu/bits.hpp"
#include "io/codecs/gpu/partition.hpp"

namespace tessera::codecs {
namespace {

/// An endpoint is some plain bits, and in some modes also a digit in base 3 (a trit) or base 5 (a quint).
struct EndpointRange {
    int bits;
    int base = 1;
    /// With a digit, ASTC's terms for widening to a byte: the digit's factor, and which of the plain bits
    /// goes to each place of a 9-bit number, with a for the lowest.
    int factor = 0;
    std::string_view spread{};
};

constexpr EndpointRange range_12{2, 3, 93, "b000b0bb0"};
constexpr EndpointRange range_40{3, 5, 26, "cb0000cbc"};
constexpr EndpointRange range_48{4, 3, 22, "dcb000dcb"};
constexpr EndpointRange range_160{5, 5, 6, "edcb0000e"};
constexpr EndpointRange range_192{6, 3, 5, "fedcb000f"};

struct UastcMode {
    int code, code_bits;
    /// These speed up transcoding to other block formats.
    int hint_bits;
    int subsets;
    /// With 2, one channel has weights of its own.
    int planes;
    /// 2 is grey and alpha.
    int channels;
    EndpointRange range;
    int weight_bits;
};

constexpr std::size_t solid_mode = 8;
constexpr std::array<UastcMode, 19> uastc_modes{{
    {0x01, 4, 15, 1, 1, 3, range_192, 4},  // 0
    {0x35, 6, 15, 1, 1, 3, {8}, 2},        // 1
    {0x1d, 5, 15, 2, 1, 3, {4}, 3},        // 2
    {0x03, 5, 15, 3, 1, 3, range_12, 2},   // 3
    {0x13, 5, 15, 2, 1, 3, range_40, 2},   // 4
    {0x0b, 5, 15, 1, 1, 3, {8}, 3},        // 5
    {0x1b, 5, 15, 1, 2, 3, range_160, 2},  // 6
    {0x07, 5, 15, 2, 1, 3, range_40, 2},   // 7
    {0x17, 5, 0, 1, 1, 4, {8}, 0},         // 8
    {0x0f, 5, 23, 2, 1, 4, {4}, 2},        // 9
    {0x02, 3, 17, 1, 1, 4, range_48, 4},   // 10
    {0x00, 2, 17, 1, 2, 4, range_48, 2},   // 11
    {0x06, 3, 17, 1, 1, 4, range_192, 3},  // 12
    {0x1f, 5, 23, 1, 2, 4, {8}, 1},        // 13
    {0x0d, 5, 23, 1, 1, 4, {8}, 2},        // 14
    {0x05, 7, 23, 1, 1, 2, {8}, 4},        // 15
    {0x15, 6, 23, 2, 1, 2, {8}, 2},        // 16
    {0x25, 6, 23, 1, 2, 2, {8}, 2},        // 17
    {0x09, 4, 15, 1, 1, 3, {5}, 5},        // 18
}};

/// By the digit followed by the plain bits.
constexpr std::array<std::uint8_t, 256> endpoint_bytes(const EndpointRange& range) {
    std::array<std::uint8_t, 256> bytes{};
    for (int stored = 0; stored < range.base << range.bits; ++stored) {
        int spread = 0;
        for (const char bit : range.spread)
            spread = 2 * spread + (bit == '0' ? 0 : stored >> (bit - 'a') & 1);
        const int lower_half = ((stored >> range.bits) * range.factor + spread) >> 2;
        bytes[stored] = std::uint8_t(range.base == 1   ? replicate_bits(stored, range.bits, 8)
                                     : stored % 2 == 0 ? lower_half
                                                       : 255 - lower_half);
    }
    return bytes;
}

/// The second endpoint's share, out of 64, by the stored index.
constexpr std::array<std::uint16_t, 32> uastc_weights(int bits) {
    std::array<std::uint16_t, 32> weights{};
    for (int index = 0; index < 1 << bits; ++index) {
        const int weight = replicate_bits(index, bits, 6);
        weights[index] = std::uint16_t(weight > 32 ? weight + 1 : weight);
    }
    return weights;
}

Block solid_block(const Rgba8& color) {
    Block texels;
    texels.fill(color);
    return texels;
}

Block invalid_uastc_block(BlockBits /*bits*/) { return solid_block({255, 0, 255, 255}); }

/// Null if the block names a partition that does not exist.
template <std::size_t number>
const Partition* read_uastc_partition(BlockBits& bits) {
    constexpr int subsets = uastc_modes[number].subsets;
    if (subsets == 1) return &whole_block;
    std::span<const Partition> table = uastc_two_subsets;
    if (number == 7) table = uastc_mode_7_subsets;
    if (subsets == 3) table = uastc_three_subsets;
    const std::size_t index = bits.take(subsets == 3 ? 4 : 5);
    return index < table.size() ? &table[index] : nullptr;
}

/// By subset, then channel, then low and high. All the digits come first, five trits or three quints to a
/// field.
template <std::size_t number>
auto read_uastc_endpoints(BlockBits& bits) {
    constexpr UastcMode mode = uastc_modes[number];
    constexpr int count = 2 * mode.subsets * mode.channels;
    constexpr int base = mode.range.base;
    std::array<int, count> values{};
    if constexpr (base > 1) {
        constexpr int digits_in_field = base == 3 ? 5 : 3;
        // By the number of digits, since the last field may hold fewer.
        constexpr auto field_bits = base == 3 ? std::array{0, 2, 4, 5, 7, 8} : std::array{0, 3, 5, 7, 0, 0};
        unsigned field = 0;
        for (int i = 0; i < count; ++i, field /= base) {
            if (i % digits_in_field == 0) field = bits.take(field_bits[std::min(count - i, digits_in_field)]);
            values[i] = int(field % base);
        }
    }
    static constexpr std::array<std::uint8_t, 256> bytes = endpoint_bytes(mode.range);
    for (int& value : values) value = bytes[value << mode.range.bits | bits.take(mode.range.bits)];
    return values;
}

/// Red, green, blue and alpha, with room for their products with a weight.
using WideColor = std::array<std::uint16_t, 4>;

/// `values` is one subset's, and `end` is 0 for its low endpoint or 1 for its high one.
WideColor uastc_endpoint(const int* values, int channels, int end) {
    const auto value = [&](int channel) { return std::uint16_t(values[2 * channel + end]); };
    if (channels == 2) return {value(0), value(0), value(0), value(1)};
    return {value(0), value(1), value(2), channels == 4 ? value(3) : std::uint16_t{255}};
}

/// Each channel of each texel, so that one loop can mix them all in vector registers.
struct UnmixedBlock {
    std::array<std::uint16_t, sizeof(Block)> low, high, weight;

    void set(std::size_t texel, const WideColor& from, const WideColor& to, const WideColor& share) {
        std::memcpy(&low[4 * texel], from.data(), sizeof from);
        std::memcpy(&high[4 * texel], to.data(), sizeof to);
        std::memcpy(&weight[4 * texel], share.data(), sizeof share);
    }

    /// ASTC widens the endpoints to 16 bits and keeps the top byte of their mix: (257 * sum + 32) >> 14.
    /// This is the same, and needs no more than 16 bits.
    [[nodiscard]] Block mix() const {
        std::array<std::uint8_t, sizeof(Block)> bytes;
        for (std::size_t i = 0; i < bytes.size(); ++i) {
            const auto sum = std::uint16_t(low[i] * (64 - weight[i]) + high[i] * weight[i]);
            bytes[i] = std::uint8_t(std::uint16_t(sum + (std::uint16_t(sum + 32) >> 8)) >> 6);
        }
        return std::bit_cast<Block>(bytes);
    }
};

/// A template, so that the widths of each mode's fields are constants.
template <std::size_t number>
Block decode_uastc_mode(BlockBits bits) {
    constexpr UastcMode mode = uastc_modes[number];
    bits.take(mode.code_bits + mode.hint_bits);
    if constexpr (number == solid_mode) {
        return solid_block({bits.take(8), bits.take(8), bits.take(8), bits.take(8)});
    } else {
        const Partition* partition = read_uastc_partition<number>(bits);
        if (partition == nullptr) return invalid_uastc_block(bits);
        const int second_plane = mode.planes == 2 && mode.channels > 2 ? bits.take(2) : 3;
        WideColor in_second_plane{};
        in_second_plane[second_plane] = 1;

        const auto values = read_uastc_endpoints<number>(bits);
        std::array<WideColor, mode.subsets> low, high;
        for (int subset = 0; subset < mode.subsets; ++subset) {
            low[subset] = uastc_endpoint(&values[2 * mode.channels * subset], mode.channels, 0);
            high[subset] = uastc_endpoint(&values[2 * mode.channels * subset], mode.channels, 1);
        }

        static constexpr std::array<std::uint16_t, 32> weights = uastc_weights(mode.weight_bits);
        UnmixedBlock unmixed;
        for (std::size_t texel = 0; texel < partition->subset.size(); ++texel) {
            const int width = mode.weight_bits - partition->is_anchor[texel];
            const std::uint16_t first = weights[bits.take(width)];
            const std::uint16_t second = mode.planes == 2 ? weights[bits.take(width)] : first;
            WideColor share;
            for (int i = 0; i < 4; ++i)
                share[i] = std::uint16_t(first + in_second_plane[i] * (second - first));
            unmixed.set(texel, low[partition->subset[texel]], high[partition->subset[texel]], share);
        }
        return unmixed.mix();
    }
}

constexpr int longest_mode_code = 7;

/// By the first bits of a block.
template <std::size_t... numbers>
constexpr auto uastc_decoders(std::index_sequence<numbers...>) {
    using Decoder = Block (*)(BlockBits);
    constexpr std::array<Decoder, sizeof...(numbers)> by_mode{decode_uastc_mode<numbers>...};
    std::array<Decoder, 1 << longest_mode_code> decoders{};
    decoders.fill(invalid_uastc_block);
    for (std::size_t number = 0; number < by_mode.size(); ++number) {
        const UastcMode& mode = uastc_modes[number];
        for (int start = mode.code; start < int(decoders.size()); start += 1 << mode.code_bits)
            decoders[start] = by_mode[number];
    }
    return decoders;
}

}  // namespace

Block decode_uastc(const std::byte* block) {
    static constexpr auto decoders = uastc_decoders(std::make_index_sequence<uastc_modes.size()>());
    const BlockBits bits(block);
    return decoders[bits.peek(longest_mode_code)](bits);
}

}  // namespace tessera::codecs
