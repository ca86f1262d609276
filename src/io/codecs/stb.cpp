// TGA, BMP, GIF and the rare kinds of PNG, through stb_image.
#include <algorithm>
#include <cassert>
#include <cerrno>
#include <climits>
#include <cmath>
#include <cstdarg>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>

#include <tessera/error.hpp>

#include "io/codecs/codec.hpp"

// A private copy: a shared one has global switches, such as the vertical flip, that host programs turn on.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_NO_STDIO
#define STBI_NO_FAILURE_STRINGS
#define STBI_ONLY_BMP
#define STBI_ONLY_GIF
#define STBI_ONLY_PNG
#define STBI_ONLY_TGA
#define STBI_NO_LINEAR
// Zeroed, so that the parts of a damaged image that are never written cannot show old memory.
#define STBI_MALLOC(size) std::calloc(size, 1)
#define STBI_REALLOC(memory, size) std::realloc(memory, size)
#define STBI_FREE(memory) std::free(memory)
// For an empty PNG chunk it copies no bytes to a null pointer, which memcpy does not allow.
// NOLINTNEXTLINE(readability-identifier-naming)
#define memcpy(to, from, size) ((size) != 0 ? memcpy(to, from, size) : nullptr)
#include <stb_image.h>
#undef memcpy

namespace tessera::codecs {
namespace {

/// Feeds stb_image and notes if it wants more than there is. From memory, it would silently take zeros.
struct StbSource {
    FileBytes rest;
    bool ran_out = false;

    static int read(void* self, char* out, int wanted) {
        if (wanted <= 0) return 0;
        auto& source = *static_cast<StbSource*>(self);
        const std::size_t count = std::min(source.rest.size(), std::size_t(wanted));
        source.ran_out |= source.rest.empty();
        std::memcpy(out, source.rest.data(), count);
        source.rest = source.rest.subspan(count);
        return int(count);
    }

    static void skip(void* self, int count) {
        auto& source = *static_cast<StbSource*>(self);
        source.rest = source.rest.subspan(std::min(source.rest.size(), std::size_t(count)));
    }

    static int at_end(void* self) { return static_cast<StbSource*>(self)->rest.empty() ? 1 : 0; }
};

template <class Channel>
struct StbImage {
    std::unique_ptr<Channel, void (*)(void*)> rgba{nullptr, stbi_image_free};
    int width = 0;
    int height = 0;
};

/// `load` is stb_image's function for 8 or for 16 bits.
template <class Channel>
StbImage<Channel> load_with_stb(FileBytes file,
                                Channel* (*load)(const stbi_io_callbacks*, void*, int*, int*, int*, int)) {
    const stbi_io_callbacks callbacks{StbSource::read, StbSource::skip, StbSource::at_end};
    StbSource source{file};
    StbImage<Channel> image;
    int channels = 0;
    errno = 0;  // stb_image gives no cause for a failure, but a failed allocation sets this.
    image.rgba.reset(load(&callbacks, &source, &image.width, &image.height, &channels, 4));
    if (!image.rgba && errno == ENOMEM) throw std::bad_alloc();
    if (!image.rgba) throw Error("the image is damaged or truncated");
    if (source.ran_out) throw Error("the image is truncated");
    return image;
}

ImageHeader read_stb_header(FileBytes file) {
    int width = 0;
    int height = 0;
    int channels = 0;
    errno = 0;
    if (stbi_info_from_memory(unsigned_bytes(file), int(file.size()), &width, &height, &channels) == 0) {
        if (errno == ENOMEM) throw std::bad_alloc();
        throw Error("is damaged, or not a PNG, JPEG, WebP, TIFF, DDS, KTX2, TGA, BMP, GIF, HDR or EXR image");
    }
    // A BMP stored top row first has a negative height.
    return {.width = width, .height = std::abs(std::int64_t{height}), .has_alpha = channels % 2 == 0};
}

}  // namespace

void decode_with_stb(FileBytes file, const ImageHeader& /*header*/, const RowSink& take) {
    const StbImage<stbi_uc> image = load_with_stb(file, stbi_load_from_callbacks);
    take({image.rgba.get(), image.width, image.height});
}

Image decode_16_bit_png(FileBytes file) {
    if (stbi_is_16_bit_from_memory(unsigned_bytes(file), int(file.size())) == 0) return {};
    const StbImage<stbi_us> steps = load_with_stb(file, stbi_load_16_from_callbacks);
    Image image(steps.width, steps.height, PixelFormat::rgba32f);
    const std::span<float> values = image.pixels<float>();
    std::transform(steps.rgba.get(), steps.rgba.get() + values.size(), values.begin(),
                   [](stbi_us step) { return float(step) / 65535; });
    return image;
}

const Codec bmp{[](std::string_view file) { return file.starts_with("BM"); }, read_stb_header,
                decode_with_stb, 8};
const Codec gif{[](std::string_view file) { return file.starts_with("GIF"); }, read_stb_header,
                decode_with_stb, 1032 * 8};
// TGA has no signature. At best, it holds a run of 128 pixels in two bytes.
const Codec tga{[](std::string_view) { return true; }, read_stb_header, decode_with_stb, 64};

}  // namespace tessera::codecs
