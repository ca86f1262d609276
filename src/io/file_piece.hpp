#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "io/input_file.hpp"

namespace tessera {

/// Bytes that have been read, and whatever keeps them in memory.
struct SharedBytes {
    std::shared_ptr<const void> owner;
    std::span<const std::byte> bytes;
};

/// A stretch of a file that can still be read once the load is over. Of a file on disk it keeps only the
/// name, and so takes neither memory nor a descriptor. Any thread may read it.
class FilePiece {
public:
    explicit FilePiece(std::vector<std::byte> bytes);
    /// The stretch must lie within the file. If that is in memory, it is copied.
    FilePiece(const InputFile& file, std::uint64_t offset, std::uint64_t length);
    explicit FilePiece(const InputFile& file) : FilePiece(file, 0, file.size()) {}

    [[nodiscard]] std::uint64_t size() const { return length_; }
    /// The `length` bytes at `offset`, or as many as there are.
    [[nodiscard]] FilePiece part(std::uint64_t offset, std::uint64_t length) const;
    /// Throws Error if the file has gone, or has changed in size.
    [[nodiscard]] SharedBytes read() const;

private:
    std::shared_ptr<const std::vector<std::byte>> memory_;
    std::filesystem::path path_;
    std::uint64_t file_size_ = 0;
    std::uint64_t offset_ = 0;
    std::uint64_t length_ = 0;
};

}  // namespace tessera
