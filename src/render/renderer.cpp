// A frame in order: stage the scene, draw a shadow map for each light that casts one, then draw the camera's
// passes.
#include <chrono>
#include <optional>
#include <string>

#include <tbb/task_arena.h>

#include <tessera/error.hpp>
#include <tessera/render/renderer.hpp>
#include <tessera/scene/framing.hpp>
#include <tessera/shaders/tone_mapping.hpp>
#include <tessera/simd/cpu.hpp>

#include "render/frame_lights.hpp"
#include "render/material_draws.hpp"

namespace tessera {
namespace {

ToneMapping tone_mapping_for(const Scene& scene, const Stage& stage) {
    const bool any_pbr = std::ranges::any_of(
        stage.batches(), [](const StagedBatch& batch) { return batch.shading == Shading::pbr; });
    return scene.tone_mapping.value_or(any_pbr ? ToneMapping::neutral : ToneMapping::none);
}

/// Tone-maps what was drawn, then lays it over the background, which so keeps its exact colour.
struct ToneMapOver {
    glm::vec4 background;

    Vec4 operator()(const Vec4& drawn) const {
        const Vec3 straight = all(drawn.w == 1) ? drawn.rgb() : drawn.rgb() / max(drawn.w, 1e-6f);
        return fma(Vec4(background), 1 - drawn.w, Vec4(tone_map_neutral(straight) * drawn.w, drawn.w));
    }
};

}  // namespace

class Renderer::Frame {
public:
    explicit Frame(int threads) {
        if (threads > 0) arena_.emplace(threads);
    }

    void render(const Scene& scene, const Outputs& outputs) {
        if (arena_) return arena_->execute([&] { draw(scene, outputs); });
        draw(scene, outputs);
    }

    [[nodiscard]] const FrameStats& stats() const { return stats_; }
    [[nodiscard]] const Stage& stage() const { return stage_; }
    [[nodiscard]] detail::ShadowMaps& shadow_maps() { return lights_.shadow_maps(); }

private:
    void draw(const Scene& scene, const Outputs& outputs) {
        const auto began = std::chrono::steady_clock::now();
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

        stage_.set(scene);
        const View view =
            view_of(resolve_camera(scene, stage_, any.width, any.height), any.width, any.height);
        if (outputs.color) {
            stats_.shadows += lights_.prepare(scene, stage_, view, pipeline_, lighting_);
            draw_color(scene, view, outputs);
        }
        if (first_data != data.targets.end()) draw_data(data, view);
        const std::chrono::duration<double, std::milli> total = std::chrono::steady_clock::now() - began;
        stats_.prepare_ms = total.count() - stats_.shadows.total_ms() - stats_.camera.total_ms();
    }

    void draw_color(const Scene& scene, const View& view, const Outputs& outputs) {
        const glm::vec4 background(glm::vec3(scene.background) * scene.background.a, scene.background.a);
        const bool tone_maps = tone_mapping_for(scene, stage_) != ToneMapping::none;
        const Target target{outputs.color, tone_maps ? glm::vec4(0) : background, Load::clear,
                            background.a < 1};
        Pass& pass =
            start_pass({.targets = {target}, .samples = scene.samples, .view = view, .cost = outputs.cost});
        if (tone_maps) pass.finish(ToneMapOver{background});
        detail::draw_lit(pass, stage_, lighting_);
        stats_.camera += lights_.draw_effects(pass);
        stats_.camera += pipeline_.run(pass);
    }

    /// One sample a pixel, at its centre, so that nothing is ever averaged.
    void draw_data(PassSetup setup, const View& view) {
        setup.view = view;
        Pass& pass = start_pass(setup);
        detail::draw_data(pass, stage_);
        stats_.camera += pipeline_.run(pass);
    }

    Pass& start_pass(const PassSetup& setup) {
        if (!pass_) return pass_.emplace(setup);
        pass_->reset(setup);
        return *pass_;
    }

    std::optional<tbb::task_arena> arena_;
    Pipeline pipeline_;
    std::optional<Pass> pass_;
    Stage stage_;
    detail::FrameLights lights_;
    Lighting lighting_;
    FrameStats stats_;
};

Renderer::Renderer(int threads) {
    require_supported_cpu();
    if (threads < 0) throw Error("the number of threads cannot be negative");
    frame_ = std::make_unique<Frame>(threads);
}

Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

Image Renderer::render(const Scene& scene) {
    Image image(scene.width, scene.height);
    render(scene, {image.view()});
    return image;
}

void Renderer::render(const Scene& scene, const Outputs& outputs) { frame_->render(scene, outputs); }

void Renderer::keep_shadow_maps(std::optional<std::uint64_t> version) { frame_->shadow_maps().keep(version); }

const FrameStats& Renderer::stats() const { return frame_->stats(); }

const Stage& Renderer::stage() const { return frame_->stage(); }

std::span<const DrawnShadowMap> Renderer::shadow_maps() const { return frame_->shadow_maps().drawn(); }

Image render(const Scene& scene) { return Renderer().render(scene); }

}  // namespace tessera
