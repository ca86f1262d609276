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
    prepare_lights(size);
    const std::optional<MirrorFit> mirror = fit_mirror(world, layout, size);
    mirror_.reset();
    if (mirror)
        mirror_ = {&detail::sized(reflection_, size, PixelFormat::rgba8), mirror->area, mirror->normal};
    record(assets, target);

    const bool defers_shadows = std::any_of(shadows_.begin(), shadows_.begin() + shadow_count_,
                                            [](const ShadowSlot& slot) { return slot.is_deferred; });
    // A rehearsal shades the camera's pass only to note which texels of the deferred maps it reads.
    if (defers_shadows) camera_.pipeline.rehearse(camera_.pass);
    const int first_shadow = mirror ? 1 : 0;
    const auto draw_side_pass = [&](int job) {
        if (job < first_shadow) {
            draw_reflection(*mirror);
        } else {
            draw_shadow(shadows_[job - first_shadow]);
        }
    };
    if (mirror || shadow_count_ > 0) for_each_in_parallel(0, first_shadow + shadow_count_, draw_side_pass);
    if (defers_shadows) {
        camera_.pipeline.run_rehearsed(camera_.pass);
    } else {
        camera_.pipeline.run(camera_.pass);
    }
}

void ColorFrame::prepare_lights(glm::ivec2 size) {
    constexpr float ambient_without_lights = 0.3f;
    shadow_count_ = 0;
    for (LightSet* lights : {&opaque_lights_, &blended_lights_}) {
        lights->eye = world_->eye.position;
        lights->ambient = world_->lights.empty() ? ambient_without_lights : 0;
        lights->plain.clear();
        lights->shadowed.clear();
    }
    for (const GlLight& light :
         std::span(world_->lights).first(std::min<std::size_t>(world_->lights.size(), max_gl_lights))) {
        const PreparedGlLight& prepared = blended_lights_.plain.emplace_back(light);
        if (light.casts_shadow && world_->flags.shadows && world_->visual.shadow_size > 0) {
            opaque_lights_.shadowed.push_back({prepared, prepare_shadow(light, size)});
        } else {
            opaque_lights_.plain.push_back(prepared);
        }
    }
    // MuJoCo adds a line's colour again in the pass of each light that has a shadow map.
    opaque_line_lights_.ambient = 1 + float(opaque_lights_.shadowed.size());
}

const ShadowMap* ColorFrame::prepare_shadow(const GlLight& light, glm::ivec2 size) {
    // Noting a pixel's read and drawing for it costs about as much as this many texels of a plain map.
    constexpr std::size_t texels_per_read = 64;
    // Receivers move this share of the far plane's distance towards the light, to clear rounding in depths.
    constexpr float rounding = 2e-6f;
    const std::optional<MapFit> fit = fit_shadow_map(light, *world_, *layout_, size.y);
    if (!fit) return nullptr;
    if (shadow_count_ == std::ssize(shadows_)) shadows_.emplace_back();
    ShadowSlot& slot = shadows_[shadow_count_++];
    slot.light = &light;
    slot.fit = *fit;
    slot.depths = &detail::sized(slot.textures[std::countr_zero(unsigned(fit->size))], glm::ivec2(fit->size),
                                 PixelFormat::r32f);
    const ShadowSettings settings{.size = fit->size, .pcf = 1, .normal_offset = 0};
    ShadowMap& map =
        slot.map.emplace(*slot.depths, fit->view, fit->area, settings, nullptr, rounding * world_->eye.far);
    const std::size_t affordable_reads = std::size_t(fit->area.width) * fit->area.height / texels_per_read;
    slot.is_deferred = affordable_reads >= std::size_t(size.x) * size.y;
    if (slot.is_deferred) {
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
                          .depth_reads = slot.is_deferred ? slot.reads.all() : std::nullopt});
    draw_casters(slot.side.pass, *world_, *layout_, *slot.light, slot.fit.sees_only_outsides);
    slot.side.pipeline.run(slot.side.pass);
}

void ColorFrame::draw_reflection(const MirrorFit& fit) {
    reflected_lights_ = blended_lights_;
    reflected_lights_.eye = fit.eye;
    reflected_lights_.tint = layout_->mirror()->geom->reflectance;
    const LightSet unlit{.ambient = 1, .tint = reflected_lights_.tint};
    const GeomUniforms uniforms{&reflected_lights_, &unlit, fog_of(*world_)};
    Pass& pass = reflecting_.pass;
    pass.reset({.targets = {Target{reflection_->view()}},
                .samples = world_->visual.samples,
                .view = fit.view,
                .area = fit.area});
    draw_opaque(pass, *world_, *layout_, uniforms, Mirrors::skip);
    draw_see_through(pass, *world_, *layout_, uniforms);
    reflecting_.pipeline.run(pass);
}

void ColorFrame::record(const Assets& assets, const ImageView& target) {
    Pass& pass = camera_.pass;
    pass.reset(
        {.targets = {Target{target}}, .samples = world_->visual.samples, .view = camera_view(world_->eye)});
    const Fog fog = fog_of(*world_);
    draw_opaque(pass, *world_, *layout_,
                {&opaque_lights_, &opaque_line_lights_, fog, mirror_ ? &*mirror_ : nullptr}, Mirrors::draw);
    skybox_.draw(pass, *world_, assets);
    draw_see_through(pass, *world_, *layout_, {&blended_lights_, &blended_line_lights_, fog});
}

}  // namespace tessera::mujoco::inline TESSERA_ISA
