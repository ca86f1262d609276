#pragma once

#include "bindings.hpp"
#include "mujoco/assets.hpp"

namespace tessera::python {

/// Views of an MjModel's meshes, height fields and textures. `module` is the package `mujoco`.
mujoco::ModelSource mujoco_model_source(nb::handle module, nb::handle model);

}  // namespace tessera::python
