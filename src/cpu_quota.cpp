#include "cpu_quota.hpp"

#include <algorithm>

#include <tbb/info.h>

#include <tessera/threads.hpp>

#include "control_groups.hpp"

namespace tessera {

int default_thread_count() {
    static const int count = [] {
        const int cores = tbb::info::default_concurrency();
        return std::min(cores, read_cpu_quota().value_or(cores));
    }();
    return count;
}

tbb::task_arena* arena_for_quota() {
    static const int cores = tbb::info::default_concurrency();
    if (default_thread_count() == cores || tbb::this_task_arena::max_concurrency() != cores) return nullptr;
    // One for the whole process, as TBB's own threads are, since all callers share the quota.
    static tbb::task_arena arena(default_thread_count());
    return &arena;
}

}  // namespace tessera
