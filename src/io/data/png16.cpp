#include <algorithm>
#include <cmath>
#include <sstream>

#include <tessera/error.hpp>
#include <tessera/io/data_file.hpp>
#include <tessera/io/image_file.hpp>

#include "io/files.hpp"
#include "io/image_decoding.hpp"
#include "io/stb_decoder.hpp"

namespace tessera {
namespace {

constexpr float top_step = 65535;

std::uint32_t to_steps(double value, double scale) {
    const double rounded = value * scale + 0.5;
    if (!(value >= 0 && rounded < top_step + 1)) {
        std::ostringstream message;
        message.precision(10);
        message << "a 16-bit PNG holds 0 to " << top_step / scale << ", and the image has " << value
                << "; write .npy or .exr" << (scale != 1 ? ", or lower the scale" : "");
        throw Error(message.str());
    }
    return std::max<std::uint32_t>(std::uint32_t(rounded), value > 0 ? 1 : 0);
}

Image decode_in_full(std::span<const std::byte> bytes) {
    std::ignore = count_image_pixels(bytes);  // Checks the limits.
    return is_16_bit(bytes) ? decode_16_bit_with_stb(bytes) : decode_image(bytes);
}

}  // namespace

std::vector<std::byte> encode_png16(const Image& image, double scale) {
    Image steps(image.width(), image.height(), PixelFormat::r32u);
    const auto convert = [&](auto values) {
        std::ranges::transform(values, steps.pixels<std::uint32_t>().begin(),
                               [=](double value) { return to_steps(value, scale); });
    };
    if (image.format() == PixelFormat::r32f) {
        convert(image.pixels<float>());
    } else if (image.format() == PixelFormat::r32u) {
        convert(image.pixels<std::uint32_t>());
    } else {
        throw Error("a 16-bit PNG takes r32f and r32u images");
    }
    return encode_png(steps);
}

Image load_image_in_full(const std::filesystem::path& file) {
    const std::vector<std::byte> bytes = read_file(file);
    try {
        return decode_in_full(bytes);
    } catch (const Error& error) {
        throw Error(file.string() + ": " + error.what());
    }
}

}  // namespace tessera
