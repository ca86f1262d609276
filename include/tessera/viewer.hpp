// tessera-view as a function, for a viewer that knows shading models of your own. Link Tessera::viewer.
#pragma once

#include <vector>

#include <tessera/shaders/shading_model.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// Takes tessera-view's command line, shows the window until it is closed, and returns the exit status.
/// `models` join the built-in ones in its menus, and in the scene files that it opens and saves.
int run_viewer(int argc, char** argv, const std::vector<ShadingModel>& models = {});

}  // namespace tessera
#pragma GCC visibility pop
