#include "workers.hpp"

#include <chrono>
#include <condition_variable>
#include <mutex>

#include <tbb/task_arena.h>

#include <tessera/threads.hpp>

namespace tessera::python {
namespace {

constexpr auto parallelism = tbb::global_control::max_allowed_parallelism;

}  // namespace

struct Workers::Parking {
    explicit Parking(int count) : workers(count), arena(count, 0, tbb::task_arena::priority::high) {}

    int workers;
    tbb::task_arena arena;
    std::mutex mutex;
    std::condition_variable changed;
    int parked = 0;
    bool released = false;
};

Workers::Workers() : limit_(std::make_unique<tbb::global_control>(parallelism, default_thread_count())) {}

void Workers::park() {
    const int workers = int(tbb::global_control::active_value(parallelism)) - 1 - lost_;
    if (workers <= 0) return;
    parking_ = std::make_shared<Parking>(workers);
    for (int i = 0; i < workers; ++i) {
        parking_->arena.enqueue([parking = parking_] {
            std::unique_lock lock(parking->mutex);
            if (++parking->parked == parking->workers) parking->changed.notify_all();
            parking->changed.wait(lock, [&] { return parking->released; });
        });
    }
    // Another library may be keeping a worker busy.
    constexpr std::chrono::seconds patience(5);
    std::unique_lock lock(parking_->mutex);
    parking_->changed.wait_for(lock, patience, [&] { return parking_->parked == workers; });
}

void Workers::release() {
    if (!parking_) return;
    const std::shared_ptr<Parking> parking = std::move(parking_);
    parking->arena.terminate();
    const std::scoped_lock lock(parking->mutex);
    parking->released = true;
    parking->changed.notify_all();
}

void Workers::replace() {
    if (!parking_) return;
    lost_ += parking_->workers;
    // The lost workers' tasks still own the parking, so it is never destroyed.
    parking_.reset();
    limit_ = std::make_unique<tbb::global_control>(parallelism, default_thread_count() + lost_);
}

void Workers::detach_this_thread() {
    tbb::task_scheduler_handle handle{tbb::attach{}};
    // This detaches the thread, and then declines to stop the workers, since `scheduler_` holds them.
    std::ignore = tbb::finalize(handle, std::nothrow);
}

}  // namespace tessera::python
