// Draws the ShadowTint of one shadow map.
#pragma once

#include <optional>

#include <tessera/scene/stage.hpp>
#include <tessera/shaders/detail/shadow_map.hpp>

namespace tessera::detail::inline TESSERA_ISA {

/// Keeps its memory from frame to frame.
class GlassShadow {
public:
    /// A shadow map that holds the opaque casters.
    struct Map {
        const Texture& depths;
        const View& view;
        Rect drawn;
        const ShadowSettings& settings;
    };

    /// `glass` is the box around the stage's glass. Returns the cost.
    PassStats draw(const Map& map, const Stage& stage, const Bounds& glass, Pass& pass, Pipeline& pipeline);
    [[nodiscard]] const ShadowTint& tint() const { return tint_; }

private:
    std::optional<Texture> texture_, half_blurred_;
    ShadowTint tint_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
