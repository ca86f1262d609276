#pragma once

#include <variant>
#include <vector>

#include <tessera/scene/scene.hpp>

namespace tessera::view {

/// Calls change(TextureMap&) for each map that an override sets. It returns whether it changed the map.
template <class Change>
void change_maps(MaterialOverride& material, const Change& change) {
    if (material.empty()) return;
    for_each_map_member([&](TextureMap Material::*member) {
        const TextureMap* given = material.find(member);
        if (given == nullptr) return;
        if (TextureMap map = *given; change(map)) material.set(member, map);
    });
    std::vector<Parameter> parameters = material.parameters();
    for (Parameter& parameter : parameters) {
        if (auto* map = std::get_if<TextureMap>(&parameter.value); map != nullptr && change(*map))
            material.set(parameter);
    }
}

/// The same for all of an object's overrides.
template <class Change>
void change_maps(Object& object, const Change& change) {
    change_maps(object.material, change);
    for (auto& [name, material] : object.materials) change_maps(material, change);
    if (!object.instances) return;
    for (ObjectInstance& instance : *object.instances) change_maps(instance.material, change);
}

}  // namespace tessera::view
