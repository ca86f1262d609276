// Starting the programs' threads, also where `ulimit` leaves little room for them.
#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstddef>
#include <optional>
#include <thread>

#include <malloc.h>
#include <sys/resource.h>
#include <tbb/global_control.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <tessera/threads.hpp>

#include "common/program.hpp"

namespace tessera::app {
namespace {

using tbb::global_control;

/// In bytes. These limits count memory that is only reserved, such as the threads' stacks.
std::optional<std::size_t> memory_limit() {
    rlimit address_space{};
    rlimit data{};
    ::getrlimit(RLIMIT_AS, &address_space);
    ::getrlimit(RLIMIT_DATA, &data);
    const rlim_t limit = std::min(address_space.rlim_cur, data.rlim_cur);
    return limit != RLIM_INFINITY ? std::optional<std::size_t>(limit) : std::nullopt;
}

/// The main thread's stack grows on demand, and the process crashes if there is no room by then.
[[gnu::noinline]] void grow_stack_now() {
    std::array<volatile char, 1 << 19> frame;
    frame.front() = 0;
}

/// TBB starts its threads when it first needs them, and cannot recover if there is no room by then.
void start_threads_now(int threads) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(1);
    std::atomic<int> started = 0;
    const auto wait_for_the_others = [&](int) {
        ++started;
        while (started < threads && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
    };
    tbb::parallel_for(0, threads, wait_for_the_others, tbb::simple_partitioner());
}

}  // namespace

int with_threads(int threads, const std::function<int()>& body) {
    const std::optional<std::size_t> limit = memory_limit();
    if (threads == 0 && !limit) return body();
    if (threads == 0) threads = default_thread_count();
    if (limit) {
        // Stacks may take an eighth of the memory. The picture is the same on fewer threads.
        const std::size_t affordable =
            *limit / 8 / global_control::active_value(global_control::thread_stack_size);
        threads = int(std::clamp<std::size_t>(affordable, 1, threads));
#ifdef M_ARENA_MAX
        // The GNU C library reserves 64 MiB for each heap, and by default gives each thread its own.
        // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has started yet
        ::mallopt(M_ARENA_MAX, int(std::min<std::size_t>(1 + (*limit >> 30), threads)));
#endif
        grow_stack_now();
    }
    const global_control most_threads(global_control::max_allowed_parallelism, threads);
    return tbb::task_arena(threads).execute([&] {
        if (limit) start_threads_now(threads);
        return body();
    });
}

}  // namespace tessera::app
