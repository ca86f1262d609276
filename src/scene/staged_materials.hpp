// How a scene's settings and overrides decide what a batch is shaded with.
#pragma once

#include <tessera/scene/stage.hpp>

namespace tessera::detail {

/// Raises the anisotropy of the material's maps to at least this, except for maps that minify with
/// Filter::nearest.
void raise_anisotropy(Material& material, int anisotropy);

/// Fills in the batch's model and needs, from its mesh and its material. `is_overridden` says whether an
/// override chose the material's model, which then beats the scene's. A model with changed parameters goes
/// into `room`.
void choose_model(StagedBatch& batch, const Scene& scene, bool is_overridden, ShadingModel& room);

/// If the batch's maps no longer run as its mesh's generated tangents do, gives it a copy of the mesh without
/// them, in `room`. Shaders then take a frame from each map's own coordinates.
void choose_tangents(StagedBatch& batch, const GeneratedTangents* generated, std::unique_ptr<Mesh>& room);

/// A bit for each InstructionSet that the user's own code in a batch, or among a scene's passes, was
/// compiled for.
unsigned sets_of(const StagedBatch& batch);
unsigned sets_of(const Scene& scene);
/// The set whose bit is in `sets`, if any. Throws Error if there is more than one.
std::optional<InstructionSet> only_set_among(unsigned sets);

}  // namespace tessera::detail
