#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <tessera/image/rect.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// A set of a picture's pixels, run-length encoded, so that its memory grows with its outline and not with
/// the picture.
struct PixelMask {
    /// Neighbouring pixels of one row.
    struct Run {
        int y = 0;
        int x = 0;
        int length = 0;

        friend bool operator==(const Run&, const Run&) = default;
    };

    /// The size of the picture.
    int width = 0;
    int height = 0;
    /// In order from the top row down, and from left to right. No two touch.
    std::vector<Run> runs;

    /// Adds a pixel that comes after all the others.
    void add(int x, int y) {
        const bool continues_run =
            !runs.empty() && runs.back().y == y && runs.back().x + runs.back().length == x;
        if (!continues_run) runs.push_back({y, x, 0});
        ++runs.back().length;
    }

    [[nodiscard]] std::size_t area() const;
    /// The smallest rectangle that holds all its pixels; empty if it has none.
    [[nodiscard]] Rect box() const;
    /// A byte for each of the picture's pixels, top row first: 1 in the mask, and else 0.
    [[nodiscard]] std::vector<std::uint8_t> pixels() const;

    friend bool operator==(const PixelMask&, const PixelMask&) = default;
};

}  // namespace tessera
#pragma GCC visibility pop
