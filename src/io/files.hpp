#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <sys/types.h>

#include <tessera/error.hpp>

namespace tessera {

/// All of a regular file. Throws Error, naming the file and the cause; a pipe or device is refused unread.
std::vector<std::byte> read_file(const std::filesystem::path& file);

inline std::string_view as_text(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// At most the first `count` bytes of a regular file. Throws Error as read_file does.
std::vector<std::byte> read_file_start(const std::filesystem::path& file, std::size_t count);

/// Whether write_file would replace something, and not start a new file or write to a stream.
bool would_be_replaced(const std::filesystem::path& file);

/// The same for all the names and links that lead to one file.
struct FileIdentity {
    dev_t device = 0;
    ino_t inode = 0;

    friend auto operator<=>(const FileIdentity&, const FileIdentity&) = default;
};

/// Nothing unless it is a regular file.
std::optional<FileIdentity> identity_of(const std::filesystem::path& file);

/// An Error whose message is the file's name and the cause.
Error file_error(ErrorKind kind, const std::filesystem::path& file, const std::string& cause);

}  // namespace tessera
