// TBB's worker threads do not survive a fork, and one that held a lock at that moment would hang the child.
// So before a fork each worker is parked in a task of ours, where it holds none. In the child TBB takes them
// for busy for ever, and is allowed as many new ones.
#pragma once

#include <memory>

#include <tbb/global_control.h>

namespace tessera::python {

class Workers {
public:
    Workers();

    void park();
    /// After the fork, in the parent.
    void release();
    /// After the fork, in the child.
    void replace();

    /// Frees the calling thread's state in TBB now. TBB would do so as the thread ends, which a fork cannot
    /// wait for.
    static void detach_this_thread();

private:
    struct Parking;

    /// Keeps TBB from shutting down, which would touch the threads that a fork has lost.
    tbb::task_scheduler_handle scheduler_{tbb::attach{}};
    std::unique_ptr<tbb::global_control> limit_;
    int lost_ = 0;
    std::shared_ptr<Parking> parking_;
};

}  // namespace tessera::python
