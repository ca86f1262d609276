#pragma once

#include <atomic>
#include <cstddef>
#include <exception>
#include <limits>
#include <mutex>

namespace tessera {

/// Makes a parallel loop fail as a serial one would, with the exception of its lowest index. Left to TBB,
/// whichever job failed soonest would be reported, and a broken file would give another message on each run.
class FirstFailure {
public:
    /// Runs the job, unless one of a lower index has failed. Returns whether it succeeded.
    template <class Job>
    bool attempt(std::size_t index, const Job& job) {
        if (index > index_) return false;
        try {
            job();
            return true;
        } catch (...) {
            const std::scoped_lock lock(mutex_);
            if (index < index_) {
                index_ = index;
                failure_ = std::current_exception();
            }
            return false;
        }
    }

    /// Call it once the loop has ended.
    void rethrow() const {
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    std::mutex mutex_;
    std::atomic<std::size_t> index_ = std::numeric_limits<std::size_t>::max();
    std::exception_ptr failure_;
};

}  // namespace tessera
