// A frame in order: stage the scene; draw its probes, shadow maps, ambient occlusion and mirrors; draw what
// the camera sees, or lay down a photo of it; then post-process and tone-map that.
#include <chrono>
#include <cmath>
#include <optional>
#include <utility>

#include <tessera/error.hpp>
#include <tessera/render/renderer.hpp>
#include <tessera/scene/baked_occlusion.hpp>
#include <tessera/scene/framing.hpp>
#include <tessera/shaders/detail/bloom.hpp>
#include <tessera/shaders/tone_mapping.hpp>
#include <tessera/simd/portable_math.hpp>

#include "photo/photographer.hpp"
#include "pipeline/arena.hpp"
#include "render/contact_shadow.hpp"
#include "render/depth_cue.hpp"
#include "render/frame_lights.hpp"
#include "render/frame_mirrors.hpp"
#include "render/frame_renderer.hpp"
#include "render/frame_surroundings.hpp"
#include "render/glass/frame_glass.hpp"
#include "render/material_draws.hpp"
#include "render/reused_texture.hpp"

namespace tessera::inline TESSERA_ISA {
namespace {

using detail::ContactShadow;
using Clock = std::chrono::steady_clock;
using Annotations = std::array<ImageView, max_annotations>;
static_assert(Ssao::max_samples == ScreenOcclusion::max_samples);

double milliseconds_since(Clock::time_point start) {
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

/// Exposes and tone-maps what was drawn, then lays it over the background, which so keeps its exact colour.
struct DisplayTransform {
    ToneMapping curve;
    float gain;
    /// Multiplied by its alpha.
    glm::vec4 background;

    [[nodiscard]] bool changes_light() const { return curve != ToneMapping::none || gain != 1; }

    [[nodiscard]] TESSERA_INLINE Vec3 shown(const Vec3& light) const {
        const Vec3 exposed = light * gain;
        if (curve == ToneMapping::neutral) return tone_map_neutral(exposed);
        return curve == ToneMapping::aces ? tone_map_aces(exposed) : exposed;
    }

    Vec4 operator()(const Vec4& drawn) const {
        if (all(drawn.w == 1)) return {shown(drawn.rgb()), 1};
        // Light that was only added has no alpha to divide by.
        const Float alpha = select(drawn.w > 1e-6f, drawn.w, 1);
        return fma(Vec4(background), 1 - drawn.w, Vec4(shown(drawn.rgb() * (1 / alpha)) * alpha, drawn.w));
    }
};

glm::ivec2 size_of(const ImageView& image) { return {image.width, image.height}; }

/// Annotations can only write these formats. Any other needs a full data pass, which converts to it.
bool have_usual_formats(const Outputs& outputs) {
    const auto is = [](const ImageView& image, PixelFormat format) {
        return !image || image.format == format;
    };
    return is(outputs.depth, PixelFormat::r32f) && is(outputs.ids, PixelFormat::r32u) &&
           is(outputs.triangles, PixelFormat::r32u);
}

DisplayTransform display_transform_of(const Scene& scene, const Stage& stage) {
    if (!(std::abs(scene.exposure) <= 64)) throw Error("the exposure must be from -64 to 64 stops");
    return {resolve_tone_mapping(scene, stage), portable::exp2(scene.exposure),
            detail::premultiplied_background(scene)};
}

}  // namespace

class LaneRenderer final : public detail::FrameRenderer {
public:
    explicit LaneRenderer(int threads) : arena_(threads) {}

    void render(const Scene& scene, const Outputs& outputs, Change change) override {
        arena_.execute([&] { draw(with_occlusion_baked(scene, change), outputs, change); });
    }

    void bake_probes(Scene& scene) override {
        for (Probe& probe : scene.probes) probe.baked = nullptr;
        if (std::ranges::all_of(scene.probes, &Probe::dynamic)) return;
        arena_.execute([&] {
            const Scene& baked = with_occlusion_baked(scene);
            surroundings_.prepare(baked, stage_, set_stage(baked, scene.width, scene.height), pipeline_);
        });
        for (std::size_t i = 0; i < scene.probes.size(); ++i) {
            if (!scene.probes[i].dynamic) scene.probes[i].baked = surroundings_.probe_maps()[i];
        }
    }

    [[nodiscard]] const FrameStats& stats() const override { return stats_; }
    [[nodiscard]] const Stage& stage() const override { return stage_; }
    void keep_shadow_maps(std::optional<std::uint64_t> version) override {
        lights_.shadow_maps().keep(version);
    }
    [[nodiscard]] std::span<const DrawnShadowMap> shadow_maps() override {
        return lights_.shadow_maps().drawn();
    }

private:
    /// The scene itself, or a copy if Scene::baked_ao has changed since bake_occlusion was called.
    const Scene& with_occlusion_baked(const Scene& scene, Change change = Change::anything) {
        const bool is_kept = std::exchange(baked_from_, nullptr) == &scene && change == Change::camera;
        if (is_kept) {
            std::vector<Object> objects = std::move(baked_scene_->objects);
            baked_scene_.emplace(scene).objects = std::move(objects);
        } else {
            baked_scene_.reset();
            if (is_baked_as_asked(scene)) return scene;
            staged_ = nullptr;
            bake_occlusion(baked_scene_.emplace(scene));
        }
        baked_from_ = &scene;
        return *baked_scene_;
    }

    /// Stages the scene, and returns the camera's view of it.
    View set_stage(const Scene& scene, int width, int height, Change change = Change::anything) {
        const bool is_staged = std::exchange(staged_, nullptr) == &scene && change == Change::camera;
        if (is_staged) {
            stage_.follow_camera(scene);
        } else {
            stage_.set(scene);
        }
        if (const InstructionSet set = detail::set_to_draw(stage_); set != compiled_instruction_set)
            throw OtherSetNeeded(set);
        staged_ = &scene;
        return view_of(scene, stage_, width, height);
    }

    void draw(const Scene& scene, const Outputs& outputs, Change change) {
        const Clock::time_point began = Clock::now();
        stats_ = {};
        const PassSetup data{{{{outputs.depth},
                               {outputs.normals},
                               {outputs.uvs},
                               {outputs.albedo},
                               {outputs.ids},
                               {outputs.triangles}}}};
        const auto first_data =
            std::ranges::find_if(data.targets, [](const Target& target) { return bool(target.image); });
        const ImageView any = first_data != data.targets.end() ? first_data->image : outputs.color;
        if (!any) throw Error("there is no output to render into");
        if (outputs.color && (any.width != outputs.color.width || any.height != outputs.color.height)) {
            throw Error("the outputs differ in size");
        }
        check_image_size(any.width, any.height);

        const View view = set_stage(scene, any.width, any.height, change);
        const bool wants_data = first_data != data.targets.end();
        const Annotations identities{outputs.depth, outputs.ids, outputs.triangles};
        const bool wants_identities_alone =
            wants_data && !outputs.normals && !outputs.uvs && !outputs.albedo && have_usual_formats(outputs);
        const bool shares_pass = wants_identities_alone && outputs.color && scene.samples == 1 &&
                                 scene.quality == Quality::fast && detail::view_shows_the_data(stage_);
        if (outputs.color && scene.quality == Quality::photo) {
            take_photo(scene, view, outputs);
        } else if (outputs.color) {
            prepare_lighting(scene, scene, view, std::int64_t{any.width} * any.height);
            prepare_ambient_occlusion(scene, view, {any.width, any.height});
            draw_color(scene, view, outputs, shares_pass ? identities : Annotations{});
        }
        if (wants_data && !shares_pass) {
            if (wants_identities_alone && !detail::has_own_shaders(stage_)) {
                draw_identities(identities, view);
            } else {
                draw_data(data, view);
            }
        }
        stats_.prepare_ms = milliseconds_since(began) - stats_.shadows.total_ms() - stats_.camera.total_ms();
    }

    /// The lights and the ambient light are those of `lit_as`. `pixels` is as in FrameLights::prepare.
    void prepare_lighting(const Scene& scene, const Scene& lit_as, const View& view,
                          std::optional<std::int64_t> pixels) {
        if (scene.ground) check_fields(*scene.ground, "the ground");
        stats_.camera += surroundings_.prepare(scene, stage_, view, pipeline_);
        stats_.shadows += lights_.prepare(lit_as, stage_, view, view, pipeline_, lighting_, pixels);
        lighting_.surroundings = surroundings_.surroundings();
        lighting_.depth_cue = scene.lights ? glm::vec4(0) : detail::fit_depth_cue(stage_, view);
        lighting_.screen_occlusion = nullptr;
    }

    /// Contact shadows and SSAO. A photo needs neither, since it traces rays.
    void prepare_ambient_occlusion(const Scene& scene, const View& view, glm::ivec2 size) {
        for (ContactShadow& shadow : contact_shadows_)
            stats_.shadows += shadow.prepare(scene, stage_, size, pipeline_);
        if (scene.ssao && !stage_.bounds().empty()) estimate_occlusion(*scene.ssao, view, size);
    }

    void take_photo(const Scene& scene, const View& view, const Outputs& outputs) {
        // What is drawn over the photo gets the automatic lights of fast quality. A photo's own leave most of
        // the work to the environment, which only rays bring to every shading model.
        std::optional<Scene> fast;
        if (!scene.lights && detail::has_lit_untraced_batches(stage_))
            fast.emplace(scene).quality = Quality::fast;
        prepare_lighting(scene, fast ? *fast : scene, view, std::nullopt);
        choose_display(scene);
        const detail::Sky sky = surroundings_.sky();
        detail::Photographer photographer(
            {.scene = scene,
             .stage = stage_,
             .view = view,
             .size = size_of(outputs.color),
             .environment =
                 lighting_.surroundings != nullptr ? lighting_.surroundings->distant : PlacedCubeMap{},
             .sky_blur = sky.map != nullptr ? std::optional(sky.blur) : std::nullopt,
             .tone_mapping_gain = lighting_.tone_mapping_gain,
             .keeps_glare = has_post_processes(scene) || outputs.color.format == PixelFormat::rgba32f});
        while (photographer.done() < 1) {
            stats_.camera += photographer.refine(pipeline_, outputs.on_progress);
            if (photographer.done() < 1 && !outputs.on_step) continue;
            draw_color(scene, view, outputs, {}, &photographer.picture());
            if (outputs.on_step) outputs.on_step(photographer.done());
        }
    }

    void estimate_occlusion(const Ssao& ssao, const View& view, glm::ivec2 size) {
        check_fields(ssao, "SSAO");
        const float radius = ssao.radius ? *ssao.radius : default_ssao_radius(stage_);
        const ImageView depth = occlusion_.begin(view, ssao.half_resolution ? (size + 1) / 2 : size, radius);
        pass_.reset({.depth = {depth}, .view = view});
        detail::draw_casters(pass_, stage_);
        stats_.camera += pipeline_.run(pass_);

        const Clock::time_point began = Clock::now();
        occlusion_.estimate(ssao.samples, ssao.strength);
        stats_.camera.shade_ms += milliseconds_since(began);
        lighting_.screen_occlusion = &occlusion_;
    }

    static bool has_post_processes(const Scene& scene) {
        return !scene.post_processes.empty() || scene.bloom;
    }

    /// Decides whether tone mapping applies to the whole picture, or to each lit surface as it is shaded,
    /// through Lighting::tone_mapping_gain.
    DisplayTransform choose_display(const Scene& scene) {
        DisplayTransform display = display_transform_of(scene, stage_);
        // A curve over the whole picture would change unlit colours too, which the scene did not ask for.
        // Post-processes, though, are promised the light before any curve.
        lighting_.tone_mapping_gain.reset();
        if (!scene.tone_mapping && display.curve != ToneMapping::none && !has_post_processes(scene) &&
            (detail::has_unlit_surfaces(stage_) || !scene.overlays.empty())) {
            display.curve = ToneMapping::none;
            lighting_.tone_mapping_gain = display.gain;
        }
        return display;
    }

    void draw_color(const Scene& scene, const View& view, const Outputs& outputs,
                    const Annotations& identities, const Texture* photo = nullptr) {
        const DisplayTransform display = choose_display(scene);
        const bool post_processes = has_post_processes(scene);
        const bool transforms_samples = display.changes_light() || post_processes;
        const Target picture{outputs.color, transforms_samples ? glm::vec4(0) : display.background,
                             Load::clear, scene.background.a < 1};
        const Target target =
            !post_processes
                ? picture
                : Target{detail::sized(light_[0], size_of(outputs.color), PixelFormat::rgba32f).view()};

        if (photo == nullptr) {
            stats_.camera += mirrors_.prepare(scene, stage_, view, size_of(outputs.color), lighting_,
                                              surroundings_.sky(), pipeline_);
        }
        pass_.reset({.targets = {target},
                     .samples = scene.samples,
                     .view = view,
                     .cost = outputs.cost,
                     .annotations = identities});
        if (transforms_samples && !post_processes) pass_.finish(display);
        const auto draw_ground = [this](Pass& pass) {
            for (const ContactShadow& shadow : contact_shadows_) shadow.draw(pass);
            lights_.draw_ground(pass);
        };
        const detail::ViewContents contents{scene,     stage_,     lighting_, surroundings_.sky(),
                                            &mirrors_, draw_ground};
        if (photo != nullptr) {
            detail::draw_photo_view(pass_, contents, *photo);
        } else {
            stats_.camera += detail::draw_view(pass_, contents, glass_, pipeline_);
        }
        stats_.camera += lights_.draw_beams(pass_);
        for (const Overlay& overlay : scene.overlays) {
            if (!overlay) throw Error("an overlay is empty");
            overlay(pass_, stage_);
        }
        lights_.run(pass_, pipeline_, stats_);
        if (!scene.post_processes.empty()) post_process(scene, view, display, picture);
        if (scene.bloom) add_bloom(*scene.bloom, display, picture);
    }

    void add_bloom(const Bloom& bloom, const DisplayTransform& display, const Target& picture) {
        check_fields(bloom, "bloom");
        const Texture& light = light_[0].value();
        stats_.camera += bloom_.build(light, bloom.threshold / display.gain,
                                      bloom.radius * float(light.height()), pipeline_);
        pass_.reset({.targets = {picture}});
        bloom_.draw(pass_, light, bloom.strength, display.gain);
        pass_.finish(display);
        stats_.camera += pipeline_.run(pass_);
    }

    /// Each step reads one of two textures and draws into the other; the last draws the picture.
    void post_process(const Scene& scene, const View& view, const DisplayTransform& display,
                      const Target& picture) {
        Texture& depth = detail::sized(depth_, size_of(picture.image), PixelFormat::r32f);
        Texture& normals = detail::sized(normals_, size_of(picture.image), PixelFormat::rgba32f);
        draw_data({{{{depth.view()}, {normals.view()}}}}, view);
        for (const PostProcess& step : scene.post_processes) {
            if (!step) throw Error("a post-process is empty");
            const bool is_last = &step == &scene.post_processes.back() && !scene.bloom;
            const Target target =
                is_last
                    ? picture
                    : Target{detail::sized(light_[1], size_of(picture.image), PixelFormat::rgba32f).view()};
            pass_.reset({.targets = {target}, .view = view});
            const FrameTextures frame{light_[0].value(), depth, normals, view};
            step(pass_, frame);
            if (is_last) pass_.finish(display);
            stats_.camera += pipeline_.run(pass_);
            if (!is_last) std::swap(light_[0], light_[1]);
        }
    }

    /// One sample a pixel, at its centre, so that nothing is ever averaged.
    void draw_data(PassSetup setup, const View& view) {
        setup.view = view;
        pass_.reset(setup);
        detail::draw_data(pass_, stage_);
        stats_.camera += pipeline_.run(pass_);
    }

    void draw_identities(const Annotations& images, const View& view) {
        pass_.reset({.view = view, .annotations = images});
        detail::draw_identities(pass_, stage_);
        stats_.camera += pipeline_.run(pass_);
    }

    detail::Arena arena_;
    Pipeline pipeline_;
    Pass pass_;
    std::optional<Scene> baked_scene_;
    const Scene* baked_from_ = nullptr;
    Stage stage_;
    const Scene* staged_ = nullptr;
    detail::FrameLights lights_;
    detail::FrameSurroundings surroundings_;
    detail::FrameGlass glass_;
    detail::FrameMirrors mirrors_;
    std::array<ContactShadow, 2> contact_shadows_{ContactShadow(ContactShadow::Casters::opaque),
                                                  ContactShadow(ContactShadow::Casters::glass)};
    ScreenOcclusion occlusion_;
    BloomPyramid bloom_;
    Lighting lighting_;
    /// Only for post-processes and bloom.
    std::array<std::optional<Texture>, 2> light_;
    std::optional<Texture> depth_, normals_;
    FrameStats stats_;
};

}  // namespace tessera::inline TESSERA_ISA

namespace tessera::detail {

template <>
std::unique_ptr<FrameRenderer> make_frame_renderer<compiled_instruction_set>(int threads) {
    return std::make_unique<LaneRenderer>(threads);
}

}  // namespace tessera::detail
