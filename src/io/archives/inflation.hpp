// Unpacking DEFLATE data into memory, within a limit that grows with the size of the packed file.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "io/input_file.hpp"

namespace tessera {

/// How much one file may still unpack to, with all the archives inside it. Thread-safe.
class UnpackingBudget {
public:
    explicit UnpackingBudget(std::uint64_t packed_bytes);

    /// Throws LimitError unless that much is left.
    void require(std::uint64_t bytes) const;
    void spend(std::uint64_t bytes);
    [[nodiscard]] bool covers(std::uint64_t bytes) const {
        return bytes <= limit_ && spent_ <= limit_ - bytes;
    }

private:
    std::uint64_t limit_;
    std::atomic<std::uint64_t> spent_ = 0;
};

/// The contents of a gzip file, which may be several in a row. Throws Error if it is damaged.
std::vector<std::byte> gunzip(const InputFile& file, UnpackingBudget& budget);

/// The DEFLATE stream of `length` bytes at `offset`. Throws Error unless it unpacks to `size` bytes.
std::vector<std::byte> inflate_piece(const InputFile& file, std::uint64_t offset, std::uint64_t length,
                                     std::uint64_t size);

}  // namespace tessera
