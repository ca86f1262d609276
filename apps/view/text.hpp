#pragma once

#include <array>
#include <cstdint>
#include <cstdio>
#include <string>
#include <tuple>

namespace tessera::view {

/// printf, for a short line of numbers.
template <class... Numbers>
std::string printed(const char* format, Numbers... numbers) {
    std::array<char, 256> text{};
    std::ignore = std::snprintf(text.data(), text.size(), format, numbers...);
    return text.data();
}

/// 1,234,567.
inline std::string with_commas(std::uint64_t number) {
    return number < 1000 ? std::to_string(number)
                         : with_commas(number / 1000) + printed(",%03d", int(number % 1000));
}

}  // namespace tessera::view
