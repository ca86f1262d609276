#pragma once

#include <cstddef>
#include <filesystem>
#include <span>

namespace tessera {

/// Writes a file that appears whole or not at all: after an Error or a kill, an earlier one is untouched.
/// A replaced file keeps its permissions, and a symbolic link keeps pointing at it.
/// Devices and pipes, such as /dev/stdout, are written directly. Throws Error, naming the file and the cause.
void write_file(const std::filesystem::path& file, std::span<const std::byte> bytes);

}  // namespace tessera
