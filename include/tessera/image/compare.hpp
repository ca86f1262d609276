// Comparing pictures. Differences are counted in 8-bit levels,
// so 255 is black against white; alpha counts too.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>

#include <glm/vec2.hpp>

#include <tessera/image/image.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// How far two pictures may differ. Every limit that is set must hold; with none, they must be identical.
struct Tolerance {
    /// Decibels.
    std::optional<double> min_psnr;
    /// The greatest difference in any channel of any pixel.
    std::optional<double> max_difference;
    /// The share of pixels that may differ at all, from 0 to 1.
    std::optional<double> max_share;

    friend bool operator==(const Tolerance&, const Tolerance&) = default;
};

struct Comparison {
    /// If false, nothing else was measured.
    bool same_size = true;
    std::uint64_t differing_pixels = 0;
    double differing_share = 0;
    double max_difference = 0;
    /// The usual PSNR over red, green and blue, with any error in alpha added to theirs.
    double psnr = std::numeric_limits<double>::infinity();
    /// In pixels; given only where they differ.
    glm::ivec2 expected_size{0}, actual_size{0};

    [[nodiscard]] bool within(const Tolerance& tolerance = {}) const;
    /// One line for a person.
    [[nodiscard]] std::string describe() const;
};

/// Compares the stored values of srgb8, rgba8 or rgba32f images, where a float of 1 is level 255. Floats
/// beyond 1 differ by their share of the larger: 100 is as far from 101 as 1 is from 1.01.
/// Throws Error for any other format.
[[nodiscard]] Comparison compare_images(ConstImageView expected, ConstImageView actual);

/// `expected` in dim grey, with differing pixels from blue (one level) through red to yellow (128 or more).
[[nodiscard]] Image difference_map(ConstImageView expected, ConstImageView actual);

}  // namespace tessera
#pragma GCC visibility pop
