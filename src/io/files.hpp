#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

namespace tessera {

/// All of a regular file. Throws Error, naming the file and the cause; a pipe or device is refused unread.
std::vector<std::byte> read_file(const std::filesystem::path& file);

inline std::string_view as_text(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace tessera
