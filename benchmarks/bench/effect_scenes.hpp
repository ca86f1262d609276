#pragma once

#include "suite.hpp"

namespace tessera::bench {

/// The suite's first scene, changed. Its first light is the sun, and its first object the floor.
std::function<Workload()> still_life_with(void (*change)(Scene&));

/// The still life with one effect turned on in each,
/// so that an effect's cost is the ratio of two frame times.
std::vector<SuiteEntry> effect_entries();

}  // namespace tessera::bench
