#pragma once

#include "view/picture.hpp"

namespace tessera::view {

/// Chooses the best quality that holds 30 frames a second, from what the last frames cost.
class Governor {
public:
    void record(const Picture& picture);
    /// For a scene that asks for so many samples.
    [[nodiscard]] Quality choose(int samples);

private:
    /// With one sample at full size: the part of a frame that shrinks with the picture, and the rest.
    double pixels_ms_ = 0, geometry_ms_ = 0;
    Quality last_{.multisampled = false};
};

}  // namespace tessera::view
