#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "io/gltf/budget.hpp"
#include "io/gltf/value.hpp"

namespace tessera::gltf {

/// A buffer view's KHR_meshopt_compression, or the older EXT_meshopt_compression; absent if it has neither.
Value meshopt_of(Value view);

/// Throws Error if the layout is not one that the extension allows, or if the data is damaged.
std::vector<std::byte> decompress_meshopt(Value meshopt, std::span<const std::byte> stored, Budget& budget);

}  // namespace tessera::gltf
