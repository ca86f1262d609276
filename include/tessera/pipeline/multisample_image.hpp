#pragma once

#include <vector>

#include <tessera/image/image.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// Every sample of a target, so that one pass can carry on exactly where another stopped.
/// The format is r32f for depth, r32u for stencil values and ids, and rgba32f for any other target.
class MultisampleImage {
public:
    /// Filled with zeros. Throws Error unless the sizes suit an Image and `samples` is 1, 4 or 8.
    MultisampleImage(int width, int height, int samples, PixelFormat format);

    [[nodiscard]] int samples() const { return int(images_.size()); }
    /// One sample of every pixel.
    [[nodiscard]] const Image& operator[](int sample) const { return images_.at(sample); }
    [[nodiscard]] ImageView view(int sample) { return images_.at(sample).view(); }

    friend bool operator==(const MultisampleImage&, const MultisampleImage&) = default;

private:
    std::vector<Image> images_;
};

namespace detail {

/// Throws Error unless it is 1, 4 or 8.
void check_sample_count(int samples);

}  // namespace detail

}  // namespace tessera
#pragma GCC visibility pop
