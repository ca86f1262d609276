// WebP through libwebp.
#include <algorithm>
#include <memory>
#include <new>
#include <string>

#include <glm/vec2.hpp>
#include <webp/decode.h>
#include <webp/encode.h>
#include <webp/mux.h>

#include <tessera/error.hpp>

#include "io/encoders/encoders.hpp"

namespace tessera::encoders {
namespace {

/// Copies a file that libwebp allocated, and frees it.
Bytes take_webp_file(const std::uint8_t* start, std::size_t size) {
    const std::unique_ptr<void, void (*)(void*)> owner(const_cast<std::uint8_t*>(start), WebPFree);
    const auto bytes = std::as_bytes(std::span(start, size));
    return {bytes.begin(), bytes.end()};
}

void check_mux(WebPMuxError status) {
    if (status == WEBP_MUX_MEMORY_ERROR) throw std::bad_alloc();
    if (status != WEBP_MUX_OK) throw Error("the frames do not make a WebP animation");
}

}  // namespace

Bytes encode_webp(ConstImageView image, int quality) {
    if (std::max(image.width, image.height) > WEBP_MAX_DIMENSION)
        throw Error("a WebP image is at most " + std::to_string(WEBP_MAX_DIMENSION) + " pixels a side");
    WebPConfig config{};
    WebPPicture picture{};
    if (WebPConfigInit(&config) == 0 || WebPPictureInit(&picture) == 0)
        throw Error("libwebp is not of the version that Tessera was built with");
    config.quality = float(quality);
    config.method = 2;  // The default takes over twice as long, to save a few percent.
    if (quality == 100 && WebPConfigLosslessPreset(&config, 1) != 0) config.exact = 1;

    WebPMemoryWriter file{};
    picture.use_argb = config.lossless;
    picture.width = image.width;
    picture.height = image.height;
    picture.writer = WebPMemoryWrite;
    picture.custom_ptr = &file;
    const auto* pixels = image.row<std::uint8_t>(0);
    const bool is_done =
        WebPPictureImportRGBA(&picture, pixels, int(image.row<std::uint8_t>(1) - pixels)) != 0 &&
        WebPEncode(&config, &picture) != 0;
    WebPPictureFree(&picture);
    Bytes bytes = take_webp_file(file.mem, file.size);
    if (is_done) return bytes;
    if (picture.error_code < VP8_ENC_ERROR_PARTITION0_OVERFLOW) throw std::bad_alloc();
    throw Error("the picture has too much detail for a WebP file; lower its quality, or write a PNG");
}

Bytes join_webp(std::span<const Bytes> frames, double frames_per_second) {
    // In milliseconds. Browsers show a frame of 10 or less for 100.
    constexpr double shortest = 11, longest = (1 << 24) - 2;
    const double per_frame = std::clamp(1000 / frames_per_second, shortest, longest);
    const std::unique_ptr<WebPMux, void (*)(WebPMux*)> mux(WebPMuxNew(), WebPMuxDelete);
    if (!mux) throw std::bad_alloc();
    glm::ivec2 first_size(0);
    for (std::size_t i = 0; i < frames.size(); ++i) {
        WebPMuxFrameInfo frame{};
        frame.bitstream = {reinterpret_cast<const std::uint8_t*>(frames[i].data()), frames[i].size()};
        frame.id = WEBP_CHUNK_ANMF;
        frame.duration = int(ticks_of_frame(i, per_frame));
        frame.blend_method = WEBP_MUX_NO_BLEND;
        check_mux(WebPMuxPushFrame(mux.get(), &frame, /*copy_data=*/0));
        glm::ivec2 size(0);
        WebPGetInfo(frame.bitstream.bytes, frame.bitstream.size, &size.x, &size.y);
        if (i == 0) first_size = size;
        if (size != first_size) refuse_mixed_sizes();
    }
    const WebPMuxAnimParams loop_for_ever{};
    check_mux(WebPMuxSetAnimationParams(mux.get(), &loop_for_ever));
    WebPData file{};
    check_mux(WebPMuxAssemble(mux.get(), &file));
    return take_webp_file(file.bytes, file.size);
}

}  // namespace tessera::encoders
