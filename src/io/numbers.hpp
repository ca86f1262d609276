#pragma once

#include <string_view>

#include <fast_float/fast_float.h>

#include "io/text.hpp"

namespace tessera {

/// Removes the first word of `text` if it is a number written the usual way. It is the quick way through
/// heavy text files; any other word is left for parse_number.
inline bool take_plain_number(std::string_view& text, double& value) {
    const char* at = text.data();
    const char* const end = at + text.size();
    while (at != end && *at == ' ') ++at;
    const auto [stop, failure] = fast_float::from_chars(at, end, value);
    if (failure != std::errc() || (stop != end && !is_blank(*stop))) return false;
    text.remove_prefix(std::size_t(stop - text.data()));
    return true;
}

}  // namespace tessera
