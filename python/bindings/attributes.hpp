// Gives a class an attribute for each of its keys, and signatures that name them all.
#pragma once

#include "keys.hpp"

namespace tessera::python {

struct Attribute {
    std::string key;
    scene_format::ValueType type;

    [[nodiscard]] std::string getter_signature() const;
    [[nodiscard]] std::string setter_signature() const;
    [[nodiscard]] std::string doc() const;
};

template <class T>
std::vector<Attribute> attributes_of() {
    std::vector<Attribute> all;
    for (const auto& line : scene_format::keys_of(scene_format::Tag<T>())) {
        for (const std::string_view name : line.names) all.push_back({std::string(name), line.type});
    }
    return all;
}

/// Such as "def update(self, *, fov_y: float = ...) -> None". `start` runs up to the last positional
/// parameter.
std::string signature_with_keys(const std::string& start, const std::vector<Attribute>& attributes);

/// Adds update(), and those attributes that the class does not have yet. `Access` has these static functions:
///
///     nb::object get(const Class&, const char* key);
///     bool reset(Class&, const char* key);  // Whether the key has a default to go back to.
///     void update(Class&, nb::dict keys);   // On an exception it changes nothing.
template <class Access, class Class>
void bind_attributes(nb::class_<Class>& type, const std::vector<Attribute>& attributes) {
    type.def(
        "update", [](Class& self, const nb::kwargs& keys) { Access::update(self, keys); },
        nb::sig(signature_with_keys("def update(self", attributes).c_str()),
        R"(Changes several keys at once. If any value is refused, nothing changes.

A mapping changes only the keys that it has, while assigning one to an attribute replaces them all.)");

    for (const Attribute& attribute : attributes) {
        if (nb::hasattr(type, attribute.key.c_str())) continue;
        const auto get = [attribute](const Class& self) -> nb::object {
            nb::object value = Access::get(self, attribute.key.c_str());
            // JSON does not tell 1.0 from 1.
            const bool is_float =
                attribute.type.kind == scene_format::ValueType::Kind::number && !value.is_none();
            return is_float ? nb::float_(value) : value;
        };
        const auto set = [key = attribute.key](Class& self, nb::handle value) {
            Class changed = self;
            if (!Access::reset(changed, key.c_str()) || !value.is_none()) {
                nb::dict keys;
                keys[key.c_str()] = value;
                Access::update(changed, keys);
            }
            self = std::move(changed);
        };
        type.def_prop_rw(attribute.key.c_str(), get, set, nb::for_getter(attribute.doc().c_str()),
                         nb::for_getter(nb::sig(attribute.getter_signature().c_str())),
                         nb::for_setter(nb::sig(attribute.setter_signature().c_str())),
                         nb::for_setter(nb::arg("value").none()));
    }
}

}  // namespace tessera::python
