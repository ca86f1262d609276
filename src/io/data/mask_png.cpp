// A mask is runs already, and deflate's fixed code (RFC 1951, 3.2.6) can say a run directly: one byte, then
// copies of the byte before. A frame has two masks for each instance, and zlib would search every pixel of
// each.
#include <algorithm>
#include <bit>

#include <tessera/error.hpp>
#include <tessera/io/data_file.hpp>

#include "io/bytes.hpp"
#include "io/png_chunks.hpp"
#include "out_of_memory.hpp"

namespace tessera {
namespace {

/// A zlib stream of one block, whose bytes are all 0 or 255.
class RunDeflater {
public:
    RunDeflater() {
        constexpr unsigned zlib_header = 0x0178, last_block_in_fixed_code = 0b011;
        put_bits(zlib_header, 16);
        put_bits(last_block_in_fixed_code, 3);
    }

    void add_run(std::uint8_t value, std::uint64_t length) {
        constexpr std::uint64_t adler_modulus = 65521;
        sum_of_sums_ = (sum_of_sums_ + length * sum_ + length * (length + 1) / 2 % adler_modulus * value) %
                       adler_modulus;
        sum_ = (sum_ + length * value) % adler_modulus;
        for (std::uint64_t done = 0, step = 0; done < length; done += step) {
            step = done == 0 || length - done < shortest_copy ? 1 : std::min(length - done, longest_copy);
            step == 1 ? put_symbol(value) : put_copy(unsigned(step));
        }
    }

    std::vector<std::byte> finish() && {
        put_symbol(end_of_block);
        put_bits(0, (8 - bit_count_) % 8);
        append_big_endian(bytes_, std::uint32_t(sum_of_sums_ << 16 | sum_));
        return std::move(bytes_);
    }

private:
    static constexpr unsigned end_of_block = 256;
    static constexpr std::uint64_t shortest_copy = 3, longest_copy = 258;

    void put_bits(unsigned bits, int count) {
        bits_ |= bits << bit_count_;
        for (bit_count_ += count; bit_count_ >= 8; bit_count_ -= 8, bits_ >>= 8)
            bytes_.push_back(std::byte(bits_));
    }

    /// Huffman codes go highest bit first, unlike all else.
    void put_code(unsigned code, int length) { put_bits(reversed_bits(code, length), length); }

    void put_symbol(unsigned symbol) {
        if (symbol < 144) return put_code(0x30 + symbol, 8);
        if (symbol < 256) return put_code(0x190 + symbol - 144, 9);
        if (symbol < 280) return put_code(symbol - 256, 7);
        put_code(0xC0 + symbol - 280, 8);
    }

    /// Each four length symbols take one more extra bit, and the longest copy has a symbol of its own.
    void put_copy(unsigned length) {
        const auto excess = unsigned(length - shortest_copy);
        const int extra_bits = length == longest_copy ? 0 : std::max(int(std::bit_width(excess)) - 3, 0);
        put_symbol(length == longest_copy ? 285 : 257 + 4 * extra_bits + (excess >> extra_bits));
        put_bits(excess & ((1U << extra_bits) - 1), extra_bits);
        constexpr unsigned distance_of_one = 0;
        put_bits(distance_of_one, 5);
    }

    std::vector<std::byte> bytes_;
    unsigned bits_ = 0;
    int bit_count_ = 0;
    /// The halves of the Adler-32 checksum.
    std::uint64_t sum_ = 1, sum_of_sums_ = 0;
};

}  // namespace

std::vector<std::byte> encode_mask_png(const PixelMask& mask) try {
    check_image_size(mask.width, mask.height);
    // Each row starts with its filter's number, which is 0 for none.
    const auto place_of = [&](int x, int y) { return std::int64_t{y} * (mask.width + 1) + 1 + x; };
    RunDeflater deflater;
    std::int64_t done = 0;
    for (const auto& [y, x, length] : mask.runs) {
        const Rect run{x, y, length, 1};
        if (run.empty() || run.intersect({0, 0, mask.width, mask.height}) != run || place_of(x, y) < done)
            throw Error("a mask's runs must be in order, and inside its picture");
        deflater.add_run(0, place_of(x, y) - done);
        deflater.add_run(255, length);
        done = place_of(x + length, y);
    }
    deflater.add_run(0, place_of(mask.width, mask.height - 1) - done);

    constexpr std::uint8_t grey = 0;
    std::vector<std::byte> file = start_png(mask.width, mask.height, 8, grey);
    append_chunk(file, "IDAT", std::move(deflater).finish());
    append_chunk(file, "IEND", {});
    return file;
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

}  // namespace tessera
