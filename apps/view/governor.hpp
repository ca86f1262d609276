#pragma once

#include "view/picture.hpp"

namespace tessera::view {

/// Chooses the best fidelity that holds 30 frames a second, from what the last frames cost. It gives up
/// MSAA, then resolution down to a half, then parts of crowds, and then more resolution.
class Governor {
public:
    void record(const Picture& picture);
    /// For a scene that asks for so many samples.
    [[nodiscard]] Fidelity choose(int samples);

private:
    void choose_thinning();
    /// The geometry work at another thinning, against that at the present one.
    [[nodiscard]] double work_at(int thinning) const;
    [[nodiscard]] bool can_thin_more() const;

    /// With one sample at full size: the part of a frame that shrinks with the picture, and the rest.
    double pixels_ms_ = 0, geometry_ms_ = 0;
    float crowd_share_ = 0;
    int frames_at_this_thinning_ = 0;
    Fidelity last_{.multisampled = false};
};

}  // namespace tessera::view
