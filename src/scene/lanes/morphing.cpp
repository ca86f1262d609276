#include "scene/lanes/morphing.hpp"

#include <algorithm>
#include <array>
#include <cstddef>

#include <tessera/simd/packet.hpp>

#include "loops.hpp"

namespace tessera {
namespace {

/// Lanes past `count` are zero.
TESSERA_INLINE Float load_first(const float* from, std::size_t count) {
    if (count == Float::size) return Float::load(from);
    std::array<float, Float::size> padded{};
    std::copy_n(from, count, padded.begin());
    return Float::load(padded.data());
}

TESSERA_INLINE void store_first(Float values, std::size_t count, float* to) {
    if (count == Float::size) return values.store(to);
    std::copy_n(values.lanes().begin(), count, to);
}

}  // namespace

void add_weighted_deltas(std::span<const float> base, std::span<const WeightedDeltas> terms, float* out) {
    // Small enough to stay in the first-level cache while each term in turn is added to it.
    constexpr std::size_t block_size = 4096;
    loops::parallel_for(std::size_t{0}, base.size(), block_size, [&](std::size_t begin) {
        const std::size_t end = std::min(begin + block_size, base.size());
        std::copy(base.data() + begin, base.data() + end, out + begin);
        for (const WeightedDeltas& term : terms) {
            const Float weight = term.weight;
            for (std::size_t i = begin; i < end; i += Float::size) {
                const std::size_t count = std::min<std::size_t>(Float::size, end - i);
                store_first(fma(load_first(term.deltas + i, count), weight, load_first(out + i, count)),
                            count, out + i);
            }
        }
    });
}

}  // namespace tessera
