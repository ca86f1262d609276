// What a Renderer asks of the code that draws, which exists once for each instruction set.
#pragma once

#include <exception>

#include <tessera/render/renderer.hpp>

namespace tessera::detail {

class FrameRenderer {
public:
    /// What may have changed since the last frame.
    enum class Change : bool { anything, camera };

    /// Thrown before anything is drawn, by a renderer that has staged a scene and finds that its shaders were
    /// compiled for another instruction set.
    struct OtherSetNeeded : std::exception {
        explicit OtherSetNeeded(InstructionSet needed) : set(needed) {}
        InstructionSet set;
    };

    virtual ~FrameRenderer() = default;

    virtual void render(const Scene& scene, const Outputs& outputs, Change change) = 0;
    virtual void bake_probes(Scene& scene) = 0;
    virtual void keep_shadow_maps(std::optional<std::uint64_t> version) = 0;
    [[nodiscard]] virtual const FrameStats& stats() const = 0;
    [[nodiscard]] virtual const Stage& stage() const = 0;
    [[nodiscard]] virtual std::span<const DrawnShadowMap> shadow_maps() = 0;
};

template <InstructionSet Set>
std::unique_ptr<FrameRenderer> make_frame_renderer(int threads);

/// The set of the stage's own shaders, or else the best. Throws Error if theirs cannot be used.
InstructionSet set_to_draw(const Stage& stage);

}  // namespace tessera::detail
