// Measurements that need hooks into the whole process, and so a program of their own.
#pragma once

#include <cstddef>
#include <functional>

namespace tessera::bench {

/// How often `job` calls operator new, on any thread.
std::size_t count_allocations(const std::function<void()>& job);

/// The share of its time that `job` spends outside TBB's parallel algorithms, from 0 to 1. It is sampled on
/// one thread, so it does not depend on the number of cores;
/// it leaves out waiting for the last task of a loop.
double sample_serial_share(const std::function<void()>& job);

}  // namespace tessera::bench
