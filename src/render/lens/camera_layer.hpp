// Lens distortion and background images, as a layer above the renderer, which draws only pinhole pictures
// over a plain colour.
#pragma once

#include <functional>

#include "pipeline/arena.hpp"
#include "render/frame_renderer.hpp"
#include "render/lens/surface_finder.hpp"

namespace tessera::detail {

class CameraLayer {
public:
    /// Draws an ordinary frame, and returns the renderer that did.
    using Draw = std::function<const FrameRenderer&(const Scene&, const Outputs&, FrameRenderer::Change)>;

    CameraLayer(int threads, Draw draw) : arena_(threads), draw_(std::move(draw)) {}

    [[nodiscard]] static bool is_needed(const Scene& scene, const Outputs& outputs) {
        return (scene.camera && scene.camera->distortion) || (scene.background_image && outputs.color);
    }

    void render(const Scene& scene, const Outputs& outputs);

    [[nodiscard]] const FrameStats& stats() const { return stats_; }
    [[nodiscard]] const Stage& stage() const { return *last_stage_; }

private:
    /// What the renderer drew for one face. Colour is apart, since passes read it.
    struct FaceData {
        IdentityImages identities;
        std::optional<Image> normals, uvs, albedo;
    };

    void draw_over_image(const Scene& scene, const Outputs& outputs);
    void draw_through_lens(const Scene& scene, const Outputs& outputs);
    void draw_faces(const PinholeFaces& faces, const Outputs& outputs);
    void resample_color(const Scene& scene, const PinholeFaces& faces, const ImageView& color);
    void find_surfaces(const RayView& view, const PinholeFaces& faces, const Outputs& outputs);
    const Stage& draw(const Outputs& outputs, FrameRenderer::Change change);

    Arena arena_;
    Draw draw_;
    /// The scene as the renderer gets it.
    Scene plain_;
    Stage stage_;
    const Stage* last_stage_ = &stage_;
    FrameStats stats_;

    std::optional<RayGrid> grid_;
    std::optional<Texture> ray_texture_;
    std::optional<Texture> straight_picture_;
    std::array<std::optional<Texture>, 6> face_pictures_;
    std::array<FaceData, 6> face_data_;
    SurfaceFinder finder_;
    ImagePassesForStage passes_;
};

}  // namespace tessera::detail
