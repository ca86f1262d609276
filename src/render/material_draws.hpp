// Records the draws that show a stage's batches, each with the cheapest shader that suits it.
#pragma once

#include <functional>

#include <tessera/render/object_shader.hpp>
#include <tessera/shaders/surroundings.hpp>

namespace tessera::detail::inline TESSERA_ISA {

struct Sky {
    /// Null for no sky.
    const PlacedCubeMap* map = nullptr;
    float blur = 0;
};

class FrameGlass;
class FrameMirrors;
struct Backdrop;

/// What a view shows.
struct ViewContents {
    const Scene& scene;
    const Stage& stage;
    const Lighting& lighting;
    Sky sky;
    const FrameMirrors* mirrors = nullptr;
    /// Blends what lies on the ground, if that is set.
    std::function<void(Pass&)> draw_ground;
};

/// Records all of it in a pass that is set up for the view. If it has glass, the passes that find what lies
/// behind that are run first, and their cost is returned. If the pass has annotations, they get the
/// SurfaceIdentity of the opaque batches.
PassStats draw_view(Pass& pass, const ViewContents& contents, FrameGlass& glass, Pipeline& pipeline);

/// A view's first steps, in order: the opaque batches, with glass if it has a backdrop to show; the sky
/// wherever they leave room; the images in any mirrors; and the ground.
void draw_solids(Pass& pass, const ViewContents& contents, const Backdrop* backdrop);
/// A view's last step: the see-through batches.
void draw_blended(Pass& pass, const ViewContents& contents, DepthTest test = DrawState{}.depth_test);

/// The same view from a Photographer's picture, with what rays cannot show drawn as usual: the sky, lines,
/// points, outlines, and objects with shaders of their own.
void draw_photo_view(Pass& pass, const ViewContents& contents, const Texture& photo);
/// Whether any of what that draws as usual may read the lights.
bool has_lit_untraced_batches(const Stage& stage);

inline bool is_glass(const StagedBatch& batch) {
    return batch.needs.transmits != Transmits::nothing && batch.mesh->topology() == Topology::triangles;
}
inline bool is_blended(const StagedBatch& batch) {
    return batch.material->alpha == AlphaMode::blend && !is_glass(batch);
}

/// The light that would look like the background after exposure. The background itself is laid under the
/// picture later, so coloured glass tints this instead. A transparent background counts as a grey page.
glm::vec3 background_light(const Scene& scene);
/// The background colour times its alpha, as a target holds it.
glm::vec4 premultiplied_background(const Scene& scene);

/// The varyings that the batch's shader must carry, as a sum of VaryingFlags.
unsigned varyings_for(const StagedBatch& batch);

/// Whether anything shows a colour of its own, whatever the lights.
bool has_unlit_surfaces(const Stage& stage);
/// Points with neither normals nor colours, which only their depth can give a form.
bool is_bare_point_cloud(const StagedBatch& batch);

/// Depth alone, where the material is solid.
void draw_shape(Pass& pass, const StagedBatch& batch);
/// Depth alone, for shadow maps. Glass is left out, as are copies of a mesh whose box is shorter than
/// `least_size`.
void draw_casters(Pass& pass, const Stage& stage, float least_size = 0);

/// Depth, normals, UVs, albedo, ids and triangles, to targets 0 to 5.
void draw_data(Pass& pass, const Stage& stage);
void draw_batch_data(Pass& pass, const StagedBatch& batch);
/// Depth, ids and triangles alone, to the annotations, with no material read but for cut-outs. No batch may
/// have a shader of its own.
void draw_identities(Pass& pass, const Stage& stage);
/// Writes depth, ids and triangles for the batches drawn so far, if the pass has annotations.
void annotate_identities(Pass& pass);

bool has_own_shaders(const Stage& stage);
/// Whether the opaque draws of `draw_view` are the very surfaces that `draw_data` describes.
bool view_shows_the_data(const Stage& stage);

/// Where one surface must stand for a pixel,
/// a see-through material counts where its alpha reaches its cutoff.
enum class AlphaTest : std::uint8_t { always_fails, per_pixel, always_passes };
AlphaTest alpha_test_of(const StagedBatch& batch);

/// Lines and points have no sides to cull, and grow with the picture so that they stay visible.
DrawState state_for(const Pass& pass, const StagedBatch& batch);

/// Null unless the material has one. The stage must be for this instruction set.
inline const LaneObjectShader* own_shader_of(const StagedBatch& batch) {
    return static_cast<const LaneObjectShader*>(batch.material->shader.get());
}

/// Calls record(pass, batch) for each of the stage's batches.
template <class Record>
void record_batches(Pass& pass, const Stage& stage, Record record) {
    pass.record_in_parallel(stage.batches().size(), [&](Pass& secondary, std::size_t index) {
        record(secondary, stage.batches()[index]);
    });
}

/// Draws a batch where it is solid, with the alpha test if it needs one.
template <class S>
void draw_alpha_tested(Pass& pass, const StagedBatch& batch, const S& shader, const DrawState& state) {
    const AlphaTest alpha_test = state.blend == Blend::none ? alpha_test_of(batch) : AlphaTest::always_passes;
    if (alpha_test == AlphaTest::always_passes) pass.draw(*batch.mesh, batch.placements, shader, state);
    if (alpha_test == AlphaTest::per_pixel)
        pass.draw(*batch.mesh, batch.placements, CutOut<S>{shader}, state);
}

}  // namespace tessera::detail::inline TESSERA_ISA
