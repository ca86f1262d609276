#include "io/jpeg_decoder.hpp"

#include <memory>
#include <new>
#include <string>

#include <glm/vec3.hpp>
#include <turbojpeg.h>

#include <tessera/error.hpp>

namespace tessera {
namespace {

struct JpegFile {
    explicit JpegFile(std::span<const std::byte> bytes)
        : data(reinterpret_cast<const unsigned char*>(bytes.data())), size(bytes.size()) {
        if (!decoder) throw std::bad_alloc();
        int subsampling = 0;
        // A failure leaves the size at 0. A mere warning does not.
        tjDecompressHeader3(decoder.get(), data, size, &width, &height, &subsampling, &color_space);
    }

    std::unique_ptr<void, int (*)(tjhandle)> decoder{tjInitDecompress(), tjDestroy};
    const unsigned char* data;
    std::size_t size;
    int width = 0;
    int height = 0;
    int color_space = TJCS_YCbCr;
};

}  // namespace

bool measure_jpeg(std::span<const std::byte> bytes, int& width, int& height) {
    const JpegFile file(bytes);
    width = file.width;
    height = file.height;
    return width > 0;
}

Image decode_jpeg(std::span<const std::byte> bytes) {
    const JpegFile file(bytes);
    const bool is_print = file.color_space == TJCS_CMYK || file.color_space == TJCS_YCCK;
    Image image(file.width, file.height);
    // The accurate transform gives the same bytes with every instruction set.
    if (tjDecompress2(file.decoder.get(), file.data, file.size, image.pixels<unsigned char>().data(),
                      file.width, 0, file.height, is_print ? TJPF_CMYK : TJPF_RGBA,
                      TJFLAG_ACCURATEDCT | TJFLAG_LIMITSCANS) != 0) {
        const std::string cause = tjGetErrorStr2(file.decoder.get());
        // Cameras often leave stray bytes between markers. Only lost data spoils the picture.
        const bool lost_data =
            cause.find("remature end") != std::string::npos || cause.find("data: bad") != std::string::npos;
        if (lost_data || tjGetErrorCode(file.decoder.get()) == TJERR_FATAL)
            throw Error("the JPEG image is damaged or truncated: " + cause);
    }
    if (!is_print) return image;
    // Inks are stored inverted, as Photoshop writes them.
    for (Rgba8& pixel : image.pixels()) pixel = Rgba8((glm::ivec3(pixel) * int(pixel.a) + 127) / 255, 255);
    return image;
}

}  // namespace tessera
