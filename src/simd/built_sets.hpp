#pragma once

#include <array>

#include <tessera/simd/instruction_set.hpp>

namespace tessera {

/// The sets that this build of the library holds, least first.
inline constexpr auto built_sets = [] {
    using enum InstructionSet;
    return std::array{TESSERA_BUILT_SETS};
}();

/// Returns job.template operator()<set>(), for one of the built sets.
template <class Job>
auto with_instruction_set(InstructionSet set, Job job) {
    static_assert(built_sets.size() <= 2);
    if (set == built_sets.back()) return job.template operator()<built_sets.back()>();
    return job.template operator()<built_sets.front()>();
}

}  // namespace tessera
