#pragma once

#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include <tessera/render/renderer.hpp>
#include <tessera/scene/stage.hpp>

#include "render/glass/glass_shadow.hpp"
#include "render/shadow_fitting.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// Draws and holds the depth textures that a frame's lights need, reusing those of the frame before.
class ShadowMaps {
public:
    /// See Renderer::keep_shadow_maps.
    void keep(std::optional<std::uint64_t> version) { version_ = version; }
    /// Invalidates the Shadows and textures that were handed out for the last frame.
    void start_frame(const Stage& stage, Pipeline& pipeline);

    /// Draws a light's maps. If only one pass will read them and it can be rehearsed, `pixels` is the number
    /// of its pixels. A map with far more texels is then postponed: it only notes its reads until
    /// `draw_postponed` is called.
    Shadow draw_shadow(const Light& light, const Receivers& receivers, std::optional<std::int64_t> pixels);
    [[nodiscard]] bool has_postponed() const { return !postponed_.empty(); }
    void draw_postponed();
    /// The depth of what casts shadows, within `area`, from any view.
    const Texture& draw_depth(const View& view, const glm::ivec2& size, const Rect& area);

    /// The cost of what was drawn since the last call.
    PassStats take_stats() { return std::exchange(stats_, {}); }
    [[nodiscard]] std::span<const DrawnShadowMap> drawn() const { return drawn_; }

private:
    struct Slot {
        Texture depths;
        SoftFilter filter{};
        GlassShadow glass{};
        /// What the texture holds.
        std::optional<std::uint64_t> version{};
        View view{};
        Rect area{};
        float least_caster = 0;
    };

    struct Postponed {
        Slot* slot;
        ShadowMap* map;
        ShadowReads* reads;
    };

    Slot& next_slot(const glm::ivec2& size);
    /// Says what the slot is to hold. Returns whether it must be drawn for that.
    bool aim(Slot& slot, const ShadowView& wanted) const;
    void draw(Slot& slot, const std::optional<DepthReads>& reads = std::nullopt);
    void postpone(Slot& slot, ShadowMap& map, int box);

    std::optional<std::uint64_t> version_;
    std::vector<DrawnShadowMap> drawn_;
    const Stage* stage_ = nullptr;
    Pipeline* pipeline_ = nullptr;
    Bounds glass_bounds_;
    Pass pass_;
    std::deque<Slot> slots_;
    std::size_t slots_used_ = 0;
    std::vector<std::vector<ShadowMap>> maps_by_light_;
    std::size_t lights_used_ = 0;
    std::vector<Postponed> postponed_;
    std::deque<ShadowReads> reads_;
    PassStats stats_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
