#include "io/parallel.hpp"

#include <algorithm>

#include "io/first_failure.hpp"
#include "loops.hpp"

namespace tessera {

void run_jobs(std::size_t count, const std::function<void(std::size_t)>& job) {
    if (count == 1) {
        job(0);
        return;
    }
    FirstFailure failure;
    const auto run = [&](std::size_t index) { failure.attempt(index, [&] { job(index); }); };
    loops::parallel_for(std::size_t{0}, count, run, tbb::simple_partitioner());
    failure.rethrow();
}

void run_ranges(std::size_t count, const std::function<void(std::size_t, std::size_t)>& job) {
    constexpr std::size_t step = 16384;
    run_jobs((count + step - 1) / step,
             [&](std::size_t index) { job(index * step, std::min(count, (index + 1) * step)); });
}

}  // namespace tessera
