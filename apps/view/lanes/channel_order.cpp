#include "view/lanes/channel_order.hpp"

#include <algorithm>

namespace tessera::view {

void copy_as_bgra(const Image& source, const ImageView& target) {
    for (int y = 0; y < source.height(); ++y) {
        const auto* row = &source.at<std::uint32_t>(0, y);
        std::transform(row, row + source.width(), target.row<std::uint32_t>(y), [](std::uint32_t pixel) {
            return (pixel & 0xff00ff00) | (pixel >> 16 & 0xff) | (pixel & 0xff) << 16;
        });
    }
}

}  // namespace tessera::view
