#include "io/text_file.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <memory>

#include <fast_float/fast_float.h>
#include <iconv.h>

#include <tessera/error.hpp>

#include "io/files.hpp"

namespace tessera {
namespace {

std::vector<std::byte> utf16_to_utf8(std::span<std::byte> bytes) {
    std::vector<std::byte> utf8(bytes.size() / 2 * 3);
    auto* in = reinterpret_cast<char*>(bytes.data());
    auto* out = reinterpret_cast<char*>(utf8.data());
    std::size_t in_left = bytes.size();
    std::size_t out_left = utf8.size();
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (reinterpret_cast<std::intptr_t>(converter) != -1) {
        iconv(converter, &in, &in_left, &out, &out_left);
        iconv_close(converter);
    }
    if (in_left != 0) throw Error("its UTF-16 text cannot be decoded; save it as UTF-8");
    utf8.resize(utf8.size() - out_left);
    return utf8;
}

}  // namespace

std::string_view decode_text(std::vector<std::byte>& bytes) {
    if (is_utf16(as_text(bytes))) bytes = utf16_to_utf8(bytes);
    return without_utf8_mark(as_text(bytes));
}

InputFile as_utf8(InputFile file) {
    if (std::string buffer; !is_utf16(file.read(0, 2, buffer))) return file;
    std::vector<std::byte> bytes = std::move(file).read_all();
    return InputFile(utf16_to_utf8(bytes));
}

std::size_t text_start(const InputFile& file) {
    std::string buffer;
    return file.read(0, utf8_mark.size(), buffer) == utf8_mark ? utf8_mark.size() : 0;
}

std::optional<double> parse_number(std::string_view word) {
    if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
    const char* const end = word.data() + word.size();
    double value = 0;
    for (const char point : {'.', ','}) {
        const fast_float::parse_options options(fast_float::chars_format::general, point);
        const auto [stop, failure] = fast_float::from_chars_advanced(word.data(), end, value, options);
        if (failure == std::errc::invalid_argument) continue;
        if (stop == end) return value;
        // Visual C++ once wrote 1.#INF, -1.#IND and 1.#QNAN.
        if (*stop == '#' && stop[-1] == point) return std::numeric_limits<double>::quiet_NaN();
    }
    return std::nullopt;
}

std::size_t line_at(std::string_view text, const char* place) {
    const auto feeds = std::count(text.data(), place, '\n');
    return 1 + std::size_t(feeds > 0 ? feeds : std::count(text.data(), place, '\r'));
}

std::string at_line(const InputFile& file, std::uint64_t offset, std::string_view cause) {
    constexpr std::uint64_t piece_bytes = 1 << 16;
    std::string buffer;
    std::ptrdiff_t feeds = 0;
    std::ptrdiff_t returns = 0;
    for (std::uint64_t at = 0; at < offset; at += piece_bytes) {
        const std::string_view piece = file.read(at, std::min(piece_bytes, offset - at), buffer);
        feeds += std::ranges::count(piece, '\n');
        returns += std::ranges::count(piece, '\r');
    }
    return "line " + std::to_string(1 + (feeds > 0 ? feeds : returns)) + ": " + std::string(cause);
}

}  // namespace tessera
