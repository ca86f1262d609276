#include "batch/side_by_side.hpp"

#include <algorithm>
#include <atomic>

#include <tbb/task_arena.h>

#include "io/first_failure.hpp"
#include "loops.hpp"

namespace tessera {

int thread_count() {
    return within_cpu_quota([] { return tbb::this_task_arena::max_concurrency(); });
}

void run_side_by_side(std::size_t count, int slots, const std::function<void(std::size_t, int)>& run) {
    std::atomic<std::size_t> next = 0;
    FirstFailure failure;
    const auto serve = [&](int slot) {
        for (std::size_t job = next++; job < count; job = next++) {
            // Without isolation, a thread that waits inside a job could start on another slot, and leave this
            // job unfinished until that slot had run out of work.
            const auto isolated = [&] { tbb::this_task_arena::isolate([&] { run(job, slot); }); };
            if (!failure.attempt(job, isolated)) return;
        }
    };
    loops::parallel_for(0, int(std::min<std::size_t>(slots, count)), serve, tbb::simple_partitioner());
    failure.rethrow();
}

}  // namespace tessera
