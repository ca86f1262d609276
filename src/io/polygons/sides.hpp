#pragma once

#include "io/polygons/polygons.hpp"

namespace tessera {

/// Settles which side of each polygon is its front. The file's normals must be of unit length or zero.
///
/// - Faces that lie back to back, as SketchUp and ShapeNet save a surface with two materials, get runs that
///   are marked as doubled, so that each can be drawn from its front alone.
/// - Any other face is wound to agree with its normals, if the file's normals are to be trusted.
void settle_sides(Polygons& polygons);

}  // namespace tessera
