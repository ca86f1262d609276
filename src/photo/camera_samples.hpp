// What the camera sees, found by the rasterizer: four samples of every pixel at a time.
#pragma once

#include <span>

#include <tessera/shaders/detail/pixel_rays.hpp>

#include "photo/wavefront.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// Which samples of a pixel are being taken. Each round of a photo has as many steps as all before it.
struct SampleStep {
    static constexpr int samples = 4;
    int index;

    [[nodiscard]] int round() const { return int(std::bit_width(unsigned(index))); }
    [[nodiscard]] int first_of_round() const { return int(std::bit_floor(unsigned(index))); }
    [[nodiscard]] int steps_in_round() const { return std::max(first_of_round(), 1); }
};

/// A column in the low 16 bits, and a row above them.
using PixelPlace = std::int32_t;

inline PixelPlace pixel_place(int column, int row) { return row << 16 | column; }
/// Of one place, or of a packet of them.
template <class Place>
TESSERA_INLINE Place column_of(Place place) {
    return place & 0xffff;
}
template <class Place>
TESSERA_INLINE Place row_of(Place place) {
    return place >> 16;
}

class CameraSamples {
public:
    /// Throws Error if there are more triangles than a pass can number.
    CameraSamples(const World& world, glm::ivec2 size);

    /// Finds the nearest triangle at each sample of a step, within `area`.
    PassStats draw(SampleStep step, const Rect& area, Pipeline& pipeline);

    /// Whether every sample of a rectangle shows nothing but the background.
    [[nodiscard]] bool is_empty(const Rect& area) const;

    /// Starts a path at each of these pixels' samples, which are numbered in that order.
    void start_paths(std::span<const PixelPlace> pixels, Wavefront& wave) const;

private:
    const World& world_;
    glm::ivec2 size_;
    PixelRays rays_;
    /// For each placement, the number of its first triangle. 0 stands for none.
    std::vector<std::uint32_t> first_numbers_;
    MultisampleImage numbers_;
    /// A pass must also resolve its samples somewhere.
    Image resolved_;
    Pass pass_;
    SampleStep step_{0};
    /// How far the samples are from their usual places, in pixels.
    glm::vec2 shift_{0};
};

}  // namespace tessera::detail::inline TESSERA_ISA
