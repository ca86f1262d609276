// Small tools for the text formats. All are for ASCII keywords and numbers, and ignore the locale.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace tessera {

/// Spaces and control characters, line ends among them.
constexpr bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }
constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? char(c - 'A' + 'a') : c; }

inline std::string lowercase(std::string_view text) {
    std::string result(text);
    for (char& c : result) c = to_lower(c);
    return result;
}

/// Whether `word` is `keyword`, which is given in lower case, in any case.
constexpr bool is_keyword(std::string_view word, std::string_view keyword) {
    return std::equal(word.begin(), word.end(), keyword.begin(), keyword.end(),
                      [](char a, char b) { return to_lower(a) == b; });
}

constexpr std::string_view trimmed(std::string_view text) {
    while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
    while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
    return text;
}

/// Removes the first word from `text` and returns it; empty if there is none.
constexpr std::string_view take_word(std::string_view& text) {
    std::size_t start = 0;
    while (start < text.size() && is_blank(text[start])) ++start;
    std::size_t end = start;
    while (end < text.size() && !is_blank(text[end])) ++end;
    const std::string_view word(text.data() + start, end - start);
    text.remove_prefix(end);
    return word;
}

/// Removes the first line from `text` and returns it without its LF, CRLF or CR.
constexpr std::string_view take_line(std::string_view& text) {
    std::size_t end = 0;
    while (end < text.size() && text[end] != '\n' && text[end] != '\r') ++end;
    const std::string_view line(text.data(), end);
    text.remove_prefix(end);
    if (text.starts_with('\r')) text.remove_prefix(1);
    if (text.starts_with('\n')) text.remove_prefix(1);
    return line;
}

/// At most `length` bytes, and never half of a UTF-8 character.
constexpr std::string_view start_of(std::string_view text, std::size_t length) {
    const auto continues_a_character = [](char c) { return (c & 0xC0) == 0x80; };
    for (int cut = 0; cut < 3 && length < text.size() && continues_a_character(text[length]); ++cut) --length;
    return text.substr(0, length);
}

/// A file's own words for a message: quoted, cut short, and with nothing that a terminal would act on.
inline std::string in_quotes(std::string_view text) {
    std::string shown(start_of(text, 160));
    std::replace_if(shown.begin(), shown.end(), is_blank, ' ');
    return '"' + shown + (text.size() > shown.size() ? "...\"" : "\"");
}

}  // namespace tessera
