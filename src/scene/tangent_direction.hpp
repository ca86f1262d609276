// Which way a material's maps want a mesh's tangents to run.
#pragma once

#include <tessera/scene/model.hpp>

namespace tessera {

/// Along the map's u axis, after the material's own transform and the map's. It is not finite if one of
/// those has a scale of zero.
TangentDirection tangent_direction(const TextureMap& map, const UvTransform& of_material = {});

/// Whether every map that is read in tangent space runs that way.
bool maps_follow(const TangentDirection& direction, const Material& material, const ShadingModel& model);

}  // namespace tessera
