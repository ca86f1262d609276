// Lane code is compiled once for each instruction set, in an inline namespace that names the set:
//
//     namespace tessera::inline TESSERA_ISA { ... }
//
// Lane values of two sets differ in layout, and the name makes a call from one to the other a link error.
#pragma once

#include <cstdint>

#if defined(__AVX512VL__) && defined(__AVX512BW__) && defined(__AVX512DQ__)
#define TESSERA_ISA avx512
#elif defined(__AVX2__)
#define TESSERA_ISA avx2
#elif defined(__aarch64__)
#define TESSERA_ISA neon
#else
#define TESSERA_ISA sse4
#endif

#pragma GCC visibility push(default)
namespace tessera {

/// Each x86 set includes those before it.
enum class InstructionSet : std::uint8_t { sse4, avx2, avx512, neon };

// The tag also puts the set's name on variables of lane types, and on functions that only return one.
inline namespace TESSERA_ISA __attribute__((abi_tag)) {

    /// The set that this file is being compiled for.
    inline constexpr InstructionSet compiled_instruction_set = InstructionSet::TESSERA_ISA;

    // Named here so that scenes, which hold no lane values, can hold functions of them.
    template <int N>
    struct Vec;
    struct Surface;
    struct Lighting;
    class Pass;

}  // namespace )

namespace detail {
inline namespace TESSERA_ISA __attribute__((abi_tag)) {}
}  // namespace detail

}  // namespace tessera
#pragma GCC visibility pop
