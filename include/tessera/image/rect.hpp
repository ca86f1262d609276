#pragma once

#include <algorithm>
#include <cstdint>

#pragma GCC visibility push(default)
namespace tessera {

/// A rectangle of pixels, counted from the top-left corner of an image.
struct Rect {
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;

    [[nodiscard]] int right() const { return x + width; }
    [[nodiscard]] int bottom() const { return y + height; }
    [[nodiscard]] bool empty() const { return width <= 0 || height <= 0; }
    [[nodiscard]] Rect intersect(const Rect& other) const {
        // In 64 bits, so that a size of INT_MAX can mean "all the rest".
        const auto overlap = [](std::int64_t a, int a_size, std::int64_t b, int b_size) {
            return int(std::max<std::int64_t>(std::min(a + a_size, b + b_size) - std::max(a, b), 0));
        };
        return {std::max(x, other.x), std::max(y, other.y), overlap(x, width, other.x, other.width),
                overlap(y, height, other.y, other.height)};
    }

    friend bool operator==(const Rect&, const Rect&) = default;
};

/// The smallest rectangle that holds both. An empty one adds nothing.
[[nodiscard]] inline Rect enclosing(const Rect& a, const Rect& b) {
    if (a.empty() || b.empty()) return a.empty() ? b : a;
    const int x = std::min(a.x, b.x), y = std::min(a.y, b.y);
    return {x, y, std::max(a.right(), b.right()) - x, std::max(a.bottom(), b.bottom()) - y};
}

}  // namespace tessera
#pragma GCC visibility pop
