#pragma once

#include <cstddef>
#include <functional>

namespace tessera {

/// How many threads a parallel loop that starts here would have.
int thread_count();

/// Runs jobs 0 to count - 1, starting them in order, on `slots` slots. A slot runs one job at a time, so it
/// can own what the jobs reuse. Threads without a slot help with the parallel work inside the jobs. After an
/// exception no further job starts, and that of the earliest job reaches the caller.
void run_side_by_side(std::size_t count, int slots,
                      const std::function<void(std::size_t job, int slot)>& run);

}  // namespace tessera
