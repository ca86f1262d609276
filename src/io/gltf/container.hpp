#pragma once

#include <optional>

#include "io/file_piece.hpp"

namespace tessera::gltf {

struct Container {
    FilePiece json;
    /// A GLB file's first buffer.
    std::optional<FilePiece> binary;
};

/// Finds a GLB file's chunks, reading only their headers. Anything else is taken to be JSON.
Container open_container(const InputFile& file);

}  // namespace tessera::gltf
