#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "io/archives/inflation.hpp"
#include "io/input_file.hpp"

namespace tessera {

/// A ZIP file's directory, and the bytes of its members. Any thread may read those.
class ZipFile {
public:
    struct Entry {
        /// As the archive writes it.
        std::string name;
        std::uint64_t packed_size = 0;
        std::uint64_t size = 0;
        std::uint32_t checksum = 0;
        std::uint16_t method = 0;
        bool is_encrypted = false;
        /// Of the header that comes before its data.
        std::uint64_t header_offset = 0;
    };

    /// Throws Error if the directory is damaged, or past the limits.
    explicit ZipFile(InputFile file);

    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
    /// Throws Error with the cause alone.
    [[nodiscard]] std::vector<std::byte> unpack(const Entry& entry, UnpackingBudget& budget) const;

private:
    InputFile file_;
    std::vector<Entry> entries_;
};

}  // namespace tessera
