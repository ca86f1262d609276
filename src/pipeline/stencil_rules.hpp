// Stencil tests and operations on a block of values, each from 0 to 255 in a lane of its own.
#pragma once

#include "pipeline/screen.hpp"

namespace tessera::detail::inline TESSERA_ISA {

inline constexpr int max_stencil = 255;

constexpr bool writes_stencil(const Stencil& stencil) {
    return stencil.pass != StencilOp::keep || stencil.depth_fail != StencilOp::keep ||
           stencil.fail != StencilOp::keep;
}

/// 1 for the increments, -1 for the decrements, and 0 for the other operations.
constexpr int step_of(StencilOp op) {
    if (op == StencilOp::increment || op == StencilOp::increment_wrap) return 1;
    return op == StencilOp::decrement || op == StencilOp::decrement_wrap ? -1 : 0;
}

constexpr bool saturates(StencilOp op) { return op == StencilOp::increment || op == StencilOp::decrement; }

TESSERA_INLINE BlockMask passes(const Stencil& stencil, BlockInt stored) {
    const BlockInt reference = stencil.reference & stencil.read_mask;
    const BlockInt value = stored & stencil.read_mask;
    const auto allows = [&](StencilTest relation) {
        return BlockMask((unsigned(stencil.test) & unsigned(relation)) != 0);
    };
    return (allows(StencilTest::less) & (reference < value)) |
           (allows(StencilTest::equal) & (reference == value)) |
           (allows(StencilTest::greater) & (reference > value));
}

/// What an operation makes of the values. Only the low 8 bits of the result count.
TESSERA_INLINE BlockInt operated(StencilOp op, BlockInt stored, int reference) {
    switch (op) {
        case StencilOp::keep: return stored;
        case StencilOp::zero: return 0;
        case StencilOp::replace: return reference;
        case StencilOp::invert: return stored ^ max_stencil;
        default: return saturates(op) ? clamp(stored + step_of(op), 0, max_stencil) : stored + step_of(op);
    }
}

/// The values that a covered sample leaves behind, given the outcome of its two tests.
TESSERA_INLINE BlockInt updated(const Stencil& stencil, BlockInt stored, BlockMask stencil_passes,
                                BlockMask depth_passes) {
    const BlockInt on_pass = operated(stencil.pass, stored, stencil.reference);
    const BlockInt on_depth_fail = operated(stencil.depth_fail, stored, stencil.reference);
    const BlockInt on_fail = operated(stencil.fail, stored, stencil.reference);
    const BlockInt result = select(stencil_passes, select(depth_passes, on_pass, on_depth_fail), on_fail);
    return (result & stencil.write_mask) | (stored & ~stencil.write_mask);
}

}  // namespace tessera::detail::inline TESSERA_ISA
