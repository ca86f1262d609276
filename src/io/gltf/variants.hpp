// KHR_materials_variants: each primitive may name other materials for some of the file's variants.
#pragma once

#include <cstddef>
#include <map>
#include <vector>

#include <tessera/scene/model.hpp>

#include "io/gltf/document.hpp"

namespace tessera::gltf {

/// The file's variants, with no materials yet. Each gets a name that no other has.
std::vector<Variant> name_variants(const Document& document);

/// From an index into the file's variants to one into its materials.
std::map<std::size_t, int> variant_materials(Value primitive);

}  // namespace tessera::gltf
