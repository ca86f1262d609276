#include "batch/side_by_side.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

#include <tbb/task_arena.h>

#include "loops.hpp"

namespace tessera {

void run_side_by_side(std::size_t count, int slots, const std::function<void(std::size_t, int)>& run) {
    std::atomic<std::size_t> next = 0;
    std::mutex mutex;
    std::size_t failed_job = count;
    std::exception_ptr failure;

    const auto serve = [&](int slot) {
        for (std::size_t job = next++; job < count; job = next++) {
            try {
                // Otherwise a thread that waits inside a job could start on another slot, and leave this job
                // unfinished until that slot had run out of work.
                tbb::this_task_arena::isolate([&] { run(job, slot); });
            } catch (...) {
                // Left to TBB, whichever job failed soonest would be reported.
                next = count;
                const std::scoped_lock lock(mutex);
                if (job < failed_job) failure = std::current_exception();
                failed_job = std::min(failed_job, job);
            }
        }
    };
    loops::parallel_for(0, int(std::min<std::size_t>(slots, count)), serve, tbb::simple_partitioner());
    if (failure) std::rethrow_exception(failure);
}

}  // namespace tessera
