// TBB starts a thread for each core, even in a container that may use only two cores' worth of time.
// The kernel then pauses all of those threads for most of each period, which is far slower than two threads.
#pragma once

#include <tbb/task_arena.h>

namespace tessera {

/// An arena the size of the quota, if the calling thread's has every core and the quota is less; else null.
tbb::task_arena* arena_for_quota();

template <class Work>
auto within_cpu_quota(const Work& work) {
    tbb::task_arena* const arena = arena_for_quota();
    return arena != nullptr ? arena->execute(work) : work();
}

}  // namespace tessera
