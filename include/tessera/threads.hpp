#pragma once

#pragma GCC visibility push(default)
namespace tessera {

/// How many threads Tessera works on unless it is told otherwise: one for each core that the process may run
/// on, or fewer if a container's CPU quota would not keep that many busy.
[[nodiscard]] int default_thread_count();

}  // namespace tessera
#pragma GCC visibility pop
