// Version 1.0 of NumPy's format: a magic string, a Python dictionary as text, then the values in C order.
#include <algorithm>
#include <bit>
#include <string>

#include <tessera/error.hpp>
#include <tessera/io/data_file.hpp>

#include "out_of_memory.hpp"

namespace tessera {
namespace {

static_assert(std::endian::native == std::endian::little);

struct NpyType {
    const char* code;
    std::size_t bytes;
};

NpyType npy_type_of(PixelFormat format) {
    switch (format) {
        case PixelFormat::srgb8:
        case PixelFormat::rgba8: return {"|u1", 1};
        case PixelFormat::rgba15: return {"<u2", 2};
        case PixelFormat::r32u: return {"<u4", 4};
        case PixelFormat::r32f:
        case PixelFormat::rgba32f: break;
    }
    return {"<f4", 4};
}

std::string npy_header(ConstImageView image, int channels) {
    constexpr std::size_t length = 128;  // The data must start at a multiple of 64 bytes.
    std::string header = {'\x93', 'N', 'U', 'M', 'P', 'Y', 1, 0, char(length - 10), 0};
    header +=
        std::string("{'descr': '") + npy_type_of(image.format).code + "', 'fortran_order': False, 'shape': (";
    header += std::to_string(image.height) + ", " + std::to_string(image.width);
    header += channels > 1 ? ", " + std::to_string(channels) + ")}" : ")}";
    header.resize(length - 1, ' ');
    return header + '\n';
}

}  // namespace

std::vector<std::byte> encode_npy(ConstImageView image, int channels) try {
    check_image(image);
    const std::size_t pixel_size = bytes_per_pixel(image.format);
    const std::size_t kept_size = npy_type_of(image.format).bytes * channels;
    if (channels < 1 || channels > 4 || kept_size > pixel_size) {
        throw Error("the image does not have " + std::to_string(channels) + " channels");
    }
    const std::string header = npy_header(image, channels);
    const std::span<const std::byte> header_bytes = std::as_bytes(std::span(header));

    std::vector<std::byte> file(header.size() + std::size_t(image.width) * image.height * kept_size);
    std::byte* out = std::copy(header_bytes.begin(), header_bytes.end(), file.data());
    const std::size_t piece = kept_size == pixel_size ? image.row_bytes() : kept_size;
    for (int y = 0; y < image.height; ++y) {
        for (std::size_t at = 0; at < image.row_bytes(); at += std::max(piece, pixel_size))
            out = std::copy_n(image.row<std::byte>(y) + at, piece, out);
    }
    return file;
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

}  // namespace tessera
