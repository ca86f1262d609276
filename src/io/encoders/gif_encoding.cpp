// GIF through giflib. Each frame has a palette of its own.
#include <algorithm>
#include <array>
#include <new>
#include <string_view>

#include <gif_lib.h>

#include <tessera/error.hpp>

#include "io/encoders/encoders.hpp"
#include "io/encoders/palette.hpp"
#include "io/files.hpp"

namespace tessera::encoders {
namespace {

// A file from encode_gif is a header with the size, then a control block with the delay, the image, and a
// last byte.
constexpr std::size_t gif_header_bytes = 13;
constexpr std::size_t gif_delay_offset = 4;
constexpr std::string_view gif_control_block = "\x21\xF9\x04";

int append_gif_bytes(GifFileType* gif, const GifByteType* start, int count) try {
    const auto bytes = std::as_bytes(std::span(start, std::size_t(count)));
    Bytes& file = *static_cast<Bytes*>(gif->UserData);
    file.insert(file.end(), bytes.begin(), bytes.end());
    return count;
} catch (const std::bad_alloc&) {
    return 0;
}

}  // namespace

Bytes encode_gif(ConstImageView image) {
    PalettedImage paletted = quantize(image);
    std::array<GifColorType, 256> colors{};
    std::ranges::transform(paletted.palette, colors.begin(), [](const Rgba8& color) {
        return GifColorType{color.r, color.g, color.b};
    });
    const ColorMapObject palette{int(colors.size()), 8, false, colors.data()};
    // Without clearing, a frame would show through the gaps in the next.
    const bool has_gaps = std::ranges::count(paletted.indices, PalettedImage::clear_index) > 0;
    const GraphicsControlBlock control{DISPOSE_BACKGROUND, false, 0,
                                       has_gaps ? PalettedImage::clear_index : NO_TRANSPARENT_COLOR};
    std::array<GifByteType, 4> control_bytes{};
    EGifGCBToExtension(&control, control_bytes.data());

    Bytes file;
    GifFileType* gif = EGifOpen(&file, append_gif_bytes, nullptr);
    if (gif == nullptr) throw std::bad_alloc();
    EGifSetGifVersion(gif, /*gif89=*/true);
    const bool is_written =
        EGifPutScreenDesc(gif, image.width, image.height, 8, PalettedImage::clear_index, nullptr) == GIF_OK &&
        EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, control_bytes.size(), control_bytes.data()) == GIF_OK &&
        EGifPutImageDesc(gif, 0, 0, image.width, image.height, /*GifInterlace=*/false, &palette) == GIF_OK &&
        EGifPutLine(gif, paletted.indices.data(), int(paletted.indices.size())) == GIF_OK;
    if (EGifCloseFile(gif, nullptr) != GIF_OK || !is_written) throw std::bad_alloc();
    return file;
}

Bytes join_gif(std::span<const Bytes> frames, double frames_per_second) {
    // In hundredths of a second. Browsers show a frame of 1 for 10.
    constexpr double shortest = 2, longest = 65534;
    const double per_frame = std::clamp(100 / frames_per_second, shortest, longest);
    using namespace std::string_view_literals;
    const auto loop_for_ever = std::as_bytes(std::span("\x21\xFF\x0BNETSCAPE2.0\x03\x01\0\0\0"sv));

    Bytes file;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const Bytes& frame = frames[i];
        if (frame.size() < 2 * gif_header_bytes ||
            !as_text(frame).substr(gif_header_bytes).starts_with(gif_control_block))
            throw Error("the frames do not make a GIF animation");
        const auto image = frame.begin() + gif_header_bytes;
        if (!std::equal(frame.begin(), image, frames[0].begin())) refuse_mixed_sizes();
        if (i == 0) {
            file.assign(frame.begin(), image);
            file.insert(file.end(), loop_for_ever.begin(), loop_for_ever.end());
        }
        const auto control = file.insert(file.end(), image, frame.end() - 1);
        const long delay = ticks_of_frame(i, per_frame);
        control[gif_delay_offset] = std::byte(delay % 256);
        control[gif_delay_offset + 1] = std::byte(delay / 256);
    }
    file.push_back(frames[0].back());
    return file;
}

}  // namespace tessera::encoders
