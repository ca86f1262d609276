// The camera and lights that a scene is drawn with, once everything it leaves open has been chosen.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include <tessera/pipeline/view.hpp>
#include <tessera/scene/stage.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// The smallest box around all that the scene shows; empty if that is nothing.
WorldBounds scene_bounds(const Scene& scene);

/// The diagonal of Stage::subject_bounds, which effects take their default reach from.
float subject_size(const Stage& stage);
/// What an Ssao without a radius uses.
float default_ssao_radius(const Stage& stage);

/// The scene's camera, with its place in the world and its planes filled in.
/// Throws Error, naming the value, if it is not valid.
Camera resolve_camera(const Scene& scene, int width, int height);
Camera resolve_camera(const Scene& scene, const Stage& stage, int width, int height);

/// The same, but planes that were left open stay so, for when the camera or what it sees is going to move.
Camera placed_camera(const Scene& scene, const Stage& stage, int width, int height);

/// The matrices of a resolved camera, for a picture of this size. They take points of the world.
View view_of(const Camera& resolved, int width, int height);
/// The same view for points in the stage's space, as its meshes are.
View view_on_stage(View view, const Stage& stage);
/// resolve_camera, view_of and view_on_stage in one: the view in which the stage is drawn.
View view_of(const Scene& scene, const Stage& stage, int width, int height);

/// The axis that the ground is level to: see Scene::up.
UpAxis resolve_up(const Scene& scene);

/// The scene's lights and its models', or the automatic ones. Those in camera space stay so.
std::vector<Light> resolve_lights(const Scene& scene);
void resolve_lights(const Scene& scene, const Stage& stage, std::vector<Light>& lights);
/// The same lights as they are drawn in a view of the stage: all in the stage's space.
void lights_on_stage(const Scene& scene, const Stage& stage, const View& view, std::vector<Light>& lights);
glm::vec3 resolve_ambient(const Scene& scene, const Stage& stage);

/// The scene's environment or the automatic one, with `sky` filled in; nothing if it is off.
std::optional<Environment> resolve_environment(const Scene& scene, const Stage& stage);
ToneMapping resolve_tone_mapping(const Scene& scene, const Stage& stage);
std::optional<Ground> resolve_ground(const Scene& scene, const Stage& stage);
/// The height of the ground along the up axis, in the stage's space. The scene must have a ground.
float ground_height(const Scene& scene, const Stage& stage);

/// Puts the lights that follow the camera into the world, where this camera would have them.
void hold_lights_still(std::span<Light> lights, const Camera& camera);
/// Writes the lighting that the scene is drawn with into it, so that its list of lights can be edited.
void fix_lighting(Scene& scene, const Stage& stage);

}  // namespace tessera
#pragma GCC visibility pop
