#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "workload.hpp"

namespace tessera::bench {

struct SuiteEntry {
    std::string_view name;
    std::function<Workload()> make;
};

/// Generated scenes, so that the benchmark needs no files.
std::vector<SuiteEntry> suite();

}  // namespace tessera::bench
