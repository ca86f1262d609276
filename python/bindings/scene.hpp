// In Python, a scene holds its objects, lights and camera by reference, and an object its material, so that
// changing one changes the scene. Each render takes a snapshot, which no other thread can change under it.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include <tessera/scene/scene.hpp>

#include "bindings.hpp"
#include "render_warnings.hpp"

namespace tessera::python {

/// tessera.Object.
struct SceneObject {
    /// Its `material` is unused.
    Object data;
    /// A tessera.Material.
    nb::object material;
    /// As they were given, so that changing one keeps the other to the bit. Empty after a matrix was given.
    std::optional<glm::dvec3> scale, rotate;
};

/// tessera.Scene.
struct PyScene {
    /// Its `objects`, `lights` and `camera` are unused.
    Scene settings;
    /// Python's own lists, which may have been given anything.
    nb::list objects;
    std::optional<nb::list> lights;
    /// A tessera.Camera, or None.
    nb::object camera = nb::none();

    /// Whether a key has been given since a render last looked for settings without effect.
    bool has_new_settings = true;
    /// Shallow copies share it, since render() makes one for its keywords.
    std::shared_ptr<ChecksLeft> checks_left = std::make_shared<ChecksLeft>();
};

/// Raises TypeError if one of the lists holds something else than it should.
Scene snapshot(const PyScene& scene);
nb::object wrap_scene(Scene scene);
nb::object wrap_object(Object object);

/// Changes any of the scene's keys. On an exception it changes nothing.
void update_scene(PyScene& scene, const nb::dict& given);

/// The value if it is a T, or a new T from a mapping of keys. `name` is for the message otherwise.
nb::object as_instance_of(nb::handle type, nb::handle value, const char* name);
template <class T>
nb::object as_instance(nb::handle value, const char* name) {
    return as_instance_of(nb::type<T>(), value, name);
}

/// From a tessera.Model, a path or a trimesh object. `up` is as for tessera.load_model.
std::shared_ptr<const Model> model_of(nb::handle value, nb::handle up = nb::none());

/// Gives the object an instance for each matrix. Those that it already had keep their ids and materials.
void place_instances(Object& object, std::span<const glm::dmat4> matrices);

/// The translation, rotation and scale that make up a matrix, unless it shears.
std::optional<NodePose> node_pose_of(const glm::dmat4& matrix);
/// Sets those three. Throws Error if it shears.
void set_node_pose(NodePose& pose, const glm::dmat4& matrix);

}  // namespace tessera::python
