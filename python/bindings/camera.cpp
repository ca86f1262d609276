// tessera.Camera and tessera.Light.
#include <optional>
#include <utility>

#include "arrays.hpp"
#include "attributes.hpp"
#include "pickling.hpp"

namespace tessera::python {
namespace {

template <class T>
struct TableAccess {
    static nb::object get(const T& self, const char* key) { return value_of_key(self, key); }
    static bool reset(T& self, const char* key) { return reset_key(self, key); }
    static void update(T& self, const nb::dict& given) {
        nb::dict keys = copy_of_mapping(given);
        T changed = self;
        for (const std::string& key : take_keys_set_to_none<T>(keys)) {
            if (!reset_key(changed, key.c_str())) changed = without_key(changed, key);
        }
        self = with_keys(std::move(changed), keys);
    }

    /// Makes the value anew, for keys such as "ortho_height" that share a member with others.
    static T without_key(const T& value, const std::string& key) {
        nb::dict kept = keys_in(value);
        return take_key(kept, key.c_str()) ? with_keys(T(), kept) : value;
    }
};

/// A camera that is moved one key at a time may pass through its old target, or its near plane through its
/// far one. So those two conflicts are left for the render to find.
void check_moving_camera(Camera camera) {
    camera.target.reset();
    const std::optional<float> far = std::exchange(camera.far, std::nullopt);
    scene_format::check_camera(camera);
    camera.near.reset();
    camera.far = far;
    scene_format::check_camera(camera);
}

struct CameraAccess : TableAccess<Camera> {
    static void update(Camera& self, const nb::dict& keys) {
        Camera changed = self;
        TableAccess::update(changed, keys);
        check_moving_camera(changed);
        self = changed;
    }

    static nb::object get(const Camera& camera, const char* key) {
        const auto* perspective = std::get_if<Perspective>(&camera.lens);
        // A file leaves the default angle out.
        if (key == std::string_view("fov_y") && perspective != nullptr && camera.lens == Lens())
            return nb::float_(perspective->fov_y);
        // A file gives a pose as a position, a target and an up vector.
        if (!camera.position || !camera.target ||
            std::string_view(key).find("world") == std::string_view::npos)
            return value_of_key(camera, key);
        const auto write = [&](const auto&) {
            return scene_format::json_object(scene_format::write_poses(camera));
        };
        return frozen_matrices(matrices_of(written_keys(write, Frozen::no)[key], key, 0))[nb::int_(0)];
    }
};

}  // namespace

void bind_camera(nb::module_& module) {
    nb::class_<Camera> type(module, "Camera", nb::is_final(),
                            R"(Where a scene is seen from, and through which lens.

What is left out is chosen so that the whole scene shows. For an OpenCV camera, give its 3 x 3 matrix as
`intrinsics`, its pose as `opencv_world_to_camera` or `opencv_camera_to_world`, and any `distortion`.)");
    const std::vector<Attribute> attributes = attributes_of<Camera>();
    const auto init = [](Camera* self, const nb::kwargs& keys) {
        Camera camera;
        CameraAccess::update(camera, keys);
        scene_format::check_camera(camera);
        new (self) Camera(camera);
    };
    type.def("__init__", init, nb::sig(signature_with_keys("def __init__(self", attributes).c_str()))
        .def("__repr__", [](const Camera& self) { return repr_with_keys("Camera", keys_in(self)); });
    bind_attributes<CameraAccess>(type, attributes);
    bind_pickling(type);
}

void bind_light(nb::module_& module) {
    nb::class_<Light> type(module, "Light", nb::is_final(),
                           R"(A "directional", "point", "spot" or "hemisphere" light.

At an intensity of 1, a white matte surface that faces it is white.)");
    const std::vector<Attribute> attributes = attributes_of<Light>();
    const auto init = [](Light* self, const nb::str& kind, const nb::kwargs& keys) {
        keys["type"] = kind;
        Light light;
        TableAccess<Light>::update(light, keys);
        new (self) Light(std::move(light));
    };
    type.def("__init__", init, "type"_a, "keys"_a,
             nb::sig(signature_with_keys("def __init__(self, type: str", attributes).c_str()))
        .def("__repr__", [](const Light& self) { return repr_with_keys("Light", keys_in(self)); });
    bind_attributes<TableAccess<Light>>(type, attributes);
    bind_pickling(type);
}

}  // namespace tessera::python
