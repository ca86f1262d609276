#pragma once

#include "view/panel/dialogs.hpp"
#include "view/panel/material_section.hpp"
#include "view/panel/scene_tree.hpp"
#include "view/panel/timings.hpp"
#include "view/panel/viewport.hpp"

namespace tessera::view {

/// Every widget in the window: the panel itself, what lies over the picture, and the dialogs.
class Panel {
public:
    /// Call it once in each of Dear ImGui's frames.
    void run(Session& session);

private:
    void run_tabs(Session& session);

    Viewport viewport_;
    SceneTree tree_;
    MaterialSection material_;
    Timings timings_;
    Dialogs dialogs_;
    bool lights_tab_is_open_ = false;
};

}  // namespace tessera::view
