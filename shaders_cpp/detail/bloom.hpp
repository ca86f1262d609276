// Bloom: the glow that a lens spreads around whatever is very bright. The light above a threshold is blurred
// by halving it again and again, and the levels are then summed on the way back up, which gives a narrow core
// with a wide skirt (Jimenez, "Next Generation Post Processing in Call of Duty: Advanced Warfare", 2014).
#pragma once

#include <optional>
#include <vector>

#include <tessera/pipeline/pass_runner.hpp>

namespace tessera::inline TESSERA_ISA {

/// Keeps its memory from frame to frame.
class BloomPyramid {
public:
    /// Blurs what `light` has above `threshold` over about `radius` pixels, keeping its total. Returns the
    /// cost.
    PassStats build(const Texture& light, float threshold, float radius, Pipeline& pipeline);

    /// Fills the pass with `light` plus `strength` times the blur. Colours are multiplied by alpha, which
    /// rises with the glow so that it shows over any background; `gain` is the exposure that it will be shown
    /// at.
    void draw(Pass& pass, const Texture& light, float strength, float gain) const;

private:
    struct Level {
        /// The bright light at this size; and the mean of that and of all the smaller levels.
        Texture halved, summed;
    };

    void resize(glm::ivec2 full_size, int level_count);

    std::vector<Level> levels_;
    Pass pass_;
};

}  // namespace tessera::inline TESSERA_ISA
