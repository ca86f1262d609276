// The process's memory, as Linux counts it.
#pragma once

#include <fstream>
#include <string>
#include <string_view>

#include <tessera/error.hpp>

namespace tessera::bench {

inline double status_megabytes(std::string_view field) {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word;) {
        if (double kibibytes = 0; word == field && status >> kibibytes) return kibibytes * 1024 / 1e6;
    }
    throw Error("/proc/self/status does not give " + std::string(field));
}

inline double peak_megabytes() { return status_megabytes("VmHWM:"); }
inline void forget_peak_memory() { std::ofstream("/proc/self/clear_refs") << '5'; }

}  // namespace tessera::bench
