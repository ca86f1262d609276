// tessera.Material, which is a MaterialOverride: its keys are Material's fields and every model's parameters.
#include "attributes.hpp"
#include "pickling.hpp"

namespace tessera::python {
namespace {

std::vector<Attribute> material_attributes() {
    std::vector<Attribute> all{{"shading"}};
    const auto add = [&]<class Value>(const FieldInfo& field, const Value& /*of_its_type*/) {
        all.push_back(
            {std::string(field.key), scene_format::value_type_of<std::optional<Value>>(field.rule)});
    };
    const Material defaults;
    for_each_field<Material>([&](const auto& field) { add(field, defaults.*field.member); });
    for (const ShadingModel& model : named_models()) {
        for (const Parameter& parameter : model.parameters())
            std::visit([&](const auto& value) { add(parameter, value); }, parameter.value);
    }
    return all;
}

/// The keys that are set. A file's null, which takes a map away, is False here, since None means "not set".
nb::dict material_keys(const MaterialOverride& material, Frozen frozen) {
    const auto write = [&](const auto& destination) { return scene_format::write(material, destination); };
    nb::dict keys;
    for (const auto [key, value] : written_keys(write, frozen))
        keys[key] = value.is_none() ? nb::bool_(false) : nb::borrow(value);
    return keys;
}

struct MaterialAccess {
    static nb::object get(const MaterialOverride& self, const char* key) {
        return material_keys(self, Frozen::yes).attr("get")(key);
    }
    static bool reset(MaterialOverride& self, std::string_view key) {
        if (key == "shading") self.unset(&Material::model);
        for_each_field<Material>([&](const auto& field) {
            if (field.key == key) self.unset(field.member);
        });
        self.unset(key);
        return true;
    }
    static void update(MaterialOverride& self, const nb::dict& keys) {
        static const std::vector<Attribute> attributes = material_attributes();
        MaterialOverride changed = self;
        nb::dict given;
        for (const auto [key, value] : keys) {
            const auto name = nb::cast<std::string>(key);
            if (value.is_none() && std::ranges::count(attributes, name, &Attribute::key) > 0) {
                reset(changed, name);
            } else {
                given[key] = value.is(nb::bool_(false)) && takes_image(name) ? nb::none() : nb::borrow(value);
            }
        }
        self = with_keys(changed, given);
    }
};

}  // namespace

void bind_material(nb::module_& module) {
    nb::class_<MaterialOverride> type(module, "Material", nb::is_final(), R"(What a surface is made of.

On an object, each key that is set replaces that of the model's own materials, and one that is None does not.
A map is a Texture, an array or a path; False leaves the model's own map out.)");
    const std::vector<Attribute> attributes = material_attributes();
    const auto init = [](MaterialOverride* self, const nb::kwargs& keys) {
        MaterialOverride material;
        MaterialAccess::update(material, keys);
        new (self) MaterialOverride(std::move(material));
    };
    type.def("__init__", init, nb::sig(signature_with_keys("def __init__(self", attributes).c_str()))
        .def("__repr__", [](const MaterialOverride& self) {
            return repr_with_keys("Material", material_keys(self, Frozen::no));
        });
    bind_attributes<MaterialAccess>(type, attributes);
    bind_pickling(type);
}

}  // namespace tessera::python
