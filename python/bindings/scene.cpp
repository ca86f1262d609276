// tessera.Scene.
#include "scene.hpp"

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>

#include <tessera/io/scene_file.hpp>
#include <tessera/render/renderer.hpp>
#include <tessera/scene/baked_occlusion.hpp>
#include <tessera/scene/counts.hpp>
#include <tessera/scene/framing.hpp>
#include <tessera/scene/ids.hpp>

#include "arrays.hpp"
#include "attributes.hpp"
#include "calls.hpp"
#include "pickling.hpp"

namespace tessera::python {
namespace {

[[noreturn]] void refuse_type(const char* name, nb::handle type, nb::handle value) {
    throw nb::type_error(nb::str("{}: expected a tessera.{}, found {}")
                             .format(name, type.attr("__name__"), nb::inst_name(value))
                             .c_str());
}

template <class T>
const T& element_of(nb::handle value, const char* list) {
    if (!nb::isinstance<T>(value) || !nb::inst_ready(value)) refuse_type(list, nb::type<T>(), value);
    return *nb::inst_ptr<T>(value);
}

nb::object as_object(nb::handle value) {
    const bool is_model = !nb::isinstance<SceneObject>(value) && !nb::hasattr(value, "items");
    return is_model ? nb::type<SceneObject>()(value) : as_instance<SceneObject>(value, "objects");
}

nb::list list_of(nb::handle values, const char* name, nb::object (*convert)(nb::handle)) {
    if (nb::isinstance<nb::str>(values) || nb::hasattr(values, "items") || !nb::hasattr(values, "__iter__"))
        throw nb::type_error(
            nb::str("{} must be a list, not {}").format(name, nb::inst_name(values)).c_str());
    nb::list list;
    for (const nb::handle value : values) list.append(convert(value));
    return list;
}

void set_objects(PyScene& scene, nb::handle objects) {
    scene.objects = list_of(objects, "objects", as_object);
}

void set_lights(PyScene& scene, nb::handle lights) {
    if (lights.is_none()) return scene.lights.reset();
    scene.lights =
        list_of(lights, "lights", [](nb::handle light) { return as_instance<Light>(light, "lights"); });
}

void set_camera(PyScene& scene, nb::handle camera) {
    scene.camera = camera.is_none() ? nb::none() : as_instance<Camera>(camera, "camera");
}

struct SceneAccess {
    static nb::object get(const PyScene& self, const char* key) { return value_of_key(self.settings, key); }
    static bool reset(PyScene& self, const char* key) { return reset_key(self.settings, key); }
    static void update(PyScene& self, const nb::dict& keys) { update_scene(self, keys); }
};

nb::object add_to_scene(PyScene& scene, nb::handle thing, const nb::kwargs& keys) {
    if (!nb::isinstance<Light>(thing) && !nb::isinstance<SceneObject>(thing) &&
        !nb::isinstance<Camera>(thing)) {
        nb::object object = nb::type<SceneObject>()(thing, **keys);
        scene.objects.append(object);
        return object;
    }
    thing.attr("update")(**keys);
    if (nb::isinstance<Camera>(thing)) scene.camera = nb::borrow(thing);
    if (nb::isinstance<SceneObject>(thing)) scene.objects.append(thing);
    if (nb::isinstance<Light>(thing)) (scene.lights ? *scene.lights : scene.lights.emplace()).append(thing);
    return nb::borrow(thing);
}

/// Calls a function of the library on a snapshot.
template <class Function>
auto ask(const PyScene& self, const Function& function) {
    const Scene scene = snapshot(self);
    decltype(function(scene)) answer;
    run([&](Call&) { answer = function(scene); });
    return answer;
}

nb::object bounds_of(const PyScene& self) {
    const WorldBounds box = ask(self, [](const Scene& scene) { return scene_bounds(scene); });
    if (box.min.x > box.max.x) return nb::none();
    const std::array corners{box.min, box.max};
    return frozen_array(std::as_bytes(std::span(corners)), "float64", nb::make_tuple(2, 3));
}

nb::dict counts_of(const PyScene& self) {
    nb::dict counts;
    for (const auto& [name, count] : count_scene(snapshot(self)).by_name())
        counts[std::string(name).c_str()] = count;
    return counts;
}

nb::list ids_of(const PyScene& self) {
    const Scene scene = snapshot(self);
    nb::list rows;
    for (const IdEntry& entry : id_table(scene)) {
        nb::dict row;
        row["id"] = entry.id;
        row["object"] = self.objects[entry.object];
        row["instance"] = entry.instance;
        if (entry.node)
            row["node"] =
                scene_format::valid_utf8(scene.objects[entry.object].model->nodes[*entry.node].name);
        rows.append(row);
    }
    return rows;
}

Camera resolved_camera(const PyScene& self, std::optional<std::pair<int, int>> size) {
    const std::pair<int, int> sides = size.value_or(std::pair(self.settings.width, self.settings.height));
    check_image_size(sides.first, sides.second);
    return ask(self, [&](const Scene& scene) { return resolve_camera(scene, sides.first, sides.second); });
}

void bake_scene(PyScene& self) {
    const nb::tuple objects(self.objects);
    Scene scene = snapshot(self);
    run([&](Call&) {
        bake_occlusion(scene);
        for (Probe& probe : scene.probes) probe.baked = nullptr;
        if (!scene.probes.empty()) Renderer().bake_probes(scene);
    });
    self.settings.probes = scene.probes;
    for (std::size_t i = 0; i < objects.size(); ++i)
        nb::cast<SceneObject&>(objects[i]).data.model = scene.objects[i].model;
}

void save_scene_file(const PyScene& self, const std::filesystem::path& file) {
    const Scene scene = snapshot(self);
    run([&](Call&) { save_scene(scene, file); });
}

nb::str describe_scene(const PyScene& self) {
    const auto counted = [](std::size_t count, const char* noun) {
        return nb::str("{:,} {}{}").format(count, noun, count == 1 ? "" : "s");
    };
    const SceneCounts counts = count_scene(snapshot(self));
    return nb::str("<tessera.Scene {}x{}: {}, {}, {}, {}>")
        .format(self.settings.width, self.settings.height, counted(self.objects.size(), "object"),
                counted(counts.triangles, "triangle"),
                self.lights ? counted(self.lights->size(), "light") : nb::str("automatic lights"),
                self.camera.is_none() ? nb::str("automatic camera") : nb::repr(self.camera));
}

/// It has lists of its own, of the same objects and lights.
PyScene shallow_copy(const PyScene& self) {
    PyScene copy = self;
    copy.objects = nb::cast<nb::list>(self.objects.attr("copy")());
    if (self.lights) copy.lights = nb::cast<nb::list>(self.lights->attr("copy")());
    return copy;
}

/// None makes a notebook show the repr instead.
nb::object picture_for_notebook(nb::pointer_and_handle<PyScene> self) {
    if (self.p->objects.size() == 0) return nb::none();
    return nb::module_::import_("tessera").attr("render")(self.h).attr("_repr_png_")();
}

nb::tuple scene_state(const PyScene& self) {
    return nb::make_tuple(state_of(self.settings), self.objects, self.lights, self.camera);
}

void restore_scene(PyScene* self, const std::tuple<nb::tuple, nb::object, nb::object, nb::object>& state) {
    const auto& [settings, objects, lights, camera] = state;
    PyScene scene{from_state<Scene>(settings)};
    set_objects(scene, objects);
    set_lights(scene, lights);
    set_camera(scene, camera);
    new (self) PyScene(std::move(scene));
}

void bind_scene_contents(nb::class_<PyScene>& type) {
    const auto none_allowed = [] { return nb::for_setter(nb::arg("value").none()); };
    type.def_prop_rw(
        "objects", [](const PyScene& self) { return self.objects; }, set_objects,
        nb::for_getter(nb::sig("def objects(self, /) -> list[Object]")),
        nb::for_getter("A list to change freely."));
    type.def_prop_rw(
        "lights", [](const PyScene& self) { return self.lights; }, set_lights, none_allowed(),
        nb::for_getter(nb::sig("def lights(self, /) -> list[Light] | None")),
        nb::for_getter(
            "A list to change freely, or None for the models' own lights or else automatic ones."));
    type.def_prop_rw(
        "camera", [](const PyScene& self) { return self.camera; }, set_camera, none_allowed(),
        nb::for_getter(nb::sig("def camera(self, /) -> Camera | None")),
        nb::for_getter("None frames the whole scene."));
    type.def_prop_rw(
        "size", [](const PyScene& self) { return std::pair(self.settings.width, self.settings.height); },
        [](nb::handle self, nb::handle size) { self.attr("update")("size"_a = size); },
        nb::for_getter("(width, height), in pixels."));
    type.def("add", add_to_scene, "thing"_a, "keys"_a,
             nb::sig("def add(self, thing: object, **keys: typing.Any) -> typing.Any"),
             R"(Adds an Object or a Light, or sets the Camera, and returns it.

A Model, a path or a trimesh object becomes a new Object with those keys. The first light that is added
replaces the automatic ones.)");
}

void bind_scene_queries(nb::class_<PyScene>& type) {
    type.def("bounds", bounds_of, nb::sig("def bounds(self) -> numpy.typing.NDArray[numpy.float64] | None"),
             "The least and greatest corner of all that is drawn, of shape (2, 3); None if that is nothing.");
    type.def("counts", counts_of, nb::sig("def counts(self) -> dict[str, int]"),
             "How many objects, instances, triangles, lines, points, vertices and materials are drawn.");
    type.def(
        "id_table", ids_of, nb::sig("def id_table(self) -> list[dict[str, typing.Any]]"),
        R"(What each value of the "ids" output stands for: its "id", "object", "instance" and any "node".)");
    type.def(
        "resolved_camera", resolved_camera, "size"_a = nb::none(),
        "The camera that a picture of that size is drawn with, its position, target and planes filled in.");
}

}  // namespace

nb::object as_instance_of(nb::handle type, nb::handle value, const char* name) {
    if (value.type().is(type) && nb::inst_ready(value)) return nb::borrow(value);
    if (!nb::hasattr(value, "items")) refuse_type(name, type, value);
    return call_with_keys(type, value);
}

void update_scene(PyScene& scene, const nb::dict& given) {
    nb::dict keys = copy_of_mapping(given);
    PyScene changed = scene;
    if (const nb::object objects = take_key(keys, "objects")) set_objects(changed, objects);
    if (const nb::object lights = take_key(keys, "lights")) set_lights(changed, lights);
    const nb::object camera = take_key(keys, "camera");

    // The tables drop the camera where it would overrule a "model_camera" that is being set.
    if (!changed.camera.is_none()) changed.settings.camera = nb::cast<Camera>(changed.camera);
    changed.settings = with_keys(std::move(changed.settings), keys);
    if (!std::exchange(changed.settings.camera, std::nullopt)) changed.camera = nb::none();

    if (camera && nb::hasattr(camera, "items") && !changed.camera.is_none()) {
        // A mapping changes a copy, since other scenes may share the camera.
        changed.camera = nb::cast(nb::cast<Camera>(changed.camera));
        call_with_keys(changed.camera.attr("update"), camera);
    } else if (camera) {
        set_camera(changed, camera);
    }
    changed.has_new_settings = true;
    scene = std::move(changed);
}

Scene snapshot(const PyScene& scene) {
    Scene copy = scene.settings;
    copy.objects.reserve(scene.objects.size());
    for (const nb::handle each : scene.objects) {
        const auto& object = element_of<SceneObject>(each, "scene.objects");
        copy.objects.emplace_back(object.data).material = *nb::inst_ptr<MaterialOverride>(object.material);
    }
    if (scene.lights) {
        copy.lights.emplace();
        for (const nb::handle light : *scene.lights)
            copy.lights->push_back(element_of<Light>(light, "scene.lights"));
    }
    if (!scene.camera.is_none()) copy.camera = *nb::inst_ptr<Camera>(scene.camera);
    return copy;
}

nb::object wrap_scene(Scene scene) {
    PyScene wrapped;
    for (Object& object : std::exchange(scene.objects, {}))
        wrapped.objects.append(wrap_object(std::move(object)));
    if (auto lights = std::exchange(scene.lights, std::nullopt)) {
        wrapped.lights.emplace();
        for (Light& light : *lights) wrapped.lights->append(nb::cast(std::move(light)));
    }
    if (auto camera = std::exchange(scene.camera, std::nullopt))
        wrapped.camera = nb::cast(*camera, nb::rv_policy::copy);
    wrapped.settings = std::move(scene);
    return nb::cast(std::move(wrapped));
}

void bind_scene(nb::module_& module) {
    nb::class_<PyScene> type(module, "Scene", nb::is_final(), R"(Objects, lights, a camera and settings.

Its attributes are the keys of a scene file. Change any of them between renders. A scene pickles whole, with
its meshes and textures, and copy.deepcopy shares those and so is cheap.)");
    std::vector<Attribute> attributes = attributes_of<Scene>();
    std::erase_if(attributes, [](const Attribute& attribute) { return attribute.key == "version"; });

    const auto init = [](PyScene* self, nb::handle objects, const nb::kwargs& keys) {
        PyScene scene;
        set_objects(scene, objects);
        update_scene(scene, keys);
        new (self) PyScene(std::move(scene));
    };
    const std::string start = "def __init__(self, objects: collections.abc.Iterable[object] = ()";
    type.def("__init__", init, "objects"_a = nb::tuple(), "keys"_a,
             nb::sig(signature_with_keys(start, attributes).c_str()),
             "Each of `objects` is an Object, or anything that makes one.");
    bind_scene_contents(type);
    bind_scene_queries(type);
    type.def("bake", bake_scene,
             "Works out `baked_ao` and the probes once, as the scene is now. Until then every render does.");
    type.def(
        "save", save_scene_file, "path"_a,
        "Writes a scene file. Every model and texture must have come from a file; otherwise use pickle.");
    type.def("_repr_png_", picture_for_notebook).def("__copy__", shallow_copy);
    type.def("__repr__", describe_scene).def("__getstate__", scene_state).def("__setstate__", restore_scene);
    bind_attributes<SceneAccess>(type, attributes);
}

}  // namespace tessera::python
