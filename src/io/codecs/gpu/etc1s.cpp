#include "io/codecs/gpu/etc1s.hpp"

#include <utility>

#include <glm/common.hpp>
#include <glm/vec3.hpp>

namespace tessera::codecs {
namespace {

/// ETC1's pairs of a small and a large step in brightness.
constexpr std::array<std::array<int, 2>, 8> etc1_intensities{
    {{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}}};

/// Both kinds of run are at least this long.
constexpr std::uint64_t shortest_etc1s_run = 3;

enum class PaletteSource : std::uint8_t { left, above, above_left, step };
enum class CodebookSection : std::uint8_t { endpoints, selectors, tables };

BitStream open_section(FileBytes header, FileBytes data, CodebookSection section) {
    // The header has two counts of 16 bits, and then the length of each section.
    const auto length_of = [&](std::size_t index) { return field_at(header, 4 + 4 * index); };
    std::uint64_t offset = 0;
    for (std::size_t before = 0; before < std::size_t(section); ++before) offset += length_of(before);
    return BitStream(bytes_within(data, offset, length_of(std::size_t(section))));
}

std::array<Rgba8, 4> etc1_palette(const glm::ivec3& five_bits, std::uint32_t intensity) {
    const glm::ivec3 base = five_bits << 3 | five_bits >> 2;
    const auto shade = [&](int step) { return Rgba8(glm::clamp(base + step, 0, 255), 255); };
    const auto [small, large] = etc1_intensities[intensity];
    return {shade(-large), shade(-small), shade(small), shade(large)};
}

/// Each endpoint is a step from the one before.
std::vector<std::array<Rgba8, 4>> read_palettes(BitStream stream, std::size_t count) {
    const std::array<HuffmanCode, 3> color_steps{HuffmanCode(stream), HuffmanCode(stream),
                                                 HuffmanCode(stream)};
    const HuffmanCode intensity_steps(stream);
    const bool is_grey = stream.take(1) != 0;

    std::vector<std::array<Rgba8, 4>> palettes(count);
    glm::ivec3 color(16);
    std::uint32_t intensity = 0;
    for (auto& palette : palettes) {
        intensity = (intensity + intensity_steps.decode(stream)) % 8;
        for (int channel = 0; channel < (is_grey ? 1 : 3); ++channel) {
            int& value = color[channel];
            const HuffmanCode& steps = color_steps[value <= 9 ? 0 : value <= 21 ? 1 : 2];
            value = (value + int(steps.decode(stream))) % 32;
        }
        palette = etc1_palette(is_grey ? glm::ivec3(color.r) : color, intensity);
    }
    return palettes;
}

/// Either plain, or after the first as the bits that differ from the one before, a row at a time.
std::vector<std::uint32_t> read_selectors(BitStream stream, std::size_t count) {
    if (count == 0 || stream.take(2) != 0) refuse_basis_data();
    std::vector<std::uint32_t> selectors(count);
    if (stream.take(1) != 0) {
        for (std::uint32_t& selector : selectors) selector = stream.take(32);
        return selectors;
    }
    const HuffmanCode row_changes(stream);
    selectors[0] = stream.take(32);
    for (std::size_t i = 1; i < count; ++i) {
        selectors[i] = selectors[i - 1];
        for (int row = 0; row < block_side; ++row)
            selectors[i] ^= (row_changes.decode(stream) & 255) << 8 * row;
    }
    return selectors;
}

Etc1sCodebooks::SliceCodes read_slice_codes(BitStream stream) {
    return {HuffmanCode(stream), HuffmanCode(stream), HuffmanCode(stream), HuffmanCode(stream),
            stream.take(13)};
}

}  // namespace

Etc1sCodebooks::Etc1sCodebooks(FileBytes header, FileBytes data)
    : palettes(read_palettes(open_section(header, data, CodebookSection::endpoints),
                             field_at<std::uint16_t>(header, 0))),
      selectors(read_selectors(open_section(header, data, CodebookSection::selectors),
                               field_at<std::uint16_t>(header, 2))),
      codes(read_slice_codes(open_section(header, data, CodebookSection::tables))) {}

Etc1sSlice::Etc1sSlice(const Etc1sCodebooks& codebooks, FileBytes data, int blocks_across)
    : codebooks_(codebooks),
      stream_(data),
      predictions_((blocks_across + 1) / 2),
      row_(blocks_across),
      row_above_(blocks_across),
      history_(codebooks.codes.history_size),
      next_in_history_(history_.size() / 2) {}

Block Etc1sSlice::next() {
    last_palette_ = next_palette();
    if (last_palette_ >= codebooks_.palettes.size()) refuse_basis_data();
    row_[x_] = std::uint16_t(last_palette_);
    if (++x_ == row_.size()) {
        x_ = 0;
        ++y_;
        std::swap(row_, row_above_);
    }

    const std::array<Rgba8, 4>& palette = codebooks_.palettes[last_palette_];
    std::uint32_t selector = codebooks_.selectors[next_selector()];
    Block texels;
    for (Rgba8& texel : texels) {
        texel = palette[selector & 3];
        selector >>= 2;
    }
    return texels;
}

std::uint32_t Etc1sSlice::next_group_of_predictions() {
    constexpr std::uint32_t run_symbol = 256;
    if (prediction_run_ == 0) {
        const std::uint32_t symbol = codebooks_.codes.predictions.decode(stream_);
        if (symbol != run_symbol) return last_predictions_ = symbol;
        prediction_run_ = shortest_etc1s_run + stream_.take_chunks(4);
    }
    --prediction_run_;
    return last_predictions_;
}

std::uint32_t Etc1sSlice::next_palette() {
    const std::size_t place_in_group = 2 * (y_ % 2) + x_ % 2;
    if (place_in_group == 0) predictions_[x_ / 2] = std::uint8_t(next_group_of_predictions());
    const auto source = PaletteSource(predictions_[x_ / 2] >> 2 * place_in_group & 3);
    if (source == PaletteSource::left && x_ > 0) return last_palette_;
    if (source == PaletteSource::above && y_ > 0) return row_above_[x_];
    if (source == PaletteSource::above_left && x_ > 0 && y_ > 0) return row_above_[x_ - 1];
    if (source != PaletteSource::step) refuse_basis_data();

    const std::uint32_t palette = last_palette_ + codebooks_.codes.palette_steps.decode(stream_);
    const auto count = std::uint32_t(codebooks_.palettes.size());
    return palette < count ? palette : palette - count;
}

/// The symbols are the codebook's indices, then the history's, and last a run of the history's first.
std::uint32_t Etc1sSlice::next_selector() {
    constexpr std::uint32_t long_run_symbol = 63;
    std::size_t place = 0;
    if (selector_run_ == 0) {
        const std::uint32_t symbol = codebooks_.codes.selectors.decode(stream_);
        if (symbol < codebooks_.selectors.size()) {
            if (history_.empty()) return symbol;
            history_[next_in_history_] = std::uint16_t(symbol);
            if (++next_in_history_ == history_.size()) next_in_history_ = history_.size() / 2;
            return symbol;
        }
        place = symbol - codebooks_.selectors.size();
        if (place == history_.size()) {
            const std::uint32_t run = codebooks_.codes.selector_runs.decode(stream_);
            selector_run_ = shortest_etc1s_run + (run == long_run_symbol ? stream_.take_chunks(7) : run);
            place = 0;
        }
    }
    if (selector_run_ > 0) --selector_run_;
    if (place >= history_.size()) refuse_basis_data();
    std::swap(history_[place], history_[place / 2]);
    return history_[place / 2];
}

}  // namespace tessera::codecs
