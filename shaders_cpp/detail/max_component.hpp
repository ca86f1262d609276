#pragma once

#include <tessera/simd/vec.hpp>

namespace tessera::detail::inline TESSERA_ISA {

TESSERA_INLINE Float max_component(const Vec3& v) { return max(max(v.x, v.y), v.z); }

}  // namespace tessera::detail::inline TESSERA_ISA
