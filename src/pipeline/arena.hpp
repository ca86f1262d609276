#pragma once

#include <optional>

#include <tbb/task_arena.h>

#include <tessera/error.hpp>

#include "out_of_memory.hpp"

namespace tessera::detail {

/// A number of threads to work on, where 0 means those of the caller's arena.
class Arena {
public:
    explicit Arena(int threads) {
        if (threads < 0) throw Error("the number of threads cannot be negative");
        if (threads > 0) own_.emplace(threads);
    }

    /// Reports a lack of memory as an Error.
    template <class Work>
    auto execute(Work work) {
        return reporting_memory([&] { return own_ ? own_->execute(work) : work(); });
    }

private:
    std::optional<tbb::task_arena> own_;
};

}  // namespace tessera::detail
