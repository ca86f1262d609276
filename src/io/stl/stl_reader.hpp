#pragma once

#include <cstdint>
#include <string_view>

#include <tessera/scene/model.hpp>

#include "io/load_context.hpp"

namespace tessera {

/// Whether a file of this size can be binary STL with nothing missing or left over.
[[nodiscard]] bool holds_whole_facets(std::uint64_t file_size);
/// Tells the two forms of STL apart, by a file's first few hundred bytes.
[[nodiscard]] bool is_binary_stl(std::string_view start, std::uint64_t file_size);

/// Binary or text. Facets are flat, and face the way their corners wind; stored normals are too often wrong.
Model read_stl(InputFile file, LoadContext& context);

}  // namespace tessera
