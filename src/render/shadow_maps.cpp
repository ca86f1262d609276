#include "render/shadow_maps.hpp"

#include "render/material_draws.hpp"

namespace tessera::detail::inline TESSERA_ISA {

void ShadowMaps::start_frame(const Stage& stage, Pipeline& pipeline) {
    stage_ = &stage;
    pipeline_ = &pipeline;
    slots_used_ = 0;
    drawn_.clear();
    lights_used_ = 0;
    stats_ = {};
}

Shadow ShadowMaps::draw_shadow(const Light& light, const Receivers& receivers) {
    const ShadowSettings& settings = *light.shadow;
    const bool is_soft = SoftFilter::is_needed(settings);
    if (lights_used_ == maps_by_light_.size()) maps_by_light_.emplace_back();
    std::vector<ShadowMap>& maps = maps_by_light_[lights_used_++];
    maps.clear();
    const ShadowFit fit = fit_shadow(light, stage_->bounds(), receivers);
    for (const ShadowView& map : fit.views) {
        Slot& slot = draw_slot(map, glm::ivec2(fit.map_size));
        drawn_.push_back({&slot.depths, slot.area});
        if (is_soft) slot.filter.set(slot.depths, map.area, settings);
        maps.emplace_back(slot.depths, map.view, map.area, settings, is_soft ? &slot.filter : nullptr,
                          rounding_offset(receivers));
    }
    return maps.empty() ? Shadow() : Shadow(maps, fit.layout);
}

const Texture& ShadowMaps::draw_depth(const View& view, const glm::ivec2& size, const Rect& area) {
    return draw_slot({view, area}, size).depths;
}

ShadowMaps::Slot& ShadowMaps::draw_slot(const ShadowView& wanted, const glm::ivec2& size) {
    const View& view = wanted.view;
    Rect area = wanted.area;
    if (slots_used_ == slots_.size()) slots_.push_back({Texture(size.x, size.y, PixelFormat::r32f)});
    Slot& slot = slots_[slots_used_++];
    if (glm::ivec2(slot.depths.width(), slot.depths.height()) != size)
        slot = {Texture(size.x, size.y, PixelFormat::r32f)};
    if (version_ && slot.version == version_ && slot.view.world_to_view == view.world_to_view &&
        slot.view.view_to_clip == view.view_to_clip && slot.least_caster == wanted.least_caster) {
        if (area.empty() || slot.area.intersect(area) == area) return slot;
        // Only the camera has moved, and it is likely to move on.
        area = {0, 0, size.x, size.y};
    }
    slot.version.reset();
    slot.view = view;
    slot.area = area;
    slot.least_caster = wanted.least_caster;
    if (area.empty()) return slot;

    pass_.reset({.depth = {slot.depths.view()}, .view = view, .area = area});
    draw_casters(pass_, *stage_, wanted.least_caster);
    stats_ += pipeline_->run(pass_);
    slot.version = version_;
    return slot;
}

}  // namespace tessera::detail::inline TESSERA_ISA
