// Appendices A and B of KHR_meshopt_compression. A stream is blocks of up to 256 elements. A block stores,
// for each byte of an element in turn, its changes from element to element, in groups of 16 that share a bit
// width.
#include "io/gltf/meshopt_attributes.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <type_traits>

namespace tessera::gltf {
namespace {

constexpr std::size_t deltas_per_group = 16;
constexpr std::size_t most_block_elements = 256;
/// The tail is padded to the size of the largest group, so a group that starts before it can be read
/// unchecked.
constexpr std::size_t least_tail_bytes = 24;

/// The deltas of one byte of the element, over a block.
using ByteDeltas = std::array<std::uint8_t, most_block_elements>;

/// Returns the end of the group. A value of all ones stands for a whole byte, which follows the packed bits.
template <unsigned Bits>
const std::uint8_t* unpack_group(const std::uint8_t* packed, std::uint8_t* deltas) {
    constexpr unsigned sentinel = (1U << Bits) - 1;
    const std::uint8_t* whole = packed + deltas_per_group * Bits / 8;
#pragma GCC unroll 16
    for (unsigned i = 0; i < deltas_per_group; ++i) {
        const unsigned shift = Bits == 1 ? i % 8 : 8 - Bits - i * Bits % 8;
        const unsigned value = (packed[i * Bits / 8] >> shift) & sentinel;
        // Without a branch, since the processor could not predict where sentinels are.
        const unsigned is_sentinel = (value + 1) >> Bits;
        deltas[i] = std::uint8_t(value ^ ((value ^ *whole) & (0U - is_sentinel)));
        whole += is_sentinel;
    }
    return whole;
}

/// The blocks of a stream, without its tail.
class DeltaReader {
public:
    explicit DeltaReader(std::span<const std::uint8_t> blocks)
        : at_(blocks.data()), end_(blocks.data() + blocks.size()) {}

    [[nodiscard]] bool is_at_end() const { return at_ == end_; }

    /// Null if there are not so many bytes left.
    const std::uint8_t* take(std::size_t bytes) {
        if (end_ - at_ < std::ptrdiff_t(bytes)) return nullptr;
        at_ += bytes;
        return at_ - bytes;
    }

    /// `control` is the byte's two bits of the block's header.
    bool read(unsigned control, std::size_t count, ByteDeltas& deltas) {
        constexpr unsigned all_zero = 2, literal = 3;
        if (control == all_zero) {
            deltas.fill(0);
            return true;
        }
        const std::size_t groups = (count + deltas_per_group - 1) / deltas_per_group;
        const std::uint8_t* first = take(control == literal ? count : (groups + 3) / 4);
        if (first == nullptr) return false;
        if (control == literal) {
            std::copy_n(first, count, deltas.begin());
            return true;
        }
        for (std::size_t group = 0; group < groups && at_ <= end_; ++group) {
            std::uint8_t* out = &deltas[group * deltas_per_group];
            // Control 0 offers widths of 0, 1, 2 and 4 bits, and control 1 those of 1, 2, 4 and 8.
            switch (control + ((first[group / 4] >> (group % 4 * 2)) & 3)) {
                case 0: std::fill_n(out, deltas_per_group, 0); break;
                case 1: at_ = unpack_group<1>(at_, out); break;
                case 2: at_ = unpack_group<2>(at_, out); break;
                case 3: at_ = unpack_group<4>(at_, out); break;
                default: std::copy_n(at_, deltas_per_group, out); at_ += deltas_per_group;
            }
        }
        return at_ <= end_;
    }

private:
    const std::uint8_t* at_;
    const std::uint8_t* end_;
};

/// Adds zigzag-encoded deltas to the bytes, or the halves, of a word. No carry crosses from one to the next.
template <unsigned Bits>
std::uint32_t add_zigzag(std::uint32_t word, std::uint32_t zigzag) {
    constexpr std::uint32_t ones = (1U << Bits) - 1;
    constexpr std::uint32_t low_bits = UINT32_MAX / ones;
    constexpr std::uint32_t high_bits = low_bits << (Bits - 1);
    const std::uint32_t deltas = ((zigzag >> 1) & ~high_bits) ^ ((zigzag & low_bits) * ones);
    return ((word & ~high_bits) + (deltas & ~high_bits)) ^ ((word ^ deltas) & high_bits);
}

/// A channel is four bytes of each element. `word` is its latest value. False for a mode that does not exist.
bool apply_deltas(std::uint8_t mode, const std::array<ByteDeltas, 4>& deltas, std::size_t count,
                  std::size_t stride, std::uint32_t& word, std::byte* out) {
    const auto each = [&](const auto& step) {
        std::uint32_t value = word;
        for (std::size_t i = 0; i < count; ++i) {
            value = step(value, deltas[0][i] | deltas[1][i] << 8 | deltas[2][i] << 16 |
                                    std::uint32_t{deltas[3][i]} << 24);
            std::memcpy(out + i * stride, &value, sizeof value);
        }
        word = value;
        return true;
    };
    if (mode == 0)
        return each([](std::uint32_t value, std::uint32_t delta) { return add_zigzag<8>(value, delta); });
    if (mode == 1)
        return each([](std::uint32_t value, std::uint32_t delta) { return add_zigzag<16>(value, delta); });
    return mode % 16 == 2 && each([rotation = mode / 16](std::uint32_t value, std::uint32_t delta) {
               return value ^ std::rotr(delta, rotation);
           });
}

template <class Component>
void colors_from_ycocg(std::span<std::byte> colors) {
    using Signed = std::make_signed_t<Component>;
    constexpr float full = std::numeric_limits<Component>::max();
    std::array<Component, 4> color{};
    for (std::size_t at = 0; at < colors.size(); at += sizeof color) {
        std::memcpy(color.data(), &colors[at], sizeof color);
        // The highest bit that is set in alpha tells how many bits each component has.
        const int largest = int(2 * std::bit_floor(color[3] | 1U) - 1);
        // NOLINTNEXTLINE(bugprone-signed-char-misuse): these are numbers, not characters
        const int luma = color[0], orange = Signed(color[1]), green = Signed(color[2]);
        const int alpha = color[3] & (largest >> 1);
        const std::array rgba{luma + orange - green, luma + green, luma - orange - green,
                              alpha << 1 | (alpha & 1)};
        const float scale = full / float(largest);
        for (std::size_t i = 0; i < 4; ++i)
            color[i] = Component(std::clamp(float(rgba[i]) * scale + 0.5f, 0.0f, full));
        std::memcpy(&colors[at], color.data(), sizeof color);
    }
}

}  // namespace

bool decode_attributes_version_1(std::span<const std::uint8_t> stream, std::size_t stride,
                                 std::span<std::byte> out) {
    const std::size_t channels = stride / 4;
    const std::size_t tail = std::max(stride + channels, least_tail_bytes);
    if (stream.size() < 1 + tail) return false;
    DeltaReader reader(stream.subspan(1, stream.size() - 1 - tail));
    // The stream ends with the element that the first deltas start from, and each channel's mode.
    const std::span modes = stream.last(channels);
    std::array<std::uint32_t, 64> words{};
    std::memcpy(words.data(), stream.last(stride + channels).data(), stride);

    const std::size_t count = out.size() / stride;
    const std::size_t block_size =
        std::min(8192 / stride / deltas_per_group * deltas_per_group, most_block_elements);
    std::array<ByteDeltas, 4> deltas{};
    for (std::size_t first = 0; first < count; first += block_size) {
        const std::size_t elements = std::min(block_size, count - first);
        const std::uint8_t* controls = reader.take(channels);
        if (controls == nullptr) return false;
        for (std::size_t channel = 0; channel < channels; ++channel) {
            for (unsigned byte = 0; byte < 4; ++byte) {
                if (!reader.read((controls[channel] >> (2 * byte)) & 3, elements, deltas[byte])) return false;
            }
            if (!apply_deltas(modes[channel], deltas, elements, stride, words[channel],
                              &out[first * stride + 4 * channel]))
                return false;
        }
    }
    return reader.is_at_end();
}

void decode_color_filter(std::span<std::byte> colors, std::size_t stride) {
    stride == 4 ? colors_from_ycocg<std::uint8_t>(colors) : colors_from_ycocg<std::uint16_t>(colors);
}

}  // namespace tessera::gltf
