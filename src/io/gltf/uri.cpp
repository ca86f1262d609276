#include "io/gltf/uri.hpp"

#include <charconv>

#include <tiny_gltf.h>

#include <tessera/error.hpp>

#include "io/text.hpp"

namespace tessera::gltf {
namespace {

/// A percent sign that starts no escape stays, and so does a plus sign.
std::string percent_decoded(std::string_view uri) {
    std::string text;
    for (std::size_t at = 0; at < uri.size(); ++at) {
        unsigned char code = 0;
        const char* digits = uri.data() + at + 1;
        const bool is_escape = uri[at] == '%' && at + 2 < uri.size() &&
                               std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
        text += is_escape ? char(code) : uri[at];
        if (is_escape) at += 2;
    }
    return text;
}

}  // namespace

bool is_data_uri(std::string_view uri) { return is_keyword(uri.substr(0, 5), "data:"); }

std::vector<unsigned char> decode_data_uri(std::string_view uri) {
    constexpr std::string_view marker = ";base64,";
    const std::size_t start = uri.find(marker);
    std::vector<unsigned char> bytes;
    std::string media_type;
    // tinygltf knows only a few media types, and the bytes tell what they are anyway.
    if (start == std::string_view::npos ||
        !tinygltf::DecodeDataURI(&bytes, media_type,
                                 std::string("data:application/octet-stream").append(uri.substr(start)), 0,
                                 false)) {
        throw Error("its data URI holds no base64 data");
    }
    return bytes;
}

std::filesystem::path resolve_uri(std::string_view uri, LoadContext& context) {
    const std::string decoded = percent_decoded(uri);
    try {
        return context.resolve(decoded);
    } catch (const Error&) {
        if (decoded == uri) throw;
        return context.resolve(uri);
    }
}

}  // namespace tessera::gltf
