#pragma once

#include <span>

namespace tessera {

struct WeightedDeltas {
    const float* deltas;
    float weight;
};

/// Writes `base` plus each term's deltas times its weight to `out`. All are as long as `base`.
void add_weighted_deltas(std::span<const float> base, std::span<const WeightedDeltas> terms, float* out);

}  // namespace tessera
