#include "common/standard_input.hpp"

#include <array>
#include <cstdint>
#include <cstdio>
#include <string>

#include <unistd.h>

#include <tessera/error.hpp>

namespace tessera::app {

std::span<const std::byte> StandardInput::bytes() {
    constexpr std::uint64_t most_bytes = std::uint64_t{1} << 33;  // As for a file.
    const std::scoped_lock lock(mutex_);
    if (::isatty(STDIN_FILENO) != 0) throw Error("standard input is a terminal; pipe a model into it");
    std::array<std::byte, 1 << 16> piece;
    while (const std::size_t count = std::fread(piece.data(), 1, piece.size(), stdin)) {
        if (bytes_.size() + count > most_bytes) {
            throw Error(ErrorKind::limit,
                        "standard input: is over the limit of " + std::to_string(most_bytes) + " bytes");
        }
        bytes_.insert(bytes_.end(), piece.data(), piece.data() + count);
    }
    if (std::ferror(stdin) != 0) throw Error(ErrorKind::bad_file, "standard input: cannot be read");
    return bytes_;
}

}  // namespace tessera::app
