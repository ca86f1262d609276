#pragma once

#include <compare>
#include <cstddef>
#include <map>
#include <memory>
#include <tuple>

#include <tessera/scene/animation.hpp>

#include "io/gltf/accessors.hpp"

namespace tessera::gltf {

/// What one value of an animation sampler is.
struct KeyLayout {
    /// It is `elements` elements of the output accessor, with `components` components each.
    std::size_t components = 1;
    std::size_t elements = 1;
    /// From glTF's unit to Tessera's.
    float scale = 1;
    /// If `kept` is not 0, only so many of each element's components are read, from `first_kept` on.
    std::size_t first_kept = 0;
    std::size_t kept = 0;
    /// True for a value that cannot be blended, so that linear keys are steps.
    bool steps = false;

    friend auto operator<=>(const KeyLayout&, const KeyLayout&) = default;
};

/// Reads each sampler's keys once, however many channels use them.
class KeyframeReader {
public:
    KeyframeReader(Accessors& accessors, LoadContext& context) : accessors_(accessors), context_(context) {}

    /// Null, after a warning, if no key is left.
    std::shared_ptr<const Keyframes> read(Value sampler, const KeyLayout& layout);

private:
    Accessors& accessors_;
    LoadContext& context_;
    std::map<std::tuple<int, int, Interpolation, KeyLayout>, std::shared_ptr<const Keyframes>> known_;
};

}  // namespace tessera::gltf
