#include "io/codecs/jpeg_huffman.hpp"

#include <algorithm>
#include <cstring>

namespace tessera::codecs {
namespace {

/// More than any MCU can take, and than the reader looks ahead.
constexpr std::size_t most_mcu_bytes = D_MAX_BLOCKS_IN_MCU * DCTSIZE2 * 4 + 16;
constexpr std::size_t bytes_at_a_time = 16 << 10;

/// Where each place in zigzag order lies in a block. Places past the end lead to the last, as in libjpeg.
constexpr auto place_in_block = [] {
    std::array<std::uint8_t, std::size_t{2} * DCTSIZE2> places{};
    places.fill(DCTSIZE2 - 1);
    int next = 0;
    for (int diagonal = 0; diagonal < 2 * DCTSIZE - 1; ++diagonal) {
        for (int i = 0; i <= diagonal; ++i) {
            const int y = diagonal % 2 == 1 ? i : diagonal - i;
            if (y < DCTSIZE && diagonal - y < DCTSIZE)
                places[next++] = std::uint8_t(y * DCTSIZE + diagonal - y);
        }
    }
    return places;
}();

/// The next bits, from the top of a word.
class BitReader {
public:
    static constexpr int bits_after_refill = 56;

    BitReader(const std::uint8_t* bytes, std::size_t first_bit) : next_(bytes + first_bit / 8) {
        refill();
        skip(first_bit % 8);
    }

    /// Bits that are already there are loaded again, unchanged, which saves a branch.
    void refill() {
        std::uint64_t word = 0;
        std::memcpy(&word, next_, sizeof word);
        bits_ |= __builtin_bswap64(word) >> count_;
        next_ += (63 - count_) / 8;
        count_ |= bits_after_refill;
    }
    void skip(std::size_t count) {
        bits_ <<= count;
        count_ -= count;
    }

    [[nodiscard]] std::uint64_t bits() const { return bits_; }
    [[nodiscard]] std::size_t position_in(const std::uint8_t* bytes) const {
        return (next_ - bytes) * 8 - count_;
    }

private:
    const std::uint8_t* next_;
    std::uint64_t bits_ = 0;
    std::size_t count_ = 0;
};

/// The number in the top `count` bits, which may be none. A negative one is stored with its bits inverted,
/// and so begins with a zero.
int coefficient_in(std::uint64_t bits, int count) {
    const std::int64_t is_negative = ~(std::int64_t(bits) >> 63);
    const auto magnitude = std::int64_t((bits ^ is_negative) >> 1 >> (63 - count));
    return int((magnitude ^ is_negative) - is_negative);
}

}  // namespace

HuffmanScan::Table::Table(const JHUFF_TBL& source, bool is_dc) {
    constexpr int sixteen_zeros = 0xF0;
    constexpr int spare_bits = longest_code - quick_bits;
    const std::uint8_t* meaning = source.huffval;
    std::size_t code = 0;  // Padded to 16 bits. Codes count up, from the shortest.
    for (int length = 1; length <= longest_code; ++length) {
        const std::size_t share = std::size_t{1} << (longest_code - length);
        if (length == quick_bits + 1) first_long_code_ = code;
        for (int i = 0; i < source.bits[length]; ++i, ++meaning, code += share) {
            const int value_bits = *meaning & 15;
            const bool ends_block = value_bits == 0 && *meaning != sixteen_zeros;
            Symbol symbol{std::uint8_t(length), std::uint8_t(value_bits), std::uint8_t(length + value_bits),
                          std::uint8_t(ends_block ? DCTSIZE2 : (*meaning >> 4) + 1)};
            // Two must fit in one refill. An image of 8 bits has none that is so long.
            if (!is_dc && 2 * symbol.all_bits > BitReader::bits_after_refill) symbol = {};
            if (length <= quick_bits) {
                std::fill_n(&short_codes_[code >> spare_bits], share >> spare_bits, symbol);
            } else {
                long_codes_.insert(long_codes_.end(), share, symbol);
            }
        }
    }
}

inline HuffmanScan::Symbol HuffmanScan::Table::find(std::uint64_t bits) const {
    const Symbol symbol = short_codes_[bits >> (64 - quick_bits)];
    if (symbol.code_bits != 0) [[likely]]
        return symbol;
    const std::size_t index = (bits >> (64 - longest_code)) - first_long_code_;
    return index < long_codes_.size() ? long_codes_[index] : Symbol();
}

bool HuffmanScan::suits(jpeg_decompress_struct& state) {
    return !state.progressive_mode && !state.arith_code && state.restart_interval == 0 &&
           state.data_precision == 8 && state.Se == DCTSIZE2 - 1 && !jpeg_has_multiple_scans(&state);
}

HuffmanScan::HuffmanScan(const jpeg_decompress_struct& state)
    : component_of_block_(state.MCU_membership, state.MCU_membership + state.blocks_in_MCU),
      input_(state.src->next_input_byte, state.src->bytes_in_buffer),
      bytes_(bytes_at_a_time + most_mcu_bytes) {
    for (const jpeg_component_info* info : std::span(state.cur_comp_info).first(state.comps_in_scan)) {
        components_.push_back({Table(*state.dc_huff_tbl_ptrs[info->dc_tbl_no], true),
                               Table(*state.ac_huff_tbl_ptrs[info->ac_tbl_no], false)});
    }
}

void HuffmanScan::take_more_input() {
    constexpr std::uint8_t escape = 0xFF;
    byte_count_ -= next_bit_ / 8;
    std::memmove(bytes_.data(), &bytes_[next_bit_ / 8], byte_count_);
    next_bit_ %= 8;
    while (byte_count_ < bytes_at_a_time && !input_.empty()) {
        const std::size_t room = std::min(bytes_at_a_time - byte_count_, input_.size());
        const auto* found = static_cast<const std::uint8_t*>(std::memchr(input_.data(), escape, room));
        const std::size_t plain = found != nullptr ? found - input_.data() : room;
        std::memcpy(&bytes_[byte_count_], input_.data(), plain);
        byte_count_ += plain;
        input_ = input_.subspan(plain);
        if (found == nullptr) continue;
        while (!input_.empty() && input_.front() == escape) input_ = input_.subspan(1);
        // Anything but a zero makes it a marker, which ends the scan.
        const bool is_data = !input_.empty() && input_.front() == 0;
        if (is_data) bytes_[byte_count_++] = escape;
        input_ = input_.subspan(is_data ? 1 : input_.size());
    }
    std::fill_n(&bytes_[byte_count_], most_mcu_bytes, 0);
}

bool HuffmanScan::read_mcu(JBLOCKROW* blocks) {
    if (next_bit_ / 8 + most_mcu_bytes > byte_count_ && !input_.empty()) take_more_input();
    BitReader reader(bytes_.data(), next_bit_);
    Symbol symbol;
    const auto read_coefficient = [&](const Table& table) __attribute__((always_inline)) {
        symbol = table.find(reader.bits());
        const int value = coefficient_in(reader.bits() << symbol.code_bits, symbol.value_bits);
        reader.skip(symbol.all_bits);
        return value;
    };
    for (const int index : component_of_block_) {
        Component& component = components_[index];
        JCOEF* const block = **blocks++;
        reader.refill();
        component.last_dc = std::uint16_t(component.last_dc + read_coefficient(component.dc));
        block[0] = JCOEF(component.last_dc);
        if (symbol.code_bits == 0) return false;

        std::size_t place = 0;
        const auto read_is_last = [&]() __attribute__((always_inline)) {
            const int value = read_coefficient(component.ac);
            place += symbol.step;
            block[place_in_block[place]] = JCOEF(value);
            return place >= DCTSIZE2 - 1;
        };
        do reader.refill();
        while (!read_is_last() && !read_is_last());
        if (symbol.code_bits == 0) return false;
    }
    next_bit_ = reader.position_in(bytes_.data());
    return next_bit_ <= 8 * byte_count_;
}

}  // namespace tessera::codecs
