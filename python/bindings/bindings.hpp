// Each file of bindings adds its part of the module tessera._core through one function.
#pragma once

#include <nanobind/nanobind.h>

namespace tessera::python {

namespace nb = nanobind;
using namespace nb::literals;

void bind_errors(nb::module_& module);
void bind_threads(nb::module_& module);
void bind_mujoco(nb::module_& module);

}  // namespace tessera::python
