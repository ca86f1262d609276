#pragma once

#include <span>

#include "io/obj/obj_chunk.hpp"
#include "io/polygons/polygons.hpp"

namespace tessera {

/// Parses normalised chunks in parallel, each straight into its place. Fills in all but the runs.
/// Throws Error for an index out of range.
Polygons parse_obj_geometry(std::span<ObjChunk> chunks, const ObjCounts& total, LoadContext& context);

}  // namespace tessera
