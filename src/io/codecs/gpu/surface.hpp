// One 2D image in a GPU's own layout, as KTX2 and DDS files hold them.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <variant>

#include "io/codecs/codec.hpp"
#include "io/codecs/gpu/blocks.hpp"

namespace tessera::codecs {

/// How many rows one thread decodes at a time: whole blocks, and few enough to stay in the cache.
inline constexpr int texture_strip_rows = 4 * block_side;

struct BlockFormat {
    int bytes;
    /// How many of red, green, blue and alpha it fills.
    int channels;
    std::variant<Block (*)(const std::byte*), HdrBlock (*)(const std::byte*)> decode;
};

/// Texels that are stored one by one.
struct PlainFormat {
    enum class Numbers : std::uint8_t {
        unorm,   ///< From 0 to 1.
        floats,  ///< Of 32 or 16 bits, or of 11 or 10 with no sign.
        shared_exponent,
    };
    struct Field {
        int offset = 0;
        /// 0 if the channel is not stored.
        int bits = 0;
    };

    int bytes = 0;
    /// Red, green, blue and alpha.
    std::array<Field, 4> fields{};
    Numbers numbers = Numbers::unorm;

    /// From the fields, lowest bits first, as in "b5g6r5". An x is unused bits.
    static PlainFormat of(std::string_view fields, Numbers numbers = Numbers::unorm);
};

using TexelFormat = std::variant<BlockFormat, PlainFormat>;

inline constexpr BlockFormat bc1{8, 4, decode_bc1}, opaque_bc1{8, 3, decode_bc1};
inline constexpr BlockFormat bc2{16, 4, decode_bc2}, bc3{16, 4, decode_bc3};
inline constexpr BlockFormat bc4{8, 1, decode_bc4}, signed_bc4{8, 1, decode_signed_bc4};
inline constexpr BlockFormat bc5{16, 2, decode_bc5}, signed_bc5{16, 2, decode_signed_bc5};
inline constexpr BlockFormat bc6h{16, 3, decode_bc6h}, signed_bc6h{16, 3, decode_signed_bc6h};
inline constexpr BlockFormat bc7{16, 4, decode_bc7}, uastc{16, 4, decode_uastc};

/// For each of red, green, blue and alpha: r, g, b or a for that stored channel; 0 or 1; or z for the third
/// component of a unit normal whose x and y are the resulting red and green.
using Swizzle = std::string;

/// One channel is a grey, and two are a normal.
Swizzle usual_swizzle(const TexelFormat& format);

struct Surface {
    std::int64_t width = 0, height = 0;
    TexelFormat format;
    Swizzle swizzle;
    /// Whether the stored colour has been multiplied by alpha.
    bool is_premultiplied = false;

    /// The faces of a cube map come one below the other.
    [[nodiscard]] ImageHeader header(int faces) const;
    /// The stored size of its first rows.
    [[nodiscard]] std::uint64_t bytes_in_rows(std::int64_t rows) const;
};

/// Gives the next so many bytes, which stay valid until the next call, or throws Error.
using ByteSource = std::function<FileBytes(std::size_t count)>;
ByteSource reading_from(FileBytes bytes);

/// Decodes a band of rows at a time, in parallel.
void decode_surface(const Surface& surface, const ByteSource& source, const RowSink& take);

/// Writes up to four rows from `next_block()`, which it calls for each block from left to right.
template <class NextBlock>
void write_blocks(const ImageView& rows, const NextBlock& next_block) {
    for (int x = 0; x < rows.width; x += block_side) {
        const auto block = next_block();
        using Texel = typename decltype(block)::value_type;
        for (int y = 0; y < rows.height; ++y) {
            const Texel* from = &block[std::size_t(y) * block_side];
            // A copy of a constant length is one instruction.
            if (x + block_side <= rows.width) {
                std::copy_n(from, block_side, rows.row<Texel>(y) + x);
            } else {
                std::copy_n(from, rows.width - x, rows.row<Texel>(y) + x);
            }
        }
    }
}

/// Applies the surface's swizzle to decoded rows, and makes their alpha straight.
void finish_rows(const Surface& surface, const ImageView& rows);

}  // namespace tessera::codecs
