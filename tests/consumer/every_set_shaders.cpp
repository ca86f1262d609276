#include <tessera/simd/cpu.hpp>
#include <tessera/simd/lanes.hpp>

#include "every_set.hpp"

using namespace tessera;

namespace {

// Working this out runs vector code before main.
const Vec3 unit = normalize(Vec3(0, 3, 4));  // NOLINT(cert-err58-cpp)

}  // namespace

Float unit_height() { return unit.y; }

std::string set_in_use() {
    return std::string(all(abs(unit_height() - 0.6f) < 1e-6f) ? name_of(compiled_instruction_set) : "wrong");
}
