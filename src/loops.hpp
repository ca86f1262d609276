// TBB's parallel algorithms, each in a context of its own. Otherwise, in a caller's task group that is
// cancelled, they would return as if done, and what follows would read results that were never made.
// They also keep to a container's CPU quota.
#pragma once

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>
#include <tbb/parallel_reduce.h>
#include <tbb/parallel_sort.h>
#include <tbb/task_group.h>

#include "cpu_quota.hpp"

namespace tessera::loops {

template <class... Arguments>
void parallel_for(const Arguments&... arguments) {
    tbb::task_group_context own(tbb::task_group_context::isolated);
    within_cpu_quota([&] { tbb::parallel_for(arguments..., own); });
}

template <class... Arguments>
auto parallel_reduce(const Arguments&... arguments) {
    tbb::task_group_context own(tbb::task_group_context::isolated);
    return within_cpu_quota([&] { return tbb::parallel_reduce(arguments..., own); });
}

template <class... Functions>
void parallel_invoke(const Functions&... functions) {
    tbb::task_group_context own(tbb::task_group_context::isolated);
    within_cpu_quota([&] { tbb::parallel_invoke(functions..., own); });
}

template <class Range, class Less>
void parallel_sort(Range& range, const Less& less) {
    tbb::task_group_context own(tbb::task_group_context::isolated);
    tbb::task_group group(own);
    within_cpu_quota([&] { group.run_and_wait([&] { tbb::parallel_sort(range, less); }); });
}

}  // namespace tessera::loops
