#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>

namespace tessera::gltf {

struct Container {
    std::string_view json;
    /// A GLB file's first buffer.
    std::optional<std::span<const std::byte>> binary;
};

/// Splits a GLB file into its chunks, copying nothing. Anything else is taken to be JSON.
Container open_container(std::span<const std::byte> file);

}  // namespace tessera::gltf
