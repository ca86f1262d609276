// The comparisons that a frame's shading will make with one shadow map, noted before the map is drawn.
#pragma once

#include <mutex>
#include <optional>
#include <vector>

#include <tessera/pipeline/pass_setup.hpp>
#include <tessera/simd/lanes.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

class ShadowReads {
public:
    /// For a square map and the box of sample_compare. It gives up after `most` reads.
    void start(int map_size, int box, std::size_t most);
    /// `point` has texture coordinates and depth. Any number of threads may call this at once.
    void note(const Vec3& point, Mask wanted);
    /// Nothing if there were too many.
    [[nodiscard]] std::optional<DepthReads> all() const;

private:
    int map_size_ = 0, box_ = 0;
    std::size_t most_ = 0;
    std::mutex mutex_;
    std::vector<DepthRead> reads_;
};

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
