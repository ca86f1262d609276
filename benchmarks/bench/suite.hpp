#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "workload.hpp"

namespace tessera::bench {

struct SuiteEntry {
    std::string_view name;
    std::function<Workload()> make;
    /// If given, returns work that loading the scene would do once. It is timed apart from the frames.
    std::function<void()> (*preparation)(Scene&) = nullptr;
};

/// Generated scenes, so that the benchmark needs no files.
std::vector<SuiteEntry> suite();

/// Those, and a scene for each kind of light, shadow and effect.
std::vector<SuiteEntry> whole_suite();

}  // namespace tessera::bench
