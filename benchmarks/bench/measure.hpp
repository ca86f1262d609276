#pragma once

#include <string>

#include "workload.hpp"

namespace tessera::bench {

struct Measurement {
    std::string name;
    int frames = 0;
    double median_ms = 0;
    double min_ms = 0;
    double max_ms = 0;
    /// Of the median frame.
    FrameStats stats;
    double peak_megabytes = 0;
    Image last_frame;
    /// Of SuiteEntry::preparation; 0 without one.
    double preparation_ms = 0;
};

/// Times whole frames, from the loaded scene to sRGB bytes,
/// after one untimed frame that allocates the buffers.
Measurement measure(std::string name, Workload& work, int frames);

void print_table(const Measurement& measurement);
/// One object on one line.
void print_json(const Measurement& measurement);

}  // namespace tessera::bench
