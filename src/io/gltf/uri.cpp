#include "io/gltf/uri.hpp"

#include <array>
#include <charconv>
#include <cstdint>

#include <tessera/error.hpp>

#include "io/text.hpp"

namespace tessera::gltf {
namespace {

/// -1 for a character that is no digit.
constexpr std::array<std::int16_t, 256> base64_values = [] {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::array<std::int16_t, 256> values{};
    values.fill(-1);
    for (std::size_t value = 0; value < digits.size(); ++value) values[digits[value]] = std::int16_t(value);
    return values;
}();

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

std::vector<std::byte> decode_data_uri(std::string_view uri) {
    constexpr std::string_view marker = ";base64,";
    const std::size_t start = uri.find(marker);
    if (start == std::string_view::npos) throw Error("its data URI holds no base64 data");
    const std::string_view digits = uri.substr(start + marker.size());
    std::vector<std::byte> bytes(digits.size() * 3 / 4);
    std::byte* out = bytes.data();
    std::uint32_t bits = 0;
    int bit_count = 0;
    for (const char digit : digits) {
        const int value = base64_values[std::uint8_t(digit)];
        if (value < 0 && is_blank(digit)) continue;
        if (value < 0) break;  // At the padding.
        bits = bits << 6 | value;
        if ((bit_count += 6) >= 8) *out++ = std::byte(bits >> (bit_count -= 8));
    }
    bytes.resize(out - bytes.data());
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
