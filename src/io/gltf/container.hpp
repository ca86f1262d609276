#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace tessera::gltf {

struct Container {
    std::string_view json;
    /// A GLB file's first buffer.
    std::optional<std::span<const std::byte>> binary;
};

/// The length that a GLB file's header gives, from its first 12 bytes or more.
/// Throws Error for another version, or if the file is shorter.
std::uint64_t read_glb_length(std::span<const std::byte> start, std::uint64_t file_size);

/// Splits a GLB file into its chunks, copying nothing. Anything else is taken to be JSON.
Container open_container(std::span<const std::byte> file);

}  // namespace tessera::gltf
