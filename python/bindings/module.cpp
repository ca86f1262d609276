#include "bindings.hpp"

// A type must be bound before any signature names it.
NB_MODULE(_core, module) {
    using namespace tessera::python;
    // A daemon thread may hold any object until the process ends.
    nb::set_leak_warnings(false);
    module.attr("VERSION") = TESSERA_VERSION;
    bind_errors(module);
    bind_threads(module);
    bind_texture(module);
    bind_camera(module);
    bind_light(module);
    bind_material(module);
    bind_model(module);
    bind_object(module);
    bind_scene(module);
    bind_files(module);
    bind_render(module);
    bind_mujoco(module);
    bind_datasets(module);
}
