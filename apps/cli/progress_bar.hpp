#pragma once

#include <chrono>
#include <cstddef>

namespace tessera::app {

/// A line on standard error that redraws itself.
/// It shows only on a terminal, and only for a photo or for more than one frame.
class ProgressBar {
public:
    ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() { erase(); }

    /// Both count frames. It never moves backwards.
    void show(double done, std::size_t total);
    /// Makes room for a message.
    void erase();

private:
    using Clock = std::chrono::steady_clock;

    bool on_terminal_;
    bool is_shown_ = false;
    double done_ = 0;
    Clock::time_point start_ = Clock::now();
    Clock::time_point drawn_;
};

}  // namespace tessera::app
