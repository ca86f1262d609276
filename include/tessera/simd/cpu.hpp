// Which instruction set runs. The default x86-64 build holds AVX2 and AVX-512, which give the same bytes.
#pragma once

#include <string_view>

#include <tessera/simd/instruction_set.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// "SSE4", "AVX2", "AVX-512" or "NEON".
std::string_view name_of(InstructionSet set);

/// Whether the library holds this set, the CPU has it, and the environment variable TESSERA_MAX_ISA allows
/// it.
bool can_use(InstructionSet set) noexcept;

/// The best set that can be used. Throws Error, with the reason, if there is none.
InstructionSet best_instruction_set();
/// The name of best_instruction_set().
std::string_view instruction_set();
/// Throws as best_instruction_set does. So does every call into lane code, so this is only for failing early.
void require_supported_cpu();

}  // namespace tessera
#pragma GCC visibility pop
