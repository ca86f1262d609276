#include "probes.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <new>

#include <sys/time.h>
#include <tbb/task.h>
#include <tbb/task_arena.h>
#include <tbb/task_group.h>

namespace tessera::bench {
namespace {

// NOLINTBEGIN(*-non-const-global-variables): operator new and signal handlers can reach nothing else.
std::atomic<std::size_t> allocations;
std::atomic<int> all_samples;
std::atomic<int> serial_samples;
std::atomic<tbb::task_group_context*> outer_context;
thread_local bool is_sampled;
// NOLINTEND(*-non-const-global-variables)

/// Each parallel algorithm runs its tasks in a context of its own.
void take_sample(int /*signal*/) {
    if (!is_sampled) return;  // Now and then the signal goes to an idle worker.
    ++all_samples;
    if (tbb::task::current_context() == outer_context) ++serial_samples;
}

void sample_every(int microseconds) {
    const itimerval timer{{0, microseconds}, {0, microseconds}};
    setitimer(ITIMER_REAL, &timer, nullptr);
}

void* counted(void* memory) {
    if (memory == nullptr) throw std::bad_alloc();
    ++allocations;
    return memory;
}

}  // namespace

std::size_t count_allocations(const std::function<void()>& job) {
    const std::size_t before = allocations;
    job();
    return allocations - before;
}

double sample_serial_share(const std::function<void()>& job) {
    constexpr int samples_wanted = 2000;
    // Both slots are reserved, so the work is divided as for two threads, but no worker joins.
    tbb::task_arena(2, 2).execute([&] {
        job();
        outer_context = tbb::task::current_context();
        is_sampled = true;
        all_samples = serial_samples = 0;
        std::signal(SIGALRM, take_sample);
        sample_every(200);
        while (all_samples < samples_wanted) job();
        sample_every(0);
    });
    return double(serial_samples) / all_samples;
}

}  // namespace tessera::bench

// The array and nothrow forms call these. Inlined, they would look to GCC like a mismatch of new and free.
[[gnu::noinline]] void* operator new(std::size_t size) {
    return tessera::bench::counted(std::malloc(std::max<std::size_t>(size, 1)));
}
[[gnu::noinline]] void* operator new(std::size_t size, std::align_val_t alignment) {
    const auto unit = std::size_t(alignment);
    return tessera::bench::counted(std::aligned_alloc(unit, (size / unit + 1) * unit));
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
    std::free(memory);
}
