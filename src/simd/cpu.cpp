// Compiled without the instruction set's flags, so that it runs on the CPUs it turns away.
#include <string>

#include <tessera/error.hpp>
#include <tessera/simd/cpu.hpp>

namespace tessera {
namespace {

#if defined(TESSERA_ISA_AVX512)
constexpr std::string_view built_for = "AVX-512";
bool cpu_is_supported() {
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
           __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq");
}
#elif defined(TESSERA_ISA_AVX2)
constexpr std::string_view built_for = "AVX2";
bool cpu_is_supported() {
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && __builtin_cpu_supports("bmi2");
}
#elif defined(TESSERA_ISA_SSE4)
constexpr std::string_view built_for = "SSE4";
bool cpu_is_supported() { return __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt"); }
#else
constexpr std::string_view built_for = "NEON";
bool cpu_is_supported() { return true; }  // Every 64-bit Arm processor has it.
#endif

}  // namespace

std::string_view instruction_set() { return built_for; }

void require_supported_cpu() {
    if (!cpu_is_supported()) {
        throw Error(
            "this build of Tessera needs a CPU with " + std::string(built_for) +
            ", which this one lacks; build it on this machine, or choose an older set with -DTESSERA_ISA");
    }
}

}  // namespace tessera
