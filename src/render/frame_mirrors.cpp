#include "render/frame_mirrors.hpp"

#include <tessera/shaders/detail/max_component.hpp>

#include "render/reused_texture.hpp"
#include "render/visible_corners.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// A mirror's picture, for a pass that has its size or, behind glass, half that.
struct MirrorPicture {
    const Texture* texture;
    int halvings;

    [[nodiscard]] TESSERA_INLINE Vec4 at(const Pixel& pixel) const {
        return fetch(*texture, pixel.x() << halvings, pixel.y() << halvings);
    }
    /// The pixels of the pass that read an area of the picture.
    [[nodiscard]] Rect pixels_reading(const Rect& area) const {
        const glm::ivec2 first = (glm::ivec2(area.x, area.y) + halvings) >> halvings;
        const glm::ivec2 end = (glm::ivec2(area.right(), area.bottom()) + halvings) >> halvings;
        return {first.x, first.y, end.x - first.x, end.y - first.y};
    }
};

/// Shows the reflection on those parts of a mesh that lie in the mirror's plane.
struct MirrorShader {
    struct Varyings {
        Float height;
    };
    static constexpr float max_displacement = 0;

    MirrorPicture picture;
    glm::vec4 plane;
    float thickness, amount;

    TESSERA_INLINE Vec3 vertex(const Vertex& in, Varyings& out) const {
        out.height = dot(Vec4(in.world_position(), 1), Vec4(plane));
        return in.world_position();
    }
    [[nodiscard]] TESSERA_INLINE Vec4 fragment(const Fragment<Varyings>& in) const {
        return picture.at(in) * select(abs(in->height) <= thickness, amount, 0.0f);
    }
};

/// Where both the mirror and something for it to show may be.
Rect area_of(const MirrorPlane& plane, const Stage& stage, const View& view, glm::ivec2 size) {
    if (plane.faces.empty()) return pixels_around(stage.bounds(), reflected_view(view, plane), size);
    Bounds box;
    for (const MirrorPlane::Face& face : plane.faces)
        box.add(face.batch->mesh->bounds().transformed(face.placement->transform));
    return pixels_around(Bounds{box.min - plane.thickness, box.max + plane.thickness}, view, size);
}

}  // namespace

PassStats FrameMirrors::prepare(const Scene& scene, const Stage& stage, const View& view, glm::ivec2 size,
                                const Lighting& lighting, const Sky& sky, Pipeline& pipeline) {
    std::vector<MirrorPlane> planes = find_mirror_planes(scene, stage, view);
    mirrors_.resize(planes.size());
    ground_reflection_ = scene.ground ? scene.ground->reflection : 0;
    PassStats stats;
    for (std::size_t i = 0; i < planes.size(); ++i) {
        Mirror& mirror = mirrors_[i];
        mirror.plane = std::move(planes[i]);
        mirror.area = area_of(mirror.plane, stage, view, size);
        if (mirror.area.empty()) continue;

        // The camera's near and far planes were fitted to the scene, and not to its image.
        const View reflected = reflected_view(view, mirror.plane);
        stats += lights_.prepare(scene, stage, with_planes_around(reflected, stage.bounds()), view, pipeline,
                                 lighting_);
        lighting_.surroundings = lighting.surroundings;
        lighting_.depth_cue = lighting.depth_cue;
        lighting_.tone_mapping_gain = lighting.tone_mapping_gain;

        // The ground is invisible, so it shows objects alone, and lets the background through around them.
        const bool is_ground = mirror.plane.faces.empty();
        const glm::vec4 background = premultiplied_background(scene);
        pass_.reset({.targets = {Target{sized(mirror.picture, size, PixelFormat::rgba32f).view(),
                                        is_ground ? glm::vec4(0) : background}},
                     .samples = scene.samples,
                     .view = clipped_at_mirror(reflected, mirror.plane, stage.bounds()),
                     .area = mirror.area});
        stats += draw_view(pass_, {scene, stage, lighting_, is_ground ? Sky{} : sky}, glass_, pipeline);
        stats += pipeline.run(pass_);
    }
    return stats;
}

void FrameMirrors::draw(Pass& pass) const {
    for (const Mirror& mirror : mirrors_) {
        if (mirror.area.empty()) continue;
        const Texture& texture = mirror.picture.value();
        const MirrorPicture picture{&texture, pass.size() == texture.size() ? 0 : 1};
        const Rect area = picture.pixels_reading(mirror.area);
        if (mirror.plane.faces.empty()) {
            // On the far plane, as the ground's shadows are, so that every object hides it.
            const auto shown = [picture, amount = ground_reflection_](const Pixel& pixel) {
                const Vec4 image = picture.at(pixel) * amount;
                // Tone mapping divides by alpha, and would turn the faint image of a bright lamp grey.
                return Vec4(image.rgb(), max(image.w, saturate(max_component(image.rgb()))));
            };
            pass.fill(shown, {.blend = Blend::premultiplied, .scissor = area});
        }
        for (const auto& [batch, placement] : mirror.plane.faces) {
            // Testing for equal depths picks just the samples that the mesh itself has won, so its cut-outs
            // stay open.
            const bool wrote_depth = batch->material->alpha != AlphaMode::blend;
            pass.draw(
                *batch->mesh, placement->transform,
                MirrorShader{picture, mirror.plane.equation, mirror.plane.thickness, batch->material->mirror},
                {.cull = batch->cull,
                 .depth_test = wrote_depth ? DepthTest::equal : DepthTest::closer_or_equal,
                 .blend = Blend::premultiplied,
                 .scissor = area});
        }
    }
}

}  // namespace tessera::detail::inline TESSERA_ISA
