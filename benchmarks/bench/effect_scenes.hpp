#pragma once

#include "suite.hpp"

namespace tessera::bench {

/// The still life with one effect turned on in each, so that an effect's cost is the ratio of two frame
/// times.
std::vector<SuiteEntry> effect_entries();

}  // namespace tessera::bench
