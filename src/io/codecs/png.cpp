// PNG, a row at a time, with ISA-L's inflate: it is several times as fast as zlib's, and needs no room for
// the whole image. Kinds that textures hardly use (interlaced, under 8 bits, colour-keyed) go to stb_image.
#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <tessera/error.hpp>

#include "image/row_prediction.hpp"
#include "io/codecs/codec.hpp"
#include "io/files.hpp"

namespace tessera::codecs {
namespace {

[[noreturn]] void refuse_png(const std::string& cause) {
    throw Error("the PNG image is damaged or truncated: " + cause);
}

std::uint32_t big_endian_at(FileBytes bytes, std::size_t at) {
    std::uint32_t value = 0;
    for (const std::byte byte : bytes.subspan(at, 4)) value = value << 8 | std::uint32_t(byte);
    return value;
}

struct PngChunk {
    std::string_view type;
    FileBytes data;
    std::uint32_t crc;

    [[nodiscard]] bool is_intact() const {
        // The checksum covers the type, which lies just before the data.
        return crc32_gzip_refl(0, unsigned_bytes(data) - type.size(), type.size() + data.size()) == crc;
    }
};

class PngChunks {
public:
    explicit PngChunks(FileBytes file) : rest_(file.subspan(std::min(file.size(), signature_bytes))) {}

    /// Nothing once the file has no whole chunk left.
    std::optional<PngChunk> next() {
        last_type_ = rest_.size() >= 8 ? as_text(rest_.subspan(4, 4)) : "";
        if (rest_.size() < frame_bytes || big_endian_at(rest_, 0) > rest_.size() - frame_bytes) return {};
        const std::size_t length = big_endian_at(rest_, 0);
        const PngChunk chunk{as_text(rest_.subspan(4, 4)), rest_.subspan(8, length),
                             big_endian_at(rest_, 8 + length)};
        rest_ = rest_.subspan(frame_bytes + length);
        return chunk;
    }

    /// Whether next() last met a chunk of that type, whole or not.
    [[nodiscard]] bool has_reached(std::string_view type) const { return last_type_ == type; }

private:
    static constexpr std::size_t signature_bytes = 8;
    /// A length and a type before the data, and a checksum after.
    static constexpr std::size_t frame_bytes = 12;

    FileBytes rest_;
    std::string_view last_type_;
};

bool chunks_are_intact(FileBytes file) {
    PngChunks chunks(file);
    while (const std::optional<PngChunk> chunk = chunks.next()) {
        if (!chunk->is_intact()) return false;
        if (chunk->type == "IEND") return true;
    }
    return false;
}

enum class ColorType : std::uint8_t { grey = 0, rgb = 2, palette = 3, grey_alpha = 4, rgba = 6 };

/// What the chunks before the pixels say.
struct PngLayout {
    ImageHeader header;
    int bit_depth = 0;
    ColorType color = ColorType::grey;
    bool is_interlaced = false;
    /// Apple's variant for iOS apps, with another order of channels.
    bool is_apple = false;
    FileBytes palette;
    FileBytes transparency;

    /// 0 for a colour type that does not exist.
    [[nodiscard]] int channels() const {
        switch (color) {
            case ColorType::grey:
            case ColorType::palette: return 1;
            case ColorType::grey_alpha: return 2;
            case ColorType::rgb: return 3;
            case ColorType::rgba: return 4;
        }
        return 0;
    }
    [[nodiscard]] bool is_common() const {
        if (is_interlaced || is_apple || channels() == 0) return false;
        if (color == ColorType::palette) return bit_depth == 8 && !palette.empty();
        return (bit_depth == 8 || bit_depth == 16) && transparency.empty();
    }
};

PngLayout read_png_layout(FileBytes file) {
    constexpr std::size_t first_type_at = 12;
    constexpr std::size_t apple_chunk_bytes = 16;
    const std::string_view text = as_text(file);
    PngLayout layout{.is_apple = text.substr(0, first_type_at + 4).ends_with("CgBI")};
    const std::size_t type_at = first_type_at + (layout.is_apple ? apple_chunk_bytes : 0);
    if (file.size() < type_at + 12 || text.substr(type_at, 4) != "IHDR") refuse_png("it has no header");
    const FileBytes fields = file.subspan(type_at + 4);
    layout.header = {big_endian_at(fields, 0), big_endian_at(fields, 4)};
    if (fields.size() < 13) return layout;  // Its size may still be over the limit.
    layout.bit_depth = int(fields[8]);
    layout.color = ColorType(fields[9]);
    layout.is_interlaced = fields[12] != std::byte{0};

    PngChunks chunks(file);
    while (const std::optional<PngChunk> chunk = chunks.next()) {
        if (chunk->type == "IDAT") break;
        if (chunk->type == "PLTE") layout.palette = chunk->data;
        if (chunk->type == "tRNS") layout.transparency = chunk->data;
    }
    const bool is_refused_anyway = std::max(layout.header.width, layout.header.height) > max_image_size;
    if (!chunks.has_reached("IDAT") && !is_refused_anyway) refuse_png("it ends before its pixels");
    layout.header.has_alpha = layout.channels() % 2 == 0 || !layout.transparency.empty();
    return layout;
}

/// The one zlib stream that a file's IDAT chunks hold between them.
class PngStream {
public:
    explicit PngStream(FileBytes file) : file_(file), chunks_(file) {
        isal_inflate_init(state_.get());
        state_->crc_flag = ISAL_ZLIB;
    }

    void read(std::span<std::uint8_t> out) {
        if (!fill(out)) refuse_png("its pixels end early");
    }

    /// Goes on to the stream's checksum, which follows the last row.
    void finish() {
        std::array<std::uint8_t, 1> surplus{};
        const bool is_confirmed =
            !fill(surplus) && state_->block_state == ISAL_BLOCK_FINISH && !has_wrong_sum_;
        // Some encoders get this checksum wrong, and others those of the chunks. Damage breaks both.
        if (!is_confirmed && !chunks_are_intact(file_)) refuse_png("its checksums are wrong");
        while (!has_ended_) next_chunk();
    }

private:
    bool fill(std::span<std::uint8_t> out) {
        state_->next_out = out.data();
        state_->avail_out = std::uint32_t(out.size());
        while (true) {
            const int status = isal_inflate(state_.get());
            has_wrong_sum_ |= status == ISAL_INCORRECT_CHECKSUM;
            if (status != ISAL_DECOMP_OK && !has_wrong_sum_) refuse_png("its compressed data is not valid");
            if (state_->avail_out == 0) return true;
            if (state_->block_state == ISAL_BLOCK_FINISH || has_wrong_sum_ || has_ended_) return false;
            if (state_->avail_in == 0) next_chunk();
        }
    }

    void next_chunk() {
        const std::optional<PngChunk> chunk = chunks_.next();
        if (!chunk) refuse_png("the file ends early");
        has_ended_ = chunk->type == "IEND";
        if (chunk->type != "IDAT") return;
        state_->next_in = const_cast<std::uint8_t*>(unsigned_bytes(chunk->data));
        state_->avail_in = std::uint32_t(chunk->data.size());
    }

    FileBytes file_;
    PngChunks chunks_;
    bool has_ended_ = false;
    bool has_wrong_sum_ = false;
    std::unique_ptr<inflate_state> state_ = std::make_unique<inflate_state>();
};

using Palette = std::array<Rgba8, 256>;

Palette palette_of(const PngLayout& layout) {
    Palette palette{};
    for (std::size_t i = 0; i < palette.size(); ++i) {
        if (3 * i + 3 <= layout.palette.size()) std::memcpy(&palette[i], &layout.palette[3 * i], 3);
        palette[i].a = i < layout.transparency.size() ? std::uint8_t(layout.transparency[i]) : 255;
    }
    return palette;
}

/// In place, from the file's channels.
void expand_to_rgba(std::span<std::uint32_t> row, const PngLayout& layout, const Palette& palette) {
    const std::uint32_t missing_alpha = layout.channels() % 2 == 1 ? 0xFF000000 : 0;
    if (layout.color == ColorType::palette) {
        for (std::uint32_t& pixel : row) pixel = std::bit_cast<std::uint32_t>(palette[pixel]);
    } else if (layout.channels() <= 2) {
        for (std::uint32_t& pixel : row) pixel = (pixel & 0xFF) * 0x010101 | pixel >> 8 << 24 | missing_alpha;
    } else if (missing_alpha != 0) {
        for (std::uint32_t& pixel : row) pixel |= missing_alpha;
    }
}

/// A line of the stream is the number of its predictor, then its pixels. Each byte is predicted from the same
/// byte of other pixels, so the less significant byte of a 16-bit channel can be dropped first.
void decode_png(FileBytes file, const ImageHeader& header, const RowSink& take) {
    const PngLayout layout = read_png_layout(file);
    if (!layout.is_common()) return decode_with_stb(file, header, take);

    const Palette palette = palette_of(layout);
    const int width = int(header.width);
    const std::size_t line_bytes = 1 + std::size_t(width) * layout.channels() * layout.bit_depth / 8;
    PngStream stream(file);
    std::vector<std::uint8_t> lines(PredictedStrip::rows * line_bytes);
    PredictedStrip strip(width);
    for (int first = 0; first < header.height; first += PredictedStrip::rows) {
        const int count = std::min(PredictedStrip::rows, int(header.height) - first);
        stream.read(std::span(lines).first(count * line_bytes));
        for (int y = 0; y < count; ++y) {
            const std::uint8_t* line = &lines[y * line_bytes];
            if (*line > int(Predictor::paeth)) refuse_png("a row has an unknown filter");
            strip.predictors[y] = Predictor(*line);
            spread_to_words(line + 1, layout.channels(), layout.bit_depth / 8, strip.row(y), width);
        }
        add_predictions(strip);
        for (int y = 0; y < count; ++y) {
            expand_to_rgba({strip.row(y), std::size_t(width)}, layout, palette);
            take({strip.row(y), width, 1});
        }
    }
    stream.finish();
}

}  // namespace

const Codec png{
    .recognizes = [](std::string_view file) { return file.starts_with("\x89PNG"); },
    .read_header = [](FileBytes file) { return read_png_layout(file).header; },
    .decode = decode_png,
    .most_pixels_per_byte = 1032 * 8,  // Deflate's best, at one bit a pixel.
    .looks_whole = chunks_are_intact,
};

}  // namespace tessera::codecs
