// The vector registers under the lane types, through Highway.
#pragma once

#include <hwy/highway.h>

#include <tessera/simd/instruction_set.hpp>

// Highway must have chosen the set that instruction_set.hpp names.
#if !defined(TESSERA_LANES) || !(HWY_ARCH_ARM_A64 || HWY_TARGET <= HWY_SSE4) || \
    (defined(__AVX2__) && HWY_TARGET > HWY_AVX2)
#error "Shaders need an instruction set: add this file with tessera_add_shaders(), or link Tessera::pipeline."
#endif

/// For small functions of lane values, which are only fast once inlined.
#define TESSERA_INLINE [[gnu::always_inline]] inline

/// For constructors. A constant at namespace scope is then data in the program, and no vector instruction
/// runs before main() can check the processor. Highway's NEON registers cannot be constants, and need no such
/// check.
#if HWY_ARCH_X86
#define TESSERA_CONSTANT TESSERA_INLINE constexpr
#else
#define TESSERA_CONSTANT TESSERA_INLINE
#endif

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

namespace simd {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::ScalableTag<T>;
template <class T>
using Register = hn::Vec<Tag<T>>;

inline constexpr int register_lanes = sizeof(Register<float>) / sizeof(float);

/// x86 defines min(a, b) as a < b ? a : b, NaN and signed zeros included. Others must spell that out.
inline constexpr bool min_is_a_select = HWY_ARCH_X86 != 0;

}  // namespace simd

/// How many vertices or pixels a shader works on at once. Two registers a value hide the latency of
/// each other's arithmetic; more would not fit.
inline constexpr int lane_count = simd::register_lanes == 16 ? 32 : 16;

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
