#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/file_descriptor.hpp"

namespace tessera {

/// The bytes of a file on disk or in memory. Any thread may read any piece, so that a heavy model is checked
/// by its header and converted as it arrives, and is never held whole. The file is not mapped, since a
/// mapped file that an exporter rewrites ends the process.
class InputFile {
public:
    /// Throws Error with the cause; a pipe or device is refused unread.
    explicit InputFile(const std::filesystem::path& file);
    explicit InputFile(std::vector<std::byte> bytes);
    /// The bytes must outlive this.
    explicit InputFile(std::span<const std::byte> bytes) : memory_(bytes), size_(bytes.size()) {}

    [[nodiscard]] std::uint64_t size() const { return size_; }
    /// The `length` bytes at `offset`, or as many as there are. The result may point into `buffer`.
    [[nodiscard]] std::string_view read(std::uint64_t offset, std::size_t length, std::string& buffer) const;
    [[nodiscard]] std::vector<std::byte> read_all() &&;

    /// Absolute; empty for a file in memory.
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    /// Only for a file on disk.
    void read_from_disk(std::uint64_t offset, std::span<std::byte> bytes) const;

private:
    std::filesystem::path path_;
    FileDescriptor descriptor_;
    std::vector<std::byte> owned_;
    std::span<const std::byte> memory_;
    std::uint64_t size_ = 0;
};

/// Whether the name, as it is written, stands for a descriptor that the process was started with: /dev/stdin,
/// or the /dev/fd/63 that a shell puts for <(command).
bool names_a_descriptor(const std::filesystem::path& file);

/// Reads such a file to its end, so a pipe can be read only once. Throws Error with the cause.
InputFile read_descriptor(const std::filesystem::path& file);

}  // namespace tessera
