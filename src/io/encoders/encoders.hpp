// The formats behind picture_file.hpp. Each takes images of four bytes a pixel.
#pragma once

#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include <glm/vec3.hpp>

#include <tessera/image/image.hpp>

namespace tessera::encoders {

using Bytes = std::vector<std::byte>;

Bytes encode_jpeg(ConstImageView image, int quality);
Bytes encode_webp(ConstImageView image, int quality);
Bytes encode_gif(ConstImageView image);

Bytes join_webp(std::span<const Bytes> frames, double frames_per_second);
Bytes join_gif(std::span<const Bytes> frames, double frames_per_second);

[[noreturn]] void refuse_mixed_sizes();

/// As a browser would show it on a white page.
inline glm::ivec3 over_white(Rgba8 pixel) {
    return 255 - ((255 - glm::ivec3(pixel)) * int(pixel.a) + 127) / 255;
}

/// How many whole ticks of a clock a frame lasts. Its ends are rounded, so that errors do not add up.
inline long ticks_of_frame(std::size_t frame, double ticks_per_frame) {
    return std::lround(double(frame + 1) * ticks_per_frame) - std::lround(double(frame) * ticks_per_frame);
}

}  // namespace tessera::encoders
