#pragma once

#include "suite.hpp"

namespace tessera::bench {

/// The still life with another shading model, light or shadow in each.
std::vector<SuiteEntry> light_entries();

}  // namespace tessera::bench
