#pragma once

#include <cstdint>

namespace tessera {

/// Limits this process's address space and processor time, closes all that it inherited but the standard
/// streams, and leaves it no system calls but those for these streams and for memory. It cannot be undone.
/// Throws std::system_error if a limit cannot be set.
void confine_this_process(std::uint64_t bytes, std::uint64_t seconds);

}  // namespace tessera
