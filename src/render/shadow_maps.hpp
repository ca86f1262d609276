#pragma once

#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include <tessera/render/renderer.hpp>
#include <tessera/scene/stage.hpp>

#include "render/shadow_fitting.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// Draws and holds the depth textures that a frame's lights need, reusing those of the frame before.
class ShadowMaps {
public:
    /// See Renderer::keep_shadow_maps.
    void keep(std::optional<std::uint64_t> version) { version_ = version; }
    /// Ends the life of all that was drawn.
    void start_frame(const Stage& stage, Pipeline& pipeline);

    Shadow draw_shadow(const Light& light, const Receivers& receivers);
    /// The depth of what casts shadows, within `area`, from any view.
    const Texture& draw_depth(const View& view, const glm::ivec2& size, const Rect& area);

    /// The cost of what was drawn since the last call.
    PassStats take_stats() { return std::exchange(stats_, {}); }
    [[nodiscard]] std::span<const DrawnShadowMap> drawn() const { return drawn_; }

private:
    struct Slot {
        Texture depths;
        SoftFilter filter{};
        /// What the texture holds.
        std::optional<std::uint64_t> version{};
        View view{};
        Rect area{};
        float least_caster = 0;
    };

    Slot& draw_slot(const ShadowView& wanted, const glm::ivec2& size);

    std::optional<std::uint64_t> version_;
    std::vector<DrawnShadowMap> drawn_;
    const Stage* stage_ = nullptr;
    Pipeline* pipeline_ = nullptr;
    Pass pass_;
    std::deque<Slot> slots_;
    std::size_t slots_used_ = 0;
    std::vector<std::vector<ShadowMap>> maps_by_light_;
    std::size_t lights_used_ = 0;
    PassStats stats_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
