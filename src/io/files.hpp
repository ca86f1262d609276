#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

namespace tessera {

/// Sees the start of a large file before the rest is read. It throws Error to refuse the file, or returns
/// how many of its bytes are wanted.
using FilePreview = std::function<std::uint64_t(std::span<const std::byte> start, std::uint64_t file_size)>;

/// All of a regular file. Throws Error, naming the file and the cause; a pipe or device is refused unread.
std::vector<std::byte> read_file(const std::filesystem::path& file, const FilePreview& preview = {});

inline std::string_view as_text(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace tessera
