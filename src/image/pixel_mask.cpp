#include <algorithm>

#include <tessera/image/pixel_mask.hpp>

namespace tessera {

std::size_t PixelMask::area() const {
    std::size_t count = 0;
    for (const Run& run : runs) count += run.length;
    return count;
}

Rect PixelMask::box() const {
    Rect box;
    for (const Run& run : runs) box = enclosing(box, {run.x, run.y, run.length, 1});
    return box;
}

std::vector<std::uint8_t> PixelMask::pixels() const {
    std::vector<std::uint8_t> bytes(std::size_t(width) * height);
    for (const Run& run : runs) std::fill_n(&bytes[std::size_t(run.y) * width + run.x], run.length, 1);
    return bytes;
}

}  // namespace tessera
