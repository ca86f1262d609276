#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <span>
#include <vector>

#include <jpeglib.h>

namespace tessera::codecs {

/// Reads the coefficients of a sequential JPEG scan that has no restart markers. This is most of the time
/// that a texture takes to decode, and it runs about twice as fast as libjpeg's own, since only a block's end
/// branches.
class HuffmanScan {
public:
    /// Whether it can read the scan that libjpeg has just started, and whose tables libjpeg has checked.
    static bool suits(jpeg_decompress_struct& state);
    explicit HuffmanScan(const jpeg_decompress_struct& state);

    /// Fills the zeroed blocks of the next MCU, the group of blocks that covers one patch of the image.
    /// False if the data is damaged or ends early.
    bool read_mcu(JBLOCKROW* blocks);

private:
    /// What one Huffman code stands for. The bits of a coefficient follow the code.
    struct Symbol {
        /// 0 if this is no code.
        std::uint8_t code_bits = 0;
        std::uint8_t value_bits = 0;
        std::uint8_t all_bits = 0;
        /// From the last coefficient to this one, in zigzag order. The end of a block is a step past its end.
        std::uint8_t step = DCTSIZE2;
    };

    class Table {
    public:
        Table(const JHUFF_TBL& source, bool is_dc);
        /// Of the code at the top of `bits`.
        [[nodiscard]] Symbol find(std::uint64_t bits) const;

    private:
        static constexpr int quick_bits = 11;
        static constexpr int longest_code = 16;

        /// By their first bits; and the longer ones by all 16, counted from the first of those.
        std::array<Symbol, 1 << quick_bits> short_codes_{};
        std::vector<Symbol> long_codes_;
        std::size_t first_long_code_ = 0;
    };

    struct Component {
        Table dc, ac;
        std::uint16_t last_dc = 0;
    };

    void take_more_input();

    std::vector<Component> components_;
    std::vector<int> component_of_block_;
    std::span<const std::uint8_t> input_;
    /// The next of the scan's bytes, without the zero that a file puts after each 0xFF; then zeros.
    std::vector<std::uint8_t> bytes_;
    std::size_t byte_count_ = 0;
    std::size_t next_bit_ = 0;
};

}  // namespace tessera::codecs
