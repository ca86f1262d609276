// tessera.Object.
#include <algorithm>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>

#include <tessera/geometry/transform.hpp>

#include "arrays.hpp"
#include "attributes.hpp"
#include "pickling.hpp"
#include "scene.hpp"

namespace tessera::python {
namespace {

nb::object tuple_of(const glm::dvec3& vector) { return nb::make_tuple(vector.x, vector.y, vector.z); }

glm::dvec3 scale_of(const SceneObject& object) {
    return object.scale.value_or(scale_in(object.data.transform));
}

glm::dvec3 degrees_of(const SceneObject& object) {
    if (object.rotate) return *object.rotate;
    const glm::dmat3 turn = rotation_in(object.data.transform);
    // Z comes last, from what X leaves, so that the angles hold even where Y is a quarter turn.
    const double x = std::atan2(turn[1].z, turn[2].z);
    const double y = std::atan2(-turn[0].z, std::hypot(turn[0].x, turn[0].y));
    const double z = std::atan2(std::sin(x) * turn[2].x - std::cos(x) * turn[1].x,
                                std::cos(x) * turn[1].y - std::sin(x) * turn[2].y);
    return glm::degrees(glm::dvec3(x, y, z)) + 0.0;  // No -0.
}

/// A value that the tables have accepted: one number or three.
glm::dvec3 vector_of_key(nb::handle value) {
    const nlohmann::json json = json_of(value);
    return json.is_array() ? glm::dvec3(json[0].get<double>(), json[1].get<double>(), json[2].get<double>())
                           : glm::dvec3(json.get<double>());
}

void set_instance_matrices(Object& object, nb::handle value) {
    if (value.is_none()) return object.instances.reset();
    place_instances(object, matrices_of(value, "the instances' matrices", 1));
}

nb::object instance_matrices(const SceneObject& object) {
    if (!object.data.instances) return nb::none();
    std::vector<glm::dmat4> matrices;
    for (const ObjectInstance& instance : *object.data.instances) matrices.push_back(instance.transform);
    return frozen_matrices(std::move(matrices));
}

/// An array, or a list of arrays, as against a list of mappings.
bool are_matrices(nb::handle instances) {
    if (nb::hasattr(instances, "shape")) return true;
    const bool is_list = nb::isinstance<nb::list>(instances) || nb::isinstance<nb::tuple>(instances);
    return is_list && nb::len(instances) > 0 && !nb::hasattr(instances[nb::int_(0)], "items");
}

struct ObjectAccess {
    static nb::object get(const SceneObject& self, const char* key) {
        const std::string_view name = key;
        if (name == "matrix") return frozen_matrices({self.data.transform})[nb::int_(0)];
        if (name == "translate") return tuple_of(self.data.transform[3]);
        if (name == "scale") return tuple_of(scale_of(self));
        if (name == "rotate") return tuple_of(degrees_of(self));
        return value_of_key(self.data, key);
    }

    static bool reset(SceneObject& self, const char* key) { return reset_key(self.data, key); }

    static void update(SceneObject& self, const nb::dict& given) {
        nb::dict keys = copy_of_mapping(given);
        SceneObject changed = self;
        const nb::object up = keys.attr("pop")("up", nb::none());
        if (const nb::object model = take_key(keys, "model")) {
            changed.data.model = model_of(model, up);
        } else if (!up.is_none()) {
            throw Error("up: a model is turned as it loads, so give this along with its path");
        }
        if (const nb::object material = take_key(keys, "material"))
            changed.material = changed_material(self.material, material);
        for (const std::string& key : take_keys_set_to_none<Object>(keys)) clear(changed, key);
        if (keys.contains("instances") && are_matrices(keys["instances"]))
            set_instance_matrices(changed.data, take_key(keys, "instances"));

        const bool turns_or_scales = keys.contains("rotate") || keys.contains("scale");
        if (turns_or_scales) {
            keys.attr("setdefault")("scale", tuple_of(scale_of(changed)));
            keys.attr("setdefault")("rotate", tuple_of(degrees_of(changed)));
        }
        changed.data = with_keys(std::move(changed.data), keys);
        if (turns_or_scales) {
            changed.scale = vector_of_key(keys["scale"]);
            changed.rotate = vector_of_key(keys["rotate"]);
        } else if (keys.contains("matrix")) {
            changed.scale = changed.rotate = std::nullopt;
        }
        self = std::move(changed);
    }

    /// Gives a key its default. The tables have none for the first five.
    static void clear(SceneObject& self, const std::string& key) {
        if (key == "clip") {
            self.data.clip.reset();
        } else if (key == "matrix") {
            self.data.transform = glm::dmat4(1);
            self.scale = self.rotate = std::nullopt;
        } else if (key == "scale" || key == "rotate" || key == "translate") {
            nb::dict keys;
            keys[key.c_str()] = tuple_of(glm::dvec3(key == "scale" ? 1 : 0));
            update(self, keys);
        } else {
            reset_key(self.data, key.c_str());
        }
    }

    /// A mapping changes a copy, since other objects may share the material.
    static nb::object changed_material(const nb::object& material, nb::handle value) {
        if (value.is_none()) return nb::cast(MaterialOverride());
        if (!nb::hasattr(value, "items")) return as_instance<MaterialOverride>(value, "material");
        nb::object copy = nb::cast(nb::cast<MaterialOverride>(material));
        call_with_keys(copy.attr("update"), value);
        return copy;
    }
};

void pose_node(SceneObject& self, const std::string& name, const nb::kwargs& given) {
    nb::dict pose_keys = given;
    const nb::object matrix = take_key(pose_keys, "matrix");
    for (const char* part : {"translate", "rotate", "quaternion", "scale"}) {
        if (matrix && pose_keys.contains(part))
            throw Error(std::string(R"(give "matrix" or ")") + part + R"(", not both)");
    }
    nb::dict nodes;
    nb::dict keys;
    nodes[name.c_str()] = pose_keys;
    keys["nodes"] = nodes;
    Object changed = with_keys(self.data, keys);
    if (matrix) set_node_pose(changed.nodes[name], matrices_of(matrix, "matrix", 0)[0]);
    self.data = std::move(changed);
}

nb::str describe_object(const SceneObject& self) {
    std::string text = "<tessera.Object";
    if (!self.data.name.empty()) text += " " + scene_format::json_string(self.data.name);
    if (self.data.instances) text += ", " + std::to_string(self.data.instances->size()) + " instances";
    return nb::str("{} at {} of {!r}>")
        .format(text, tuple_of(self.data.transform[3]), wrap_asset(self.data.model));
}

nb::tuple object_state(const SceneObject& self) {
    const auto optional_tuple = [](const auto& vector) { return vector ? tuple_of(*vector) : nb::none(); };
    return nb::make_tuple(state_of(self.data), self.material, optional_tuple(self.scale),
                          optional_tuple(self.rotate));
}

void restore_object(SceneObject* self,
                    const std::tuple<nb::tuple, nb::object, nb::object, nb::object>& state) {
    const auto& [data, material, scale, rotate] = state;
    SceneObject object{from_state<Object>(data), as_instance<MaterialOverride>(material, "material")};
    if (!scale.is_none()) object.scale = vector_of_key(scale);
    if (!rotate.is_none()) object.rotate = vector_of_key(rotate);
    new (self) SceneObject(std::move(object));
}

}  // namespace

void place_instances(Object& object, std::span<const glm::dmat4> matrices) {
    if (!object.instances) object.instances.emplace();
    object.instances->resize(matrices.size());
    for (std::size_t i = 0; i < matrices.size(); ++i) (*object.instances)[i].transform = matrices[i];
}

std::optional<NodePose> node_pose_of(const glm::dmat4& matrix) {
    const glm::dmat3 rotation = rotation_in(matrix);
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(glm::dot(rotation[axis], rotation[(axis + 1) % 3])) > 1e-4) return std::nullopt;
    }
    return NodePose{glm::dvec3(matrix[3]), glm::quat(glm::quat_cast(rotation)), glm::vec3(scale_in(matrix))};
}

void set_node_pose(NodePose& pose, const glm::dmat4& matrix) {
    const std::optional<NodePose> parts = node_pose_of(matrix);
    if (!parts) throw Error("a node's matrix may scale, rotate and translate, but not shear");
    pose.translation = parts->translation;
    pose.rotation = parts->rotation;
    pose.scale = parts->scale;
}

nb::object wrap_object(Object object) {
    nb::object material = nb::cast(std::exchange(object.material, {}));
    return nb::cast(SceneObject{std::move(object), std::move(material)});
}

void bind_object(nb::module_& module) {
    nb::class_<SceneObject> type(module, "Object", nb::is_final(),
                                 R"(A model placed in a scene, once or many times.

It is placed by a 4 x 4 `matrix`, or by `scale`, `rotate` (degrees about X, then Y, then Z) and `translate`.
`instances` is an array of shape (N, 4, 4), or a list of mappings as in a scene file.)");
    std::vector<Attribute> attributes = attributes_of<Object>();

    const auto init = [](SceneObject* self, nb::handle model, const nb::kwargs& keys) {
        SceneObject object{{}, nb::cast(MaterialOverride())};
        keys["model"] = model;
        ObjectAccess::update(object, keys);
        new (self) SceneObject(std::move(object));
    };
    type.def("__init__", init, "model"_a, "keys"_a,
             nb::sig(signature_with_keys("def __init__(self, model: object", attributes).c_str()),
             "`model` is a Model, a path, or a trimesh mesh, point cloud or scene.");
    type.def_prop_rw(
        "model", [](const SceneObject& self) { return wrap_asset(self.data.model); },
        [](SceneObject& self, nb::handle model) { self.data.model = model_of(model); },
        nb::for_getter(nb::sig("def model(self, /) -> Model")), nb::for_getter("What it shows."));
    type.def_prop_rw(
        "material", [](const SceneObject& self) { return self.material; },
        [](SceneObject& self, nb::handle value) {
            self.material = ObjectAccess::changed_material(nb::cast(MaterialOverride()), value);
        },
        nb::for_getter(nb::sig("def material(self, /) -> Material")), nb::for_setter(nb::arg("value").none()),
        nb::for_getter("Changes to all of the model's materials. Objects may share one."));
    type.def_prop_rw(
        "instance_matrices", instance_matrices,
        [](SceneObject& self, nb::handle value) { set_instance_matrices(self.data, value); },
        nb::for_setter(nb::arg("value").none()),
        nb::for_getter(nb::sig("def instance_matrices(self, /) -> typing.Any")),
        nb::for_getter("Of shape (N, 4, 4), or None. Setting them keeps each instance's id and material."));
    std::vector<Attribute> pose_attributes = attributes_of<NodePose>();
    pose_attributes.push_back({"matrix"});
    type.def(
        "pose_node", pose_node, "name"_a, "keys"_a,
        nb::sig(signature_with_keys("def pose_node(self, name: str", pose_attributes).c_str()),
        "Replaces a node's translation, rotation or scale in its parent's space, for this object alone.");
    type.def("__repr__", describe_object)
        .def("__getstate__", object_state)
        .def("__setstate__", restore_object);
    // A model is turned as it loads, so there is nothing to read back or to assign.
    std::erase_if(attributes, [](const Attribute& attribute) { return attribute.key == "up"; });
    bind_attributes<ObjectAccess>(type, attributes);
}

}  // namespace tessera::python
