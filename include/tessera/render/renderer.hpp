#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include <tessera/image/image.hpp>
#include <tessera/pipeline/stats.hpp>
#include <tessera/scene/scene.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// Where a frame goes. Each view is optional; those given must have one size, which replaces the scene's.
/// All but the colour describe the nearest surface at the exact centre of each pixel,
/// and are 0 where there is none.
struct Outputs {
    /// Any RGBA format, with straight (not premultiplied) alpha.
    ImageView color;
    /// r32f: distance along the view axis, in scene units.
    ImageView depth;
    /// rgba32f: unit vectors in world space.
    ImageView normals;
    /// rgba32f: the first texture coordinates in x and y.
    ImageView uvs;
    /// Any RGBA format: the material's albedo times its map.
    ImageView albedo;
    /// r32u: see Object::id.
    ImageView ids;
    /// r32u: 1 + the primitive's index in its mesh.
    ImageView triangles;
    /// r32f: the nanoseconds that the colour took per pixel, tile by tile.
    ImageView cost;

    /// A photo calls this many times a second, on the thread that asked for it, with the share that is done,
    /// from 0 to 1. To cancel the photo, throw: the exception comes out of the call that is drawing.
    std::function<void(float done)> on_progress;
    /// If this is set, a photo is refined in a few steps, each of which draws a whole picture into `color`
    /// and then calls this. The last, with `done` at 1, is the same picture as without steps. Like
    /// `on_progress`, it may throw to cancel.
    std::function<void(float done)> on_step;
};

struct FrameStats {
    /// Posing models, framing, and recording draws.
    double prepare_ms = 0;
    PassStats shadows;
    /// The camera's pass, together with probes, mirrors, glass, ambient occlusion and post-processes.
    PassStats camera;
};

class Stage;

/// Depths from a light, from 1 (near) to 0 (far or empty). Only the texels in `area` were needed, and drawn.
/// It is empty if a small picture needed only scattered texels, which keep_shadow_maps rules out.
struct DrawnShadowMap {
    const Texture* depths = nullptr;
    Rect area;
};

/// Draws scenes. It keeps working memory between frames, but no result unless it is asked to.
/// One renderer serves one thread at a time; any number of them may draw the same scene at once.
class Renderer {
public:
    /// With 0 threads it works in the caller's TBB arena, which by default has every core.
    /// Throws Error if the CPU has none of the instruction sets that the library holds.
    explicit Renderer(int threads = 0);
    Renderer(Renderer&&) noexcept;
    Renderer& operator=(Renderer&&) noexcept;
    ~Renderer();

    /// An srgb8 picture of the scene's size. Throws Error, naming the value, if the scene is not valid.
    [[nodiscard]] Image render(const Scene& scene);
    /// The same, into the caller's memory. The frame is complete when it returns.
    void render(const Scene& scene, const Outputs& outputs);

    /// The same, without posing and placing the objects again. `scene` must be the one that the last frame
    /// drew, with no change but to its camera.
    void render_from_new_camera(const Scene& scene, const Outputs& outputs);

    /// Draws each probe that is not dynamic, as the scene is now, and keeps the result in Probe::baked.
    void bake_probes(Scene& scene);

    /// For interactive use. While `version` stays the same, you promise that meshes, poses, materials and
    /// visibility do too; a shadow map whose light has not moved is then kept. The picture is the same.
    void keep_shadow_maps(std::optional<std::uint64_t> version);

    /// These three describe the last frame, and are valid until the next. The stage also needs that frame's
    /// scene unchanged.
    [[nodiscard]] const FrameStats& stats() const;
    [[nodiscard]] const Stage& stage() const;
    [[nodiscard]] std::span<const DrawnShadowMap> shadow_maps() const;

private:
    class Backend;
    std::unique_ptr<Backend> backend_;
};

/// One picture, with a renderer of its own.
[[nodiscard]] Image render(const Scene& scene);

}  // namespace tessera
#pragma GCC visibility pop
