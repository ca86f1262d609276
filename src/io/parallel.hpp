#pragma once

#include <cstddef>
#include <functional>

namespace tessera {

/// Runs job(0) to job(count - 1) in parallel. If some throw, the caller gets the exception of the lowest
/// index, so that a broken file gives the same message on every run. Meant for jobs of many microseconds.
void run_jobs(std::size_t count, const std::function<void(std::size_t index)>& job);

/// The same, over consecutive ranges of `count` cheap items.
void run_ranges(std::size_t count, const std::function<void(std::size_t begin, std::size_t end)>& job);

/// The same, for two different jobs.
inline void run_both(const std::function<void()>& first, const std::function<void()>& second) {
    run_jobs(2, [&](std::size_t index) { (index == 0 ? first : second)(); });
}

}  // namespace tessera
