#include "calls.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <optional>
#include <utility>

#include <cxxabi.h>
#include <tbb/task_arena.h>
#include <unistd.h>

#include <tessera/error.hpp>
#include <tessera/threads.hpp>

#include "workers.hpp"

namespace tessera::python {
namespace {

/// Unwinds the work of a call that was stopped.
struct Stopped {};

/// Counts the calls under way, so that a fork or the exit can wait for them and keep new ones out.
class Gate {
public:
    void lock() {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return !closed_; });
        ++calls_;
    }
    void unlock() {
        const std::scoped_lock lock(mutex_);
        if (--calls_ == 0 && closed_) changed_.notify_all();
    }

    void close(std::chrono::seconds patience = std::chrono::years(1)) {
        std::unique_lock lock(mutex_);
        changed_.wait_for(lock, patience, [&] { return !closed_; });
        closed_ = true;
        changed_.wait_for(lock, patience, [&] { return calls_ == 0; });
    }
    void open() {
        const std::scoped_lock lock(mutex_);
        closed_ = false;
        changed_.notify_all();
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    int calls_ = 0;
    bool closed_ = false;
};

struct Process {
    /// A child gets a new one, and abandons this: threads that it has lost may be waiting inside.
    Gate* gate = new Gate;
    /// Made by the first call, so that a process that only imports the package starts no threads.
    std::optional<Workers> workers;
    std::once_flag workers_made;
    RendererPool renderers;
    /// 0 for the default.
    std::atomic<int> threads = 0;
    std::atomic<bool> is_exiting = false;
    bool was_forked_inside_a_call = false;
};

/// Never destroyed, since daemon threads outlive static objects.
Process& process() {
    static Process& the_process = *new Process;  // NOLINT(*-avoid-non-const-global-variables)
    return the_process;
}

struct ThreadState {
    ThreadState() = default;
    ThreadState(const ThreadState&) = delete;
    ThreadState& operator=(const ThreadState&) = delete;
    ~ThreadState() {
        if (!has_called || process().is_exiting || process().was_forked_inside_a_call) return;
        const std::scoped_lock pass(*process().gate);
        arena.reset();
        Workers::detach_this_thread();
    }

    /// Under set_num_threads.
    std::optional<tbb::task_arena> arena;
    bool has_called = false;
    /// Whether it is running Python code on behalf of a call.
    bool is_in_callback = false;
};

ThreadState& this_thread() {
    thread_local ThreadState state;
    return state;
}

/// Before 3.14, Python ends a daemon thread that asks for the GIL during the exit by unwinding its stack,
/// which would abort the process. Like later versions, this leaves the thread asleep instead.
template <class TakeGil>
auto sleeping_if_python_has_ended(const TakeGil& take_gil) {
    try {
        return take_gil();
    } catch (const abi::__forced_unwind&) {
        for (;;) ::pause();
    }
}

void without_gil(const std::function<void()>& work) {
    PyThreadState* const state = PyEval_SaveThread();
    std::exception_ptr failure;
    try {
        work();
    } catch (...) {
        failure = std::current_exception();
    }
    sleeping_if_python_has_ended([&] { PyEval_RestoreThread(state); });
    if (failure) std::rethrow_exception(failure);
}

void enter_library(const std::function<void()>& work) {
    Process& shared = process();
    ThreadState& thread = this_thread();
    // The call that made the callback has passed the gate, and a fork may be waiting for it.
    if (thread.is_in_callback) return work();

    const std::scoped_lock pass(*shared.gate);
    std::call_once(shared.workers_made, [&] { shared.workers.emplace(); });
    thread.has_called = true;
    const int threads = shared.threads;
    if (threads == 0) return work();
    if (!thread.arena || thread.arena->max_concurrency() != threads) thread.arena.emplace(threads);
    thread.arena->execute(work);
}

void before_fork() {
    // Waiting for the call that made this callback would never end.
    if (this_thread().is_in_callback || process().was_forked_inside_a_call) return;
    without_gil([] {
        process().gate->close();
        if (process().workers) process().workers->park();
    });
}

void after_fork_in_parent() {
    if (this_thread().is_in_callback || process().was_forked_inside_a_call) return;
    if (process().workers) process().workers->release();
    process().gate->open();
}

void after_fork_in_child() {
    process().gate = new Gate;
    if (this_thread().is_in_callback) process().was_forked_inside_a_call = true;
    if (process().workers && !process().was_forked_inside_a_call) process().workers->replace();
}

/// A daemon thread must not be in the library while its static objects are destroyed.
void before_exit() {
    process().is_exiting = true;
    process().gate->close(std::chrono::seconds(10));
}

}  // namespace

void Call::check() {
    if (stopped_ || process().is_exiting) throw Stopped();
    if (std::this_thread::get_id() != caller_) return;
    constexpr std::chrono::milliseconds interval(50);
    if (std::chrono::steady_clock::now() - last_check_ < interval) return;
    // Python handles signals in the main thread alone.
    if (::gettid() == ::getpid()) {
        with_gil([] {
            if (PyErr_CheckSignals() != 0) throw nb::python_error();
        });
    }
    last_check_ = std::chrono::steady_clock::now();
}

void Call::with_gil(const std::function<void()>& callback) {
    const PyGILState_STATE state = sleeping_if_python_has_ended(PyGILState_Ensure);
    const bool was_in_callback = std::exchange(this_thread().is_in_callback, true);
    try {
        if (!stopped_) sleeping_if_python_has_ended(callback);
    } catch (...) {
        cause_ = std::current_exception();
        stopped_ = true;
    }
    this_thread().is_in_callback = was_in_callback;
    PyGILState_Release(state);
    if (stopped_) throw Stopped();
}

void run(const std::function<void(Call&)>& work) {
    if (process().was_forked_inside_a_call)
        throw std::runtime_error(
            "Tessera cannot work in a process that was forked from one of its callbacks");
    Call call;
    try {
        without_gil([&] { enter_library([&] { work(call); }); });
    } catch (...) {
        // The library may have reported the stop as a failure of its own.
        if (!call.cause_) throw;
    }
    if (call.cause_) std::rethrow_exception(call.cause_);
}

RendererPool& renderer_pool() { return process().renderers; }

void bind_threads(nb::module_& module) {
    nb::module_::import_("os").attr("register_at_fork")(
        "before"_a = nb::cpp_function(before_fork),
        "after_in_parent"_a = nb::cpp_function(after_fork_in_parent),
        "after_in_child"_a = nb::cpp_function(after_fork_in_child));
    Py_AtExit(before_exit);

    module.def("_set_num_threads", [](int threads) {
        if (threads < 0) throw Error("the number of threads must be 0 or more");
        process().threads = std::min(threads, default_thread_count());
    });
    module.def("_get_num_threads",
               [] { return process().threads > 0 ? process().threads.load() : default_thread_count(); });
    module.def("_release_memory", [] { run([](Call&) { renderer_pool().clear(); }); });
}

}  // namespace tessera::python
