// Ambient occlusion, worked out once by casting rays and kept at the vertices. It costs a frame almost
// nothing, but is only as fine as the mesh, and stays as it is when things move.
#pragma once

#include <tessera/scene/scene.hpp>

#pragma GCC visibility push(default)
namespace tessera {

inline constexpr std::size_t max_occluding_triangles = std::size_t{1} << 24;

/// Gives each object a copy of its model whose meshes carry BakedOcclusion, as Scene::baked_ao asks; without
/// that setting, it undoes an earlier bake. Loading a scene file and set_scene_key call it themselves.
/// Until it has been called, the renderer bakes anew for each frame: the picture is the same, but slow.
///
/// The whole scene occludes a mesh that its object draws once. One drawn many times has only one value for
/// each vertex, and so only occludes itself. Blended materials occlude nothing.
/// Throws Error for a setting out of range, or past max_occluding_triangles.
void bake_occlusion(Scene& scene);

/// Whether every object's model was baked as Scene::baked_ao now asks, or none if that is off.
[[nodiscard]] bool is_baked_as_asked(const Scene& scene);

}  // namespace tessera
#pragma GCC visibility pop
