#pragma once

#include <array>
#include <optional>

#include <tessera/scene/model.hpp>

#include "io/gltf/accessors.hpp"
#include "io/gltf/connectivity.hpp"

namespace tessera::gltf {

/// The n of the TEXCOORD_n attributes that become a mesh's first and second UVs.
using UvSets = std::array<int, 2>;

/// What a primitive's materials ask of its mesh.
struct PrimitiveNeeds {
    UvSets uv_sets{0, 1};
    /// They are generated if the file has none.
    std::optional<TangentDirection> tangents;
};

PrimitiveMode mode_of(Value primitive);

/// Everything but the material; nothing if the primitive has nothing to draw. Thread-safe.
std::optional<Part> read_primitive(Value primitive, const PrimitiveNeeds& needs, const Document& document,
                                   Accessors& accessors, LoadContext& context);

}  // namespace tessera::gltf
