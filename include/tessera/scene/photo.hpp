// How well a scene is lit: by the rasterizer's approximations, or by following rays. See docs/photo.md.
#pragma once

#include <cstdint>

#include <tessera/fields.hpp>

#pragma GCC visibility push(default)
namespace tessera {

enum class Quality : std::uint8_t {
    fast,   ///< Lights each surface as if nothing but shadow maps stood in the way.
    photo,  ///< Traces shadows, bounces, reflections and refraction.
};

/// How much work a picture of Quality::photo gets.
struct Photo {
    static constexpr int most_samples = 16384;

    /// A pixel gets more samples until its error is about this share of the display's range.
    /// At 0, every pixel gets `max_samples`.
    float noise = 0.006f;
    /// The most samples that a pixel gets. It is rounded up to a multiple of 4.
    int max_samples = 64;
    /// How often light may scatter on its way. At 0 there is only direct light. Glass does not count.
    int bounces = 6;
    /// Whether the noise that remains is filtered out.
    bool denoise = true;

    static constexpr auto fields() {
        return std::tuple(field("noise", &Photo::noise, rule::zero_to_one.with_slider(0, 0.03f)),
                          field("max_samples", &Photo::max_samples,
                                Rule{.low = 1, .high = most_samples}.with_slider(4, 256), "Most samples"),
                          field("bounces", &Photo::bounces, {.low = 0, .high = 32}),
                          field("denoise", &Photo::denoise));
    }

    friend bool operator==(const Photo&, const Photo&) = default;
};

}  // namespace tessera
#pragma GCC visibility pop
