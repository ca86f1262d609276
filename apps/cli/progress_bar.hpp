#pragma once

#include <chrono>
#include <cstddef>

namespace tessera::app {

/// A line on standard error that redraws itself.
/// It shows only on a terminal, and only for more than one frame.
class ProgressBar {
public:
    ProgressBar();
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() { erase(); }

    void show(std::size_t done, std::size_t total);
    /// Makes room for a message.
    void erase();

private:
    using Clock = std::chrono::steady_clock;

    bool on_terminal_;
    bool is_shown_ = false;
    Clock::time_point start_ = Clock::now();
    Clock::time_point drawn_;
};

}  // namespace tessera::app
