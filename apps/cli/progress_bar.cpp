#include "cli/progress_bar.hpp"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <string>

#include <unistd.h>

namespace tessera::app {
namespace {

constexpr const char* erase_line = "\r\x1b[K";
constexpr std::size_t bar_columns = 30;
constexpr std::chrono::milliseconds redraw_interval(100);

}  // namespace

ProgressBar::ProgressBar() : on_terminal_(::isatty(STDERR_FILENO) != 0) {}

void ProgressBar::show(double done, std::size_t total) {
    const Clock::time_point now = Clock::now();
    done_ = std::max(done_, done);
    if (!on_terminal_ || done_ == 0 || (total < 2 && done_ >= 1) ||
        (is_shown_ && now - drawn_ < redraw_interval))
        return;
    is_shown_ = true;
    drawn_ = now;

    const double share = done_ / double(total);
    const auto filled = std::size_t(double(bar_columns) * share);
    const double seconds = std::chrono::duration<double>(now - start_).count();
    // How many samples a photo will need is not known in advance, so one alone gets no estimate of its time.
    const std::string words =
        total < 2 ? std::to_string(int(100 * share)) + "%"
                  : std::to_string(std::size_t(done_)) + " of " + std::to_string(total) + " frames, " +
                        std::to_string(std::lround(seconds / share - seconds)) + " s left";
    std::cerr << erase_line + ('[' + std::string(filled, '#')) + std::string(bar_columns - filled, '.') +
                     "] " + words;
}

void ProgressBar::erase() {
    if (is_shown_) std::cerr << erase_line;
    is_shown_ = false;
}

}  // namespace tessera::app
