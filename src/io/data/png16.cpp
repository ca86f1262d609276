#include <algorithm>
#include <cmath>
#include <sstream>

#include <tessera/error.hpp>
#include <tessera/io/data_file.hpp>
#include <tessera/io/image_file.hpp>

#include "out_of_memory.hpp"

namespace tessera {
namespace {

constexpr std::uint32_t top_step = 65535;

/// One more than top_step for a value that does not fit, NaN included.
std::uint32_t to_steps(double value, double scale) {
    if (value == 0) return 0;
    const double rounded = value * scale + 0.5;
    return value > 0 && rounded < top_step + 1 ? std::max(int(rounded), 1) : top_step + 1;
}

[[noreturn]] void refuse_for_png16(double value, double scale) {
    std::ostringstream message;
    message.precision(10);
    message << "a 16-bit PNG holds 0 to " << top_step / scale << ", and the image has " << value
            << "; write .npy or .exr" << (scale != 1 ? ", or lower the scale" : "");
    throw Error(message.str());
}

template <class Value>
Image image_of_steps(ConstImageView image, double scale) {
    Image steps(image.width, image.height, PixelFormat::r32u);
    const auto step_of = [=](Value value) {
        const std::uint32_t step = to_steps(value, scale);
        if (step > top_step) refuse_for_png16(value, scale);
        return step;
    };
    for (int y = 0; y < image.height; ++y) {
        std::ranges::transform(std::span(image.row<Value>(y), image.width), &steps.at<std::uint32_t>(0, y),
                               step_of);
    }
    return steps;
}

}  // namespace

std::vector<std::byte> encode_png16(ConstImageView image, double scale) try {
    check_image(image);
    if (image.format == PixelFormat::r32f) return encode_png(image_of_steps<float>(image, scale));
    if (image.format == PixelFormat::r32u) return encode_png(image_of_steps<std::uint32_t>(image, scale));
    throw Error("a 16-bit PNG takes r32f and r32u images");
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

}  // namespace tessera
