#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace tessera::view {

/// A thread that keeps slow work away from the event thread. Jobs share nothing with that thread: each
/// returns a reply, which runs there. So the rest of the viewer needs no locks.
class Worker {
public:
    using Reply = std::function<void()>;
    /// Must not throw.
    using Job = std::function<Reply()>;

    /// Jobs run in order. The destructor waits for all of them, so that no file is left unsaved.
    void submit(Job job);
    /// For a job that has something to say before it ends.
    void post(Reply reply);
    /// Runs the replies of the jobs that have ended. Each of those wakes the event loop.
    void deliver_replies();

private:
    void serve(const std::stop_token& stop);

    std::mutex mutex_;
    std::condition_variable_any has_jobs_;
    std::deque<Job> jobs_;
    std::deque<Reply> replies_;
    std::jthread thread_{[this](const std::stop_token& stop) { serve(stop); }};
};

}  // namespace tessera::view
