#include "io/scene/json_text.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include <nlohmann/json.hpp>

#include <tessera/error.hpp>

#include "io/text.hpp"

namespace tessera::scene_format {
namespace {

constexpr std::size_t max_line_length = 100;

std::string enclose(char open, const std::vector<std::string>& items, char close) {
    std::size_t length = 0;
    for (const std::string& item : items) length += item.size() + 2;
    const bool one_line = length <= max_line_length;

    std::string text(1, open);
    for (const std::string& item : items) {
        if (&item != items.data()) text += one_line ? ", " : ",";
        if (!one_line) text += "\n  ";
        for (const char letter : item) {
            text += letter;
            if (letter == '\n') text += "  ";
        }
    }
    return text + (one_line ? "" : "\n") + close;
}

template <class Number>
std::string shortest_digits(Number value) {
    if (!std::isfinite(value)) throw Error("a number is not finite");
    if (value == 0) return std::signbit(value) ? "-0.0" : "0";  // "-0" would read back as an integer.
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
}

}  // namespace

std::string json_string(std::string_view text) {
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string text_of_json_string(std::string_view quoted) {
    const auto json = nlohmann::json::parse(quoted, nullptr, /*allow_exceptions=*/false);
    return json.is_string() ? json.get<std::string>() : std::string();
}

bool is_json(std::string_view text) { return nlohmann::json::accept(text); }

std::string json_excerpt(std::string_view text) {
    return json_string(start_of(text, max_excerpt_length)) + (text.size() > max_excerpt_length ? "..." : "");
}

std::string valid_utf8(std::string_view text) { return nlohmann::json::parse(json_string(text)); }

std::string json_number(double value) { return shortest_digits(value); }

std::string json_number(float value) {
    // Numbers are read as doubles, and for a rare float that second rounding lands on its neighbour.
    const std::string text = shortest_digits(value);
    double read = 0;
    std::from_chars(text.data(), text.data() + text.size(), read);
    const bool survives = std::abs(read) <= std::numeric_limits<float>::max() && float(read) == value;
    return survives ? text : shortest_digits(double(value));
}

std::string json_list(const std::vector<std::string>& elements) { return enclose('[', elements, ']'); }

std::string json_member(std::string_view key, const std::string& value) {
    return json_string(key) + ": " + value;
}

std::string json_object(const std::vector<std::string>& members) { return enclose('{', members, '}'); }

}  // namespace tessera::scene_format
