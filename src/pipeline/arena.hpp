#pragma once

#include <algorithm>
#include <optional>

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <tessera/error.hpp>

#include "cpu_quota.hpp"
#include "out_of_memory.hpp"

namespace tessera::detail {

/// A number of threads to work on, where 0 means those of the caller's arena.
class Arena {
public:
    explicit Arena(int threads) {
        if (threads < 0) throw Error("the number of threads cannot be negative");
        if (threads == 0) return;
        // TBB prints a warning if an arena asks for more worker threads than the process may have.
        // Slots that are reserved for callers ask for none.
        const auto allowed =
            int(tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
        own_.emplace(threads, 1 + std::max(threads - allowed, 0));
    }

    /// Reports a lack of memory as an Error.
    template <class Work>
    auto execute(Work work) {
        return reporting_memory([&] { return own_ ? own_->execute(work) : within_cpu_quota(work); });
    }

private:
    std::optional<tbb::task_arena> own_;
};

}  // namespace tessera::detail
