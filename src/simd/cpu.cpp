// Compiled without any instruction set's flags, so that it runs on the CPUs it turns away.
#include <algorithm>
#include <cstdlib>
#include <optional>
#include <string>

#include <strings.h>

#include <tessera/error.hpp>
#include <tessera/simd/cpu.hpp>

#include "simd/built_sets.hpp"

namespace tessera {
namespace {

/// In the order of InstructionSet.
constexpr std::array set_names{"SSE4", "AVX2", "AVX-512", "NEON"};

/// The extensions of each -march level that compilers use unasked.
bool cpu_has([[maybe_unused]] InstructionSet set) {
#if defined(__x86_64__)
    __builtin_cpu_init();  // This may run before the C library's own constructors.
    const bool v2 = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt");
    const bool v3 = v2 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    const bool v4 = v3 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                    __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq") &&
                    __builtin_cpu_supports("avx512cd");
    return set == InstructionSet::avx512 ? v4 : set == InstructionSet::avx2 ? v3 : v2;
#else
    return true;  // Every 64-bit Arm processor has NEON.
#endif
}

/// The last set that TESSERA_MAX_ISA allows; nothing if it names none.
std::optional<InstructionSet> read_cap() {
    const char* name =
        std::getenv("TESSERA_MAX_ISA");  // NOLINT(concurrency-mt-unsafe): read once, at start-up
    if (name == nullptr || *name == '\0') return built_sets.back();
    if (strcasecmp(name, "AVX512") == 0) return InstructionSet::avx512;
    for (std::size_t index = 0; index < set_names.size(); ++index) {
        if (strcasecmp(name, set_names[index]) == 0) return InstructionSet(index);
    }
    return std::nullopt;
}

/// Read once, since objects that one set has made cannot be handed to another.
std::optional<InstructionSet> cap() {
    static const std::optional<InstructionSet> at_start_up = read_cap();
    return at_start_up;
}

}  // namespace

std::string_view name_of(InstructionSet set) { return set_names.at(std::size_t(set)); }

bool can_use(InstructionSet set) noexcept {
    const std::optional<InstructionSet> last = cap();
    const bool is_allowed = last && (set <= *last || set == InstructionSet::neon);
    return is_allowed && std::ranges::find(built_sets, set) != built_sets.end() && cpu_has(set);
}

InstructionSet best_instruction_set() {
    const auto best = std::find_if(built_sets.rbegin(), built_sets.rend(), can_use);
    if (best != built_sets.rend()) return *best;
    if (!cap()) throw Error("TESSERA_MAX_ISA must be SSE4, AVX2, AVX-512 or NEON");
    const std::string least(name_of(built_sets.front()));
    if (cpu_has(built_sets.front()))
        throw Error("TESSERA_MAX_ISA does not allow " + least +
                    ", the least that this build of Tessera holds");
    throw Error("this build of Tessera needs a CPU with " + least +
                ", which this one lacks; build it for an older set, as with -DTESSERA_ISA=SSE4");
}

std::string_view instruction_set() { return name_of(best_instruction_set()); }

void require_supported_cpu() { best_instruction_set(); }

}  // namespace tessera
