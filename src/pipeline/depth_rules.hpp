// What each depth test lets through, and what follows from that. Depth is reversed, so closer means greater.
#pragma once

#include <tessera/pipeline/detail/draw.hpp>

#include "pipeline/screen.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// Whether a test passes fragments that are `closer` than, `equal` to or `farther` than the stored depth.
constexpr bool accepts(DepthTest test, DepthTest relation) {
    return (unsigned(test) & unsigned(relation)) != 0;
}

constexpr DepthTest or_equal(DepthTest test) {
    return DepthTest(unsigned(test) | unsigned(DepthTest::equal));
}

/// A negative depth is beyond the far plane and passes no test, so triangles need no clipping there.
TESSERA_INLINE BlockMask passes(DepthTest test, BlockFloat depth, BlockFloat stored) {
    // No stored depth is negative, so the usual test rejects those by itself.
    if (test == DepthTest::closer_or_equal) [[likely]]
        return depth >= stored;
    const BlockMask as_closer = BlockMask(accepts(test, DepthTest::closer)) & (depth > stored);
    const BlockMask as_equal = BlockMask(accepts(test, DepthTest::equal)) & (depth == stored);
    const BlockMask as_farther = BlockMask(accepts(test, DepthTest::farther)) & (depth < stored);
    return (depth >= 0) & (as_closer | as_equal | as_farther);
}

/// Whether a draw's primitives compete with each other by depth, so that the nearest (or the farthest) wins.
/// Otherwise the last one that passes the test wins.
inline bool competes_by_depth(const Draw& draw) {
    const DepthTest test = draw.state.depth_test;
    return draw.writes_depth && accepts(test, DepthTest::closer) != accepts(test, DepthTest::farther);
}

/// The test to make against a buffer that may already hold later primitives of the draw's own group. An equal
/// depth may then come from one that was merely drawn first, so ties are let through, for the ids to settle.
inline DepthTest unordered_test_of(const Draw& draw) {
    const bool is_unordered = draw.path == DrawPath::deferred || draw.path == DrawPath::forward;
    return is_unordered && competes_by_depth(draw) ? or_equal(draw.state.depth_test) : draw.state.depth_test;
}

/// Whether a closer surface is sure to hide the draw.
inline bool can_be_occluded(const Draw& draw) { return !accepts(draw.early_test, DepthTest::farther); }

}  // namespace tessera::detail::inline TESSERA_ISA
