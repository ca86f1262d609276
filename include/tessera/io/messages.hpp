#pragma once

#include <string>
#include <string_view>

#pragma GCC visibility push(default)
namespace tessera {

/// The text as valid UTF-8. File names, and the names inside old models, can be in any encoding, and which
/// one cannot be known: their other bytes become U+FFFD, and a remark at the end says so.
[[nodiscard]] std::string as_message(std::string_view text);

}  // namespace tessera
#pragma GCC visibility pop
