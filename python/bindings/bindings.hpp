// Each file of bindings adds its part of the module tessera._core through one function.
#pragma once

#include <nanobind/nanobind.h>

namespace tessera::python {

namespace nb = nanobind;
using namespace nb::literals;

void bind_errors(nb::module_& module);
void bind_threads(nb::module_& module);
void bind_texture(nb::module_& module);
void bind_camera(nb::module_& module);
void bind_light(nb::module_& module);
void bind_material(nb::module_& module);
void bind_model(nb::module_& module);
void bind_object(nb::module_& module);
void bind_scene(nb::module_& module);
void bind_files(nb::module_& module);
void bind_render(nb::module_& module);
void bind_datasets(nb::module_& module);
void bind_mujoco(nb::module_& module);

}  // namespace tessera::python
