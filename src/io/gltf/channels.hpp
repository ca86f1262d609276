// An animation's channels, whether they name a node and a path or a JSON pointer (KHR_animation_pointer).
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "io/gltf/keyframes.hpp"
#include "io/gltf/parts.hpp"

namespace tessera::gltf {

class ClipReader {
public:
    /// `nodes` are the model's.
    ClipReader(const Document& document, const Hierarchy& hierarchy, std::span<const Node> nodes,
               const MaterialPlaces& materials, Accessors& accessors, LoadContext& context);

    /// A channel whose target is unknown is left out, with a warning.
    Clip read(Value animation);

private:
    using Keys = std::shared_ptr<const Keyframes>;
    /// glTF has a colour and a strength, where a Material has their product.
    struct EmissionKeys {
        Keys color, strength;
    };

    // Each of these is false if there is no such target.
    bool add_pointer(std::string_view pointer, Value sampler);
    bool add_to_node(std::size_t node, std::string_view path, Value sampler);
    /// For a light, a camera or a mesh, by the name of its list.
    bool add_to_users(std::string_view list, std::size_t index, std::string_view path, Value sampler);
    bool add_to_material(std::size_t index, std::string_view path, Value sampler);
    void add_emission(std::size_t index, const EmissionKeys& keys);
    void find_users();

    const Document& document_;
    const Hierarchy& hierarchy_;
    std::span<const Node> nodes_;
    const MaterialPlaces& materials_;
    Budget& budget_;
    LoadContext& context_;
    KeyframeReader keyframes_;
    /// The model's nodes that have each light, camera or mesh, by its list and its index. Made when first
    /// needed.
    std::optional<std::multimap<std::pair<std::string_view, int>, std::size_t>> users_;
    Clip clip_;
    /// By the file's materials.
    std::map<std::size_t, EmissionKeys> emission_;
};

}  // namespace tessera::gltf
