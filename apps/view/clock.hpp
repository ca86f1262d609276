#pragma once

#include <chrono>

namespace tessera::view {

using Clock = std::chrono::steady_clock;
using Time = Clock::time_point;

/// A deadline that never comes.
inline constexpr Time never = Time::max();

inline double milliseconds(Clock::duration span) {
    return std::chrono::duration<double, std::milli>(span).count();
}
inline float seconds(Clock::duration span) { return std::chrono::duration<float>(span).count(); }

}  // namespace tessera::view
