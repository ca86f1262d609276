#pragma once

#include "view/panel/light_markers.hpp"
#include "view/session.hpp"

namespace tessera::view {

/// What the mouse does over the picture.
class Viewport {
public:
    void run(Session& session, bool shows_lights);

private:
    LightMarkers markers_;
    /// Whether the press that is under way has moved too far to be a click.
    bool is_drag_ = false;
};

}  // namespace tessera::view
