// The renderer's public calls. Each hands its work to the code of the instruction set that can draw the
// scene.
#include <string>

#include <tessera/scene/stage.hpp>
#include <tessera/simd/cpu.hpp>

#include "out_of_memory.hpp"
#include "render/frame_renderer.hpp"
#include "render/lens/camera_layer.hpp"
#include "render/picking_pass.hpp"
#include "simd/built_sets.hpp"

namespace tessera {

InstructionSet detail::set_to_draw(const Stage& stage) {
    const std::optional<InstructionSet> own = stage.instruction_set();
    if (!own) return best_instruction_set();
    if (can_use(*own)) return *own;
    throw Error("the scene's own shaders were compiled for " + std::string(name_of(*own)) +
                ", which cannot be used here");
}

class Renderer::Backend {
public:
    using Change = detail::FrameRenderer::Change;

    explicit Backend(int threads) : threads_(threads) { switch_to(best_instruction_set()); }

    [[nodiscard]] detail::FrameRenderer& current() const { return *current_; }

    /// Null unless the last frame needed it.
    [[nodiscard]] const detail::CameraLayer* layer() const { return uses_layer_ ? layer_.get() : nullptr; }

    void render(const Scene& scene, const Outputs& outputs, Change change) {
        // The renderer has not staged what the layer drew.
        if (uses_layer_) change = Change::anything;
        uses_layer_ = detail::CameraLayer::is_needed(scene, outputs);
        if (!uses_layer_) {
            draw(scene, outputs, change);
            return;
        }
        if (!layer_) {
            layer_ = reporting_memory([&] {
                return std::make_unique<detail::CameraLayer>(threads_, std::bind_front(&Backend::draw, this));
            });
        }
        layer_->render(scene, outputs);
    }

    /// Only staging a scene tells which set it needs, and that is nearly always the last frame's.
    template <class Job>
    void run(Job job) {
        try {
            return job(*current_);
        } catch (const detail::FrameRenderer::OtherSetNeeded& needed) {
            switch_to(needed.set);
        }
        job(*current_);
    }

private:
    const detail::FrameRenderer& draw(const Scene& scene, const Outputs& outputs, Change change) {
        run([&](auto& frame) { frame.render(scene, outputs, change); });
        return *current_;
    }

    void switch_to(InstructionSet set) {
        current_ = with_instruction_set(
            set, [&]<InstructionSet Set>() { return detail::make_frame_renderer<Set>(threads_); });
    }

    int threads_;
    std::unique_ptr<detail::FrameRenderer> current_;
    std::unique_ptr<detail::CameraLayer> layer_;
    bool uses_layer_ = false;
};

Renderer::Renderer(int threads)
    : backend_(reporting_memory([&] { return std::make_unique<Backend>(threads); })) {}
Renderer::Renderer(Renderer&&) noexcept = default;
Renderer& Renderer::operator=(Renderer&&) noexcept = default;
Renderer::~Renderer() = default;

Image Renderer::render(const Scene& scene) {
    Image image(scene.width, scene.height);
    render(scene, {image.view()});
    return image;
}

void Renderer::render(const Scene& scene, const Outputs& outputs) {
    backend_->render(scene, outputs, Backend::Change::anything);
}

void Renderer::render_from_new_camera(const Scene& scene, const Outputs& outputs) {
    backend_->render(scene, outputs, Backend::Change::camera);
}

void Renderer::bake_probes(Scene& scene) {
    backend_->run([&](auto& frame) { frame.bake_probes(scene); });
}

void Renderer::keep_shadow_maps(std::optional<std::uint64_t> version) {
    backend_->current().keep_shadow_maps(version);
}

const FrameStats& Renderer::stats() const {
    return backend_->layer() != nullptr ? backend_->layer()->stats() : backend_->current().stats();
}

const Stage& Renderer::stage() const {
    return backend_->layer() != nullptr ? backend_->layer()->stage() : backend_->current().stage();
}

std::span<const DrawnShadowMap> Renderer::shadow_maps() const { return backend_->current().shadow_maps(); }

Image render(const Scene& scene) { return Renderer().render(scene); }

std::optional<Pick> pick_pixel(const Stage& stage, const View& camera, glm::ivec2 size,
                               glm::ivec2 pixel) try {
    return with_instruction_set(detail::set_to_draw(stage), [&]<InstructionSet Set>() {
        return detail::run_picking_pass<Set>(stage, camera, size, pixel);
    });
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

}  // namespace tessera
