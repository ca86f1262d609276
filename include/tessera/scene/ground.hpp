#pragma once

#include <optional>

#include <tessera/fields.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// An endless level plane that shows only shadows and reflections, and only where no object is drawn.
/// It is in no output but the colour. An automatic camera keeps its shadows in the picture.
struct Ground {
    /// By default, that of the scene's lowest point.
    std::optional<double> height;
    /// How dark a full shadow is, from 0 to 1.
    float opacity = 1;
    /// How strongly it mirrors the objects, from 0 to 1.
    float reflection = 0;
    /// How dark the soft shadow is where things hide the sky from it, from 0 to 1. By default 1, unless the
    /// scene lists a light that casts a shadow.
    std::optional<float> contact;

    static constexpr auto fields() {
        return std::tuple(field("height", &Ground::height),
                          field("opacity", &Ground::opacity, rule::zero_to_one),
                          field("reflection", &Ground::reflection, rule::zero_to_one),
                          field("contact", &Ground::contact, rule::zero_to_one));
    }

    friend bool operator==(const Ground&, const Ground&) = default;
};

}  // namespace tessera
#pragma GCC visibility pop
