// The vector registers under the lane types, through Highway.
#pragma once

#include <hwy/highway.h>

#include <tessera/simd/instruction_set.hpp>

// Code that meets lane values must agree with the library on their layout.
#if !(defined(TESSERA_ISA_AVX512) && HWY_TARGET <= HWY_AVX3) && \
    !(defined(TESSERA_ISA_AVX2) && HWY_TARGET == HWY_AVX2) &&   \
    !(defined(TESSERA_ISA_SSE4) && HWY_TARGET == HWY_SSE4) &&   \
    !(defined(TESSERA_ISA_NEON) && HWY_ARCH_ARM_A64)
#error \
    "Shaders need the library's instruction set: link Tessera::pipeline, and add no -march flag of your own."
#endif

/// For small functions of lane values, which are only fast once inlined.
#define TESSERA_INLINE [[gnu::always_inline]] inline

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
