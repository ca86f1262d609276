// What the text formats share beyond single words: encodings, numbers and places in a file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/input_file.hpp"

namespace tessera {

/// The byte-order mark.
inline constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

constexpr std::string_view without_utf8_mark(std::string_view text) {
    return text.substr(text.starts_with(utf8_mark) ? utf8_mark.size() : 0);
}

/// By its byte-order mark.
constexpr bool is_utf16(std::string_view file) {
    return file.starts_with("\xFF\xFE") || file.starts_with("\xFE\xFF");
}

/// A file's text, without its byte-order mark. It is the end of `bytes`, where UTF-16 is turned to UTF-8.
std::string_view decode_text(std::vector<std::byte>& bytes);

/// The file itself, unless it is UTF-16.
InputFile as_utf8(InputFile file);
/// Where its text begins, after any UTF-8 byte-order mark.
std::size_t text_start(const InputFile& file);

/// A number as programs write them: "+.5", "1E+003", "0,5", and the many spellings of NaN and infinity.
std::optional<double> parse_number(std::string_view word);

/// Whether a number that was read can be a count or an index.
constexpr bool is_count(double number) {
    return number >= 0 && number < 0x1p53 && number == double(std::int64_t(number));
}

/// Counted from 1.
std::size_t line_at(std::string_view text, const char* place);
/// "line 12: " and the cause, for a place that many bytes into the file.
std::string at_line(const InputFile& file, std::uint64_t offset, std::string_view cause);

}  // namespace tessera
