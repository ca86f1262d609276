// Scenes and their parts as bytes, for pickling. It is exact, and reads only what the same version wrote.
// Models, textures and cube maps are large and shared, so the bytes only refer to them, as assets.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <tessera/scene/scene.hpp>

namespace tessera::python {

using Asset = std::variant<std::shared_ptr<const Model>, std::shared_ptr<const Texture>,
                           std::shared_ptr<const CubeMap>>;

/// Adds to `assets` those that the value refers to. Throws Error if it holds code, such as a shader.
/// archive.cpp lists the types.
template <class T>
std::string pack(const T& value, std::vector<Asset>& assets);

/// Throws Error if the bytes are cut short, or come from another version.
template <class T>
T unpack(std::string_view bytes, const std::vector<Asset>& assets);

/// The arrays that would make this mesh again.
MeshData data_of(const Mesh& mesh);

}  // namespace tessera::python
