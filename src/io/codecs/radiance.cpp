// Radiance's HDR format: a header of text, then pixels as three mantissas with a shared exponent (RGBE).
#include <array>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include <tessera/error.hpp>

#include "io/codecs/codec.hpp"
#include "io/files.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace tessera::codecs {
namespace {

[[noreturn]] void refuse_radiance(const std::string& cause) {
    throw Error("the HDR image is damaged or truncated: " + cause);
}

/// One half of a line such as "-Y 512 +X 1024". Y points up, so that is rows from the top, left to right.
struct ScanAxis {
    bool is_horizontal = false;
    /// Right to left, or bottom to top.
    bool is_reversed = false;
    std::int64_t length = 0;

    [[nodiscard]] int place_of(int step) const { return is_reversed ? int(length) - 1 - step : step; }
};

struct RadianceFile {
    /// From one scanline to the next, and along each.
    ScanAxis across, along;
    /// What the stored values were multiplied by.
    glm::dvec3 exposure{1};
    std::string_view scanlines;

    [[nodiscard]] ImageHeader header() const {
        const bool has_rows = along.is_horizontal;
        return {(has_rows ? along : across).length, (has_rows ? across : along).length, PixelFormat::rgba32f,
                false};
    }
};

/// Only a line feed ends it, since the pixels that follow the last line may begin with any byte.
std::string_view take_header_line(std::string_view& text) {
    const std::size_t end = text.find('\n');
    if (end == std::string_view::npos) refuse_radiance("its header does not end");
    return trimmed(std::exchange(text, text.substr(end + 1)).substr(0, end));
}

ScanAxis take_scan_axis(std::string_view& line) {
    const std::string_view name = take_word(line);
    const double length = parse_number(take_word(line)).value_or(-1);
    if ((name != "+X" && name != "-X" && name != "+Y" && name != "-Y") || !(length >= 0 && length < 1e18))
        refuse_radiance("its header gives no size");
    return {name[1] == 'X', name == "-X" || name == "+Y", std::int64_t(length)};
}

/// Some writers give an exposure of 0 to mean none.
double take_factor(std::string_view& text) {
    const double factor = parse_number(take_word(text)).value_or(1);
    return std::isnormal(factor) && factor > 0 ? factor : 1;
}

RadianceFile open_radiance(std::string_view text) {
    RadianceFile file;
    for (auto line = take_header_line(text); !line.empty(); line = take_header_line(text)) {
        std::string_view value = trimmed(line.substr(line.find('=') + 1));
        if (line.starts_with("FORMAT=") && value != "32-bit_rle_rgbe")
            throw Error("the HDR image's format is " + in_quotes(value) + "; Tessera reads 32-bit_rle_rgbe");
        if (line.starts_with("EXPOSURE=")) file.exposure *= take_factor(value);
        if (line.starts_with("COLORCORR=")) {
            for (int channel = 0; channel < 3; ++channel) file.exposure[channel] *= take_factor(value);
        }
    }
    std::string_view size = take_header_line(text);
    file.across = take_scan_axis(size);
    file.along = take_scan_axis(size);
    if (file.across.is_horizontal == file.along.is_horizontal) refuse_radiance("its header gives no size");
    file.scanlines = text;
    return file;
}

std::string_view take_pixel_bytes(std::string_view& data, std::size_t count) {
    if (count > data.size()) refuse_radiance("its pixels end early");
    return std::exchange(data, data.substr(count)).substr(0, count);
}

/// Each channel in turn, as runs of one value and stretches of different ones.
void take_runs(std::string_view& data, std::span<Rgba8> scanline) {
    constexpr std::size_t longest_stretch = 128;
    for (int channel = 0; channel < 4; ++channel) {
        for (std::size_t at = 0; at < scanline.size();) {
            const std::size_t code = std::uint8_t(take_pixel_bytes(data, 1)[0]);
            const bool is_run = code > longest_stretch;
            const std::size_t count = is_run ? code - longest_stretch : code;
            if (count > scanline.size() - at) refuse_radiance("a run is longer than its row");
            const std::string_view values = take_pixel_bytes(data, is_run ? 1 : count);
            for (std::size_t i = 0; i < count; ++i) scanline[at++][channel] = values[is_run ? 0 : i];
        }
    }
}

/// A scanline is plain pixels, unless it opens with 2, 2 and its own length.
void take_scanline(std::string_view& data, std::span<Rgba8> scanline) {
    const std::array<char, 4> mark{2, 2, char(scanline.size() >> 8), char(scanline.size())};
    if (scanline.size() >= 8 && data.starts_with(std::string_view(mark.data(), mark.size()))) {
        data.remove_prefix(mark.size());
        return take_runs(data, scanline);
    }
    take_pixel_bytes(data, scanline.size_bytes())
        .copy(reinterpret_cast<char*>(scanline.data()), scanline.size_bytes());
}

void decode_radiance(FileBytes bytes, const ImageHeader& header, const RowSink& take) {
    RadianceFile file = open_radiance(as_text(bytes));
    constexpr int exponent_bias = 128 + 8;  // The mantissas are fractions of 8 bits.
    std::array<glm::vec3, 256> scales{};
    for (int exponent = 1; exponent < 256; ++exponent)
        scales[exponent] = std::ldexp(1.0, exponent - exponent_bias) / file.exposure;

    // The usual order needs room for only one row.
    const bool is_top_first = file.along.is_horizontal && !file.across.is_reversed;
    Image image(int(header.width), is_top_first ? 1 : int(header.height), PixelFormat::rgba32f);
    std::vector<Rgba8> scanline(std::size_t(file.along.length));
    for (int line = 0; line < file.across.length; ++line) {
        take_scanline(file.scanlines, scanline);
        for (int step = 0; step < file.along.length; ++step) {
            glm::ivec2 at(file.along.place_of(step), is_top_first ? 0 : file.across.place_of(line));
            if (!file.along.is_horizontal) std::swap(at.x, at.y);
            image.at<glm::vec4>(at.x, at.y) = {glm::vec3(scanline[step]) * scales[scanline[step].a], 1};
        }
        if (is_top_first) take(image);
    }
    if (!is_top_first) take(image);
}

}  // namespace

const Codec radiance{
    .recognizes = [](std::string_view file) { return file.starts_with("#?"); },
    .read_header = [](FileBytes file) { return open_radiance(as_text(file)).header(); },
    .decode = decode_radiance,
    .most_pixels_per_byte = 16,  // A run of 127 pixels in two bytes for each channel.
};

}  // namespace tessera::codecs
