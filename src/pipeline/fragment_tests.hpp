// The tests that candidates take after rasterization. Each clears the samples that fail it from the
// fragment's span, and those that return a bool say whether any is left.
#pragma once

#include "pipeline/sample_sinks.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// Applies the Discard and the depth that the fragment function returned when `batch` ran it.
void take_shader_verdicts(TileBuffers& tile, Candidates::Fragment& fragment, const Draw& draw,
                          const ShadeBatch& batch);

/// Tests the depth that the shader gave, if it gave one; the triangle's has been tested already.
void test_shader_depth(TileBuffers& tile, Candidates::Fragment& fragment, const Draw& draw);

/// Lets a fragment that has passed the depth test into the visibility buffer. Whatever order a group's
/// fragments come in, the result is that of the order submitted.
bool commit_in_any_order(TileBuffers& tile, Candidates::Fragment& fragment, const Draw& draw);

/// The textbook's stencil test, depth test and writes, for fragments that come in the order submitted.
bool commit_in_order(TileBuffers& tile, Candidates::Fragment& fragment, const Draw& draw);

/// Gives the fragment's samples to its primitive in the visibility buffer, and logs that for shading.
void claim_samples(TileBuffers& tile, const Candidates::Fragment& fragment);

}  // namespace tessera::detail::inline TESSERA_ISA
