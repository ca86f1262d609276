#pragma once

#include <array>
#include <charconv>
#include <string>

#include <nlohmann/json.hpp>

namespace tessera::app {

using Json = nlohmann::ordered_json;

/// With the fewest digits that tell it from other floats, so that 0.1 is not printed as 0.10000000149011612.
inline double in_few_digits(float value) {
    std::array<char, 32> text{};
    double result = value;
    std::from_chars(text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr, result);
    return result;
}

/// A name that is not UTF-8 gets replacement characters, and an infinite number becomes null.
inline std::string json_line(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace tessera::app
