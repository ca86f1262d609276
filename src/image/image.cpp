#include <cstdlib>
#include <cstring>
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

void check_image(ConstImageView image) {
    if (!image) throw Error("the image has no pixels");
    check_image_size(image.width, image.height);
    if (image.stride != 0 && std::size_t(std::abs(image.stride)) < image.row_bytes())
        throw Error("the image's stride, which is counted in bytes, is shorter than a row");
}

void copy_pixels(ConstImageView from, const ImageView& to) {
    if (from.width != to.width || from.height != to.height || from.format != to.format)
        throw Error("pixels can only be copied between images of the same size and format");
    for (int y = 0; y < from.height; ++y)
        std::memcpy(to.row<std::byte>(y), from.row<std::byte>(y), from.row_bytes());
}

void detail::refuse_pixel_type(PixelFormat format) {
    const char* type = format == PixelFormat::rgba15    ? "glm::u16vec4"
                       : format == PixelFormat::rgba32f ? "glm::vec4"
                       : format == PixelFormat::r32f    ? "float"
                       : format == PixelFormat::r32u    ? "std::uint32_t"
                                                        : "Rgba8";
    throw Error(std::string("the image is read as the wrong type: its pixels are ") + type);
}

Image::Image(ConstImageView pixels) : Image(pixels.width, pixels.height, pixels.format) {
    check_image(pixels);
    copy_pixels(pixels, view());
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
