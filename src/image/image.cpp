#include <string>

#include <tessera/error.hpp>
#include <tessera/image/image.hpp>
#include <tessera/simd/cpu.hpp>
#include <tessera/simd/portable_math.hpp>

#include "image/huge_pages.hpp"
#include "out_of_memory.hpp"

namespace tessera {

void check_image_size(int width, int height) {
    if (width < 1 || height < 1 || width > max_image_size || height > max_image_size) {
        throw Error(width < 1 || height < 1 ? ErrorKind::misuse : ErrorKind::limit,
                    "the size " + std::to_string(width) + "x" + std::to_string(height) +
                        " is outside the limit of 1 to " + std::to_string(max_image_size) + " pixels a side");
    }
}

Image::Image(int width, int height, PixelFormat format) : width_(width), height_(height), format_(format) {
    check_image_size(width, height);
    const std::size_t size = std::size_t(width) * height * bytes_per_pixel(format);
    reporting_memory([&] { bytes_.reserve(size); });
    prefer_huge_pages(bytes_.data(), size);
    bytes_.resize(size);
}

void Image::reinterpret(PixelFormat format) {
    if (bytes_per_pixel(format) != bytes_per_pixel(format_)) {
        throw Error("an image can only be reinterpreted as a format with pixels of the same size");
    }
    format_ = format;
}

float srgb_to_linear(float encoded) {
    require_supported_cpu();
    return encoded <= 0.04045f ? encoded / 12.92f : portable::pow((encoded + 0.055f) / 1.055f, 2.4f);
}

float linear_to_srgb(float linear) {
    require_supported_cpu();
    return linear <= 0.0031308f ? linear * 12.92f : 1.055f * portable::pow(linear, 1 / 2.4f) - 0.055f;
}

}  // namespace tessera
