#pragma once

#include <cstddef>
#include <filesystem>
#include <span>

#pragma GCC visibility push(default)
namespace tessera {

/// Writes a file that appears whole or not at all: after an Error or a kill, an earlier one is untouched.
/// Missing folders are created. A replaced file keeps its permissions, and a symbolic link keeps pointing at
/// it. Devices and pipes, such as /dev/stdout, are written directly. Throws Error, naming the file and the
/// cause.
void write_file(const std::filesystem::path& file, std::span<const std::byte> bytes);

/// Throws the Error that write_file would for a lack of permission, and writes nothing.
/// Call it before long work.
void check_writable(const std::filesystem::path& file);

}  // namespace tessera
#pragma GCC visibility pop
