// A draw's stencil and blend state, in the form that the tile stage reads. Pass builds it; users have no need
// to.
#pragma once

#include <array>

#include <tessera/pipeline/draw_state.hpp>

#pragma GCC visibility push(default)
namespace tessera::detail {

struct OutputMerger {
    /// The common blends have code of their own.
    enum class Mode : std::uint8_t { replace, skip, alpha, additive, general };
    struct TargetRule : TargetBlend {
        Mode mode = Mode::replace;

        friend bool operator==(const TargetRule&, const TargetRule&) = default;
    };

    std::array<TargetRule, max_targets> targets{};
    glm::vec4 blend_constant{0};
    /// For front faces, then for back faces. If only one side is drawn, both are that side's.
    std::array<Stencil, 2> stencil{};

    friend bool operator==(const OutputMerger&, const OutputMerger&) = default;
};

/// That of most draws: no stencil, no blending and no mask.
inline constexpr OutputMerger plain_merger{};

}  // namespace tessera::detail
#pragma GCC visibility pop
