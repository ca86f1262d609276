// WebP through libwebp.
#include <cerrno>
#include <new>

#include <webp/decode.h>

#include <tessera/error.hpp>

#include "io/bytes.hpp"
#include "io/codecs/codec.hpp"

namespace tessera::codecs {
namespace {

void check_webp_status(VP8StatusCode status) {
    if (status == VP8_STATUS_OUT_OF_MEMORY) throw std::bad_alloc();
    if (status != VP8_STATUS_OK) throw Error("the WebP image is damaged, truncated or animated");
}

bool is_webp(std::string_view file) {
    return file.size() >= 12 && file.starts_with("RIFF") && file.substr(8, 4) == "WEBP";
}

ImageHeader read_webp_header(FileBytes file) {
    WebPBitstreamFeatures features{};
    check_webp_status(WebPGetFeatures(unsigned_bytes(file), file.size(), &features));
    return {.width = features.width, .height = features.height, .has_alpha = features.has_alpha != 0};
}

void decode_webp(FileBytes file, const ImageHeader& header, const RowSink& take) {
    Image image(int(header.width), int(header.height));
    const std::span<std::uint8_t> pixels = image.pixels<std::uint8_t>();
    WebPDecoderConfig config{};
    WebPInitDecoderConfig(&config);
    config.output.colorspace = MODE_RGBA;
    config.output.is_external_memory = 1;
    config.output.u.RGBA = {pixels.data(), image.width() * int(sizeof(Rgba8)), pixels.size()};
    errno = 0;
    const VP8StatusCode status = WebPDecode(unsigned_bytes(file), file.size(), &config);
    // Some of libwebp's failed allocations come out as faults in the file.
    check_webp_status(status != VP8_STATUS_OK && errno == ENOMEM ? VP8_STATUS_OUT_OF_MEMORY : status);
    take(image);
}

bool has_its_whole_length(FileBytes file) {
    const auto length = load_unaligned<std::uint32_t>(&file[4]);  // Of all that follows it.
    return length <= file.size() - 8;
}

}  // namespace

const Codec webp{.recognizes = is_webp,
                 .read_header = read_webp_header,
                 .decode = decode_webp,
                 .looks_whole = has_its_whole_length};

}  // namespace tessera::codecs
