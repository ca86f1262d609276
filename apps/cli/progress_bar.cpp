#include "cli/progress_bar.hpp"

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

void ProgressBar::show(std::size_t done, std::size_t total) {
    const Clock::time_point now = Clock::now();
    if (!on_terminal_ || total < 2 || done == 0 || (is_shown_ && now - drawn_ < redraw_interval)) return;
    is_shown_ = true;
    drawn_ = now;

    const std::size_t filled = bar_columns * done / total;
    const double seconds_each = std::chrono::duration<double>(now - start_).count() / double(done);
    std::cerr << erase_line + ('[' + std::string(filled, '#')) + std::string(bar_columns - filled, '.') +
                     "] " + std::to_string(done) + " of " + std::to_string(total) + " frames, " +
                     std::to_string(std::lround(seconds_each * double(total - done))) + " s left";
}

void ProgressBar::erase() {
    if (is_shown_) std::cerr << erase_line;
    is_shown_ = false;
}

}  // namespace tessera::app
