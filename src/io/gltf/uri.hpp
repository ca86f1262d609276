#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "io/load_context.hpp"

namespace tessera::gltf {

bool is_data_uri(std::string_view uri);

/// Throws Error unless it holds base64 data.
std::vector<std::byte> decode_data_uri(std::string_view uri);

/// The file that a URI names: with its %XX escapes decoded or, since many exporters do not encode, as
/// written. Throws as LoadContext::resolve does.
std::filesystem::path resolve_uri(std::string_view uri, LoadContext& context);

}  // namespace tessera::gltf
