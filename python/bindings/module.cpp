#include "bindings.hpp"

// A type must be bound before any signature names it.
NB_MODULE(_core, module) {
    using namespace tessera::python;
    // A daemon thread may hold any object until the process ends.
    nb::set_leak_warnings(false);
    module.attr("__version__") = TESSERA_VERSION;
    bind_errors(module);
    bind_threads(module);
    bind_mujoco(module);
}
