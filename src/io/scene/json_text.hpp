// Writing JSON as a person would lay it out: what fits on a line stays on one.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace tessera::scene_format {

/// In both, bytes that are not UTF-8 become U+FFFD.
std::string valid_utf8(std::string_view text);
std::string json_string(std::string_view text);
/// The inverse of json_string; empty if `quoted` is not a JSON string.
std::string text_of_json_string(std::string_view quoted);
bool is_json(std::string_view text);
/// For a message: as json_string, but cut short after max_excerpt_length bytes.
std::string json_excerpt(std::string_view text);
inline constexpr std::size_t max_excerpt_length = 80;

/// The fewest digits that read back as the same value. Throws Error if it is not finite.
std::string json_number(float value);
std::string json_number(double value);

std::string json_list(const std::vector<std::string>& elements);
std::string json_member(std::string_view key, const std::string& value);
std::string json_object(const std::vector<std::string>& members);

}  // namespace tessera::scene_format
