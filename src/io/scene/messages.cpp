#include <tessera/io/messages.hpp>

#include "io/scene/json_text.hpp"

namespace tessera {

std::string as_message(std::string_view text) {
    std::string message = scene_format::valid_utf8(text);
    if (message != text) message += " (the name with \uFFFD is in another encoding than UTF-8)";
    return message;
}

}  // namespace tessera
