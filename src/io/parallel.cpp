#include "io/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

#include "loops.hpp"

namespace tessera {

void run_jobs(std::size_t count, const std::function<void(std::size_t)>& job) {
    if (count == 1) {
        job(0);
        return;
    }
    std::mutex mutex;
    std::atomic<std::size_t> first_failed = count;
    std::exception_ptr failure;
    const auto run = [&](std::size_t index) {
        if (index > first_failed) return;
        try {
            job(index);
        } catch (...) {
            const std::lock_guard lock(mutex);
            if (index > first_failed) return;
            first_failed = index;
            failure = std::current_exception();
        }
    };
    loops::parallel_for(std::size_t{0}, count, run, tbb::simple_partitioner());
    if (failure) std::rethrow_exception(failure);
}

void run_ranges(std::size_t count, const std::function<void(std::size_t, std::size_t)>& job) {
    constexpr std::size_t step = 16384;
    run_jobs((count + step - 1) / step,
             [&](std::size_t index) { job(index * step, std::min(count, (index + 1) * step)); });
}

}  // namespace tessera
