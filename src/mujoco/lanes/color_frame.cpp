#include "mujoco/lanes/color_frame.hpp"

#include <bit>

#include <tessera/pipeline/parallel.hpp>

#include "render/reused_texture.hpp"

namespace tessera::mujoco::inline TESSERA_ISA {

void ColorFrame::draw(const World& world, const Assets& assets, const Layout& layout,
                      const ImageView& target) {
    world_ = &world;
    layout_ = &layout;
    const glm::ivec2 size(target.width, target.height);
    prepare_lamps(size);
    const std::optional<MirrorFit> mirror = fit_mirror(world, layout, size);
    mirror_.reset();
    if (mirror)
        mirror_ = {&detail::sized(reflection_, size, PixelFormat::rgba8), mirror->area, mirror->normal};
    record(assets, target);

    const bool rehearses = std::any_of(shadows_.begin(), shadows_.begin() + shadow_count_,
                                       [](const ShadowSlot& slot) { return slot.is_put_off; });
    if (rehearses) camera_.pipeline.rehearse(camera_.pass);
    const int first_shadow = mirror ? 1 : 0;
    const auto draw_side_pass = [&](int job) {
        job < first_shadow ? draw_reflection(*mirror) : draw_shadow(shadows_[job - first_shadow]);
    };
    if (mirror || shadow_count_ > 0) for_each_in_parallel(0, first_shadow + shadow_count_, draw_side_pass);
    rehearses ? camera_.pipeline.run_rehearsed(camera_.pass) : camera_.pipeline.run(camera_.pass);
}

void ColorFrame::prepare_lamps(glm::ivec2 size) {
    constexpr float ambient_without_lamps = 0.3f;
    shadow_count_ = 0;
    for (LampSet* lamps : {&shadowed_, &unshadowed_}) {
        lamps->eye = world_->eye.position;
        lamps->ambient = world_->lamps.empty() ? ambient_without_lamps : 0;
        lamps->joint.clear();
        lamps->separate.clear();
    }
    for (const Lamp& lamp :
         std::span(world_->lamps).first(std::min<std::size_t>(world_->lamps.size(), max_lamps))) {
        const PreparedLamp& prepared = unshadowed_.joint.emplace_back(lamp);
        if (lamp.casts_shadow && world_->effects.shadows && world_->visual.shadow_size > 0) {
            shadowed_.separate.push_back({prepared, prepare_shadow(lamp, size)});
        } else {
            shadowed_.joint.push_back(prepared);
        }
    }
    // MuJoCo adds a line's colour again with each of the separate lamps.
    shadowed_lines_.ambient = 1 + float(shadowed_.separate.size());
}

const ShadowMap* ColorFrame::prepare_shadow(const Lamp& lamp, glm::ivec2 size) {
    // Noting a pixel's read and drawing for it costs about as much as this many texels of a plain map.
    constexpr std::size_t texels_per_read = 64;
    // Depths are rounded in proportion to the far plane's distance.
    constexpr float rounding = 2e-6f;
    const std::optional<MapFit> fit = fit_shadow_map(lamp, *world_, *layout_, size.y);
    if (!fit) return nullptr;
    if (shadow_count_ == std::ssize(shadows_)) shadows_.emplace_back();
    ShadowSlot& slot = shadows_[shadow_count_++];
    slot.lamp = &lamp;
    slot.fit = *fit;
    slot.depths = &detail::sized(slot.textures[std::countr_zero(unsigned(fit->size))], glm::ivec2(fit->size),
                                 PixelFormat::r32f);
    const ShadowSettings settings{.size = fit->size, .pcf = 1, .normal_offset = 0};
    ShadowMap& map =
        slot.map.emplace(*slot.depths, fit->view, fit->area, settings, nullptr, rounding * world_->eye.far);
    const std::size_t affordable_reads = std::size_t(fit->area.width) * fit->area.height / texels_per_read;
    slot.is_put_off = affordable_reads >= std::size_t(size.x) * size.y;
    if (slot.is_put_off) {
        slot.reads.start(fit->size, settings.pcf, 4 * affordable_reads);
        map.note_reads_in(&slot.reads);
    }
    return &map;
}

void ColorFrame::draw_shadow(ShadowSlot& slot) {
    slot.map->note_reads_in(nullptr);
    slot.side.pass.reset({.depth = {slot.depths->view()},
                          .view = slot.fit.view,
                          .area = slot.fit.area,
                          .depth_reads = slot.is_put_off ? slot.reads.all() : std::nullopt});
    draw_casters(slot.side.pass, *world_, *layout_, *slot.lamp, slot.fit.sees_only_outsides);
    slot.side.pipeline.run(slot.side.pass);
}

void ColorFrame::draw_reflection(const MirrorFit& fit) {
    mirrored_ = unshadowed_;
    mirrored_.eye = fit.eye;
    mirrored_.tint = layout_->mirror()->geom->reflectance;
    const LampSet unlit{.ambient = 1, .tint = mirrored_.tint};
    const Ambience ambience{&mirrored_, &unlit, fog_of(*world_)};
    Pass& pass = reflecting_.pass;
    pass.reset({.targets = {Target{reflection_->view()}},
                .samples = world_->visual.samples,
                .view = fit.view,
                .area = fit.area});
    draw_opaque(pass, *world_, *layout_, ambience, Mirrors::skip);
    draw_see_through(pass, *world_, *layout_, ambience);
    reflecting_.pipeline.run(pass);
}

void ColorFrame::record(const Assets& assets, const ImageView& target) {
    Pass& pass = camera_.pass;
    pass.reset(
        {.targets = {Target{target}}, .samples = world_->visual.samples, .view = camera_view(world_->eye)});
    const Fog fog = fog_of(*world_);
    draw_opaque(pass, *world_, *layout_, {&shadowed_, &shadowed_lines_, fog, mirror_ ? &*mirror_ : nullptr},
                Mirrors::draw);
    backdrop_.draw(pass, *world_, assets);
    draw_see_through(pass, *world_, *layout_, {&unshadowed_, &unshadowed_lines_, fog});
}

}  // namespace tessera::mujoco::inline TESSERA_ISA
