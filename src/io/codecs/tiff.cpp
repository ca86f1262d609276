// TIFF through libtiff: the first image of the file.
#include <array>
#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <memory>
#include <new>
#include <string>

#include <tiffio.h>

#include <tessera/error.hpp>

#include "io/codecs/gpu/surface.hpp"
#include "io/limits.hpp"

namespace tessera::codecs {
namespace {

/// libtiff allocates whole strips and tiles. This is enough for the largest image as one strip of 8-bit RGBA.
constexpr tmsize_t largest_tiff_allocation = tmsize_t{4} * max_image_size * max_image_size;

/// An open file in memory. libtiff's messages are kept for errors, and never printed.
class TiffFile {
public:
    explicit TiffFile(FileBytes bytes) : bytes_(bytes) {
        const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                       TIFFOpenOptionsFree);
        if (!options) throw std::bad_alloc();
        TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), largest_tiff_allocation);
        TIFFOpenOptionsSetErrorHandlerExtR(options.get(), note_error, this);
        TIFFOpenOptionsSetWarningHandlerExtR(
            options.get(), [](TIFF*, void*, const char*, const char*, va_list) { return 1; }, nullptr);
        errno = 0;
        const auto write = [](thandle_t, void*, tmsize_t) { return tmsize_t{-1}; };
        const auto close = [](thandle_t) { return 0; };
        const auto size = [](thandle_t handle) { return toff_t{self(handle).bytes_.size()}; };
        tiff_.reset(TIFFClientOpenExt("TIFF", "r", this, read, write, seek, close, size, map, nullptr,
                                      options.get()));
        if (!tiff_) fail();
    }
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    [[nodiscard]] TIFF* get() const { return tiff_.get(); }

    /// 0 for one that is missing and has no default.
    template <class Number>
    [[nodiscard]] Number field(ttag_t tag) const {
        Number value = 0;
        TIFFGetFieldDefaulted(get(), tag, &value);
        return value;
    }

    [[noreturn]] void fail() const {
        if (errno == ENOMEM) throw std::bad_alloc();
        throw Error("the TIFF image is damaged, or of a kind that is not read: " +
                    std::string(error_.data()));
    }

private:
    static TiffFile& self(thandle_t handle) { return *static_cast<TiffFile*>(handle); }

    [[gnu::format(printf, 4, 0)]] static int note_error(TIFF* /*tiff*/, void* handle, const char* /*module*/,
                                                        const char* format, va_list values) {
        std::array<char, 200>& error = self(handle).error_;
        if (error[0] == '\0') std::ignore = std::vsnprintf(error.data(), error.size(), format, values);
        return 1;
    }

    static tmsize_t read(thandle_t handle, void* out, tmsize_t count) {
        TiffFile& file = self(handle);
        const FileBytes rest = file.bytes_.subspan(std::min<toff_t>(file.position_, file.bytes_.size()));
        count = std::min(count, std::ssize(rest));
        std::copy_n(rest.data(), count, static_cast<std::byte*>(out));
        file.position_ += count;
        return count;
    }

    static toff_t seek(thandle_t handle, toff_t offset, int from) {
        TiffFile& file = self(handle);
        const toff_t start = from == SEEK_CUR ? file.position_ : from == SEEK_END ? file.bytes_.size() : 0;
        return file.position_ = start + offset;
    }

    /// Lets libtiff read strips in place.
    static int map(thandle_t handle, void** bytes, toff_t* size) {
        *bytes = const_cast<std::byte*>(self(handle).bytes_.data());
        *size = self(handle).bytes_.size();
        return 1;
    }

    FileBytes bytes_;
    toff_t position_ = 0;
    std::array<char, 200> error_{};
    std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

bool is_tiff(std::string_view file) {
    using namespace std::string_view_literals;
    const std::string_view start = file.substr(0, 4);
    return start == "II*\0"sv || start == "MM\0*"sv || start == "II+\0"sv || start == "MM\0+"sv;
}

ImageHeader read_tiff_header(FileBytes file) {
    const TiffFile tiff(file);
    if (tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT) == SAMPLEFORMAT_IEEEFP)
        throw Error("the TIFF image holds floats, which Tessera does not read; save it as OpenEXR");
    const auto samples = tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
    check_limit(samples, 8, "samples in a TIFF pixel");
    const ImageHeader header{.width = tiff.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH),
                             .height = tiff.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                             .has_alpha = samples != 1 && samples != 3};
    // A tile may overhang a small image, but one far larger would only waste memory.
    constexpr std::int64_t usual_tile = 1024;
    check_limit(tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH), header.width + usual_tile,
                "pixels across a TIFF tile");
    check_limit(tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH), header.height + usual_tile,
                "pixels down a TIFF tile");
    return header;
}

/// libtiff multiplies colours by a straight alpha, which loses those of see-through pixels. Told that this
/// has been done, it leaves them alone. Returns whether it really has.
bool keep_tiff_colors(const TiffFile& tiff) {
    std::uint16_t count = 0;
    std::uint16_t* kinds = nullptr;
    if (TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &count, &kinds) == 0 || count == 0) return false;
    if (kinds[0] != EXTRASAMPLE_UNASSALPHA) return kinds[0] == EXTRASAMPLE_ASSOCALPHA;
    std::vector<std::uint16_t> changed(kinds, kinds + count);
    changed[0] = EXTRASAMPLE_ASSOCALPHA;
    TIFFSetField(tiff.get(), TIFFTAG_EXTRASAMPLES, count, changed.data());
    return false;
}

void decode_tiff(FileBytes file, const ImageHeader& header, const RowSink& take) {
    const TiffFile tiff(file);
    const bool is_premultiplied = keep_tiff_colors(tiff);
    Image image(int(header.width), int(header.height));
    if (TIFFReadRGBAImageOriented(tiff.get(), image.width(), image.height(),
                                  image.pixels<std::uint32_t>().data(), ORIENTATION_TOPLEFT,
                                  /*stop_on_error=*/1) == 0)
        tiff.fail();
    finish_rows({.swizzle = "rgba", .is_premultiplied = is_premultiplied}, image.view());
    take(image);
}

}  // namespace

const Codec tiff{is_tiff, read_tiff_header, decode_tiff};

}  // namespace tessera::codecs
