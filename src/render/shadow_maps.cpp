#include "render/shadow_maps.hpp"

#include "render/glass/glass_draws.hpp"
#include "render/material_draws.hpp"

namespace tessera::detail::inline TESSERA_ISA {

namespace {

/// Noting a pixel's read and drawing for it costs about as much as this many texels of a plain map.
constexpr int texels_per_read = 64;

std::int64_t texels_in(const Rect& area) { return std::int64_t{area.width} * area.height; }

}  // namespace

void ShadowMaps::start_frame(const Stage& stage, Pipeline& pipeline) {
    stage_ = &stage;
    pipeline_ = &pipeline;
    glass_bounds_ = bounds_of(stage, is_glass);
    slots_used_ = 0;
    drawn_.clear();
    postponed_.clear();
    lights_used_ = 0;
    stats_ = {};
}

Shadow ShadowMaps::draw_shadow(const Light& light, const Receivers& receivers,
                               std::optional<std::int64_t> pixels) {
    const ShadowSettings& settings = *light.shadow;
    const bool is_soft = SoftFilter::is_needed(settings);
    if (lights_used_ == maps_by_light_.size()) maps_by_light_.emplace_back();
    std::vector<ShadowMap>& maps = maps_by_light_[lights_used_++];
    maps.clear();
    const ShadowFit fit = fit_shadow(light, stage_->bounds(), receivers);
    maps.reserve(fit.views.size());
    // The soft filter surveys whole blocks of texels, and a map that is kept must serve other cameras.
    const bool can_postpone = pixels && !is_soft && !version_;
    for (const ShadowView& map : fit.views) {
        Slot& slot = next_slot(glm::ivec2(fit.map_size));
        const bool is_stale = aim(slot, map);
        maps.emplace_back(slot.depths, map.view, map.area, settings, is_soft ? &slot.filter : nullptr,
                          rounding_offset(receivers));
        if (can_postpone && texels_in(map.area) >= *pixels * texels_per_read) {
            postpone(slot, maps.back(), settings.pcf);
            drawn_.push_back({&slot.depths, Rect{}});
            continue;
        }
        if (is_stale) draw(slot);
        drawn_.push_back({&slot.depths, slot.area});
        // The texture of what glass lets through is small, and so is drawn anew even where the map is kept.
        stats_ += slot.glass.draw({slot.depths, map.view, map.area, settings}, *stage_, glass_bounds_, pass_,
                                  *pipeline_);
        maps.back().set_tint(slot.glass.tint());
        if (is_soft) slot.filter.set(slot.depths, map.area, settings);
    }
    return maps.empty() ? Shadow() : Shadow(maps, fit.layout);
}

void ShadowMaps::postpone(Slot& slot, ShadowMap& map, int box) {
    if (reads_.size() == postponed_.size()) reads_.emplace_back();
    ShadowReads& reads = reads_[postponed_.size()];
    // With more reads than this, as under many see-through layers, it is quicker to draw the whole area after
    // all.
    const std::size_t most = 4 * texels_in(slot.area) / texels_per_read;
    reads.start(slot.depths.width(), box, most);
    map.note_reads_in(&reads);
    postponed_.push_back({&slot, &map, &reads});
}

void ShadowMaps::draw_postponed() {
    for (const Postponed& each : postponed_) {
        each.map->note_reads_in(nullptr);
        const std::optional<DepthReads> reads = each.reads->all();
        if (!reads || !reads->squares.empty()) draw(*each.slot, reads);
    }
    postponed_.clear();
}

const Texture& ShadowMaps::draw_depth(const View& view, const glm::ivec2& size, const Rect& area) {
    Slot& slot = next_slot(size);
    if (aim(slot, {view, area})) draw(slot);
    return slot.depths;
}

ShadowMaps::Slot& ShadowMaps::next_slot(const glm::ivec2& size) {
    if (slots_used_ == slots_.size()) slots_.push_back({Texture(size.x, size.y, PixelFormat::r32f)});
    Slot& slot = slots_[slots_used_++];
    if (slot.depths.size() != size) slot = {Texture(size.x, size.y, PixelFormat::r32f)};
    return slot;
}

bool ShadowMaps::aim(Slot& slot, const ShadowView& wanted) const {
    const View& view = wanted.view;
    Rect area = wanted.area;
    if (version_ && slot.version == version_ && slot.view.world_to_view == view.world_to_view &&
        slot.view.view_to_clip == view.view_to_clip && slot.least_caster == wanted.least_caster) {
        if (area.empty() || slot.area.intersect(area) == area) return false;
        // Only the camera has moved. It is likely to move on, so the whole map is drawn, to serve it wherever
        // it goes.
        area = {0, 0, slot.depths.width(), slot.depths.height()};
    }
    slot.version.reset();
    slot.view = view;
    slot.area = area;
    slot.least_caster = wanted.least_caster;
    return !area.empty();
}

void ShadowMaps::draw(Slot& slot, const std::optional<DepthReads>& reads) {
    pass_.reset({.depth = {slot.depths.view()}, .view = slot.view, .area = slot.area, .depth_reads = reads});
    draw_casters(pass_, *stage_, slot.least_caster);
    stats_ += pipeline_->run(pass_);
    slot.version = version_;
}

}  // namespace tessera::detail::inline TESSERA_ISA
