// GLSL's swizzles, as member functions: `v.zyx()`, `p.xxyy()`, `color.bgra()`, `color.a()`.
#pragma once

#include <tessera/simd/packet.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

template <class T>
struct Dual;

namespace simd {

/// Components by index: one as a Float, and more as a Vec.
template <int... Index, int N>
TESSERA_INLINE auto swizzle(const Vec<N>& v) {
    static_assert(sizeof...(Index) > 1 || ((Index < N) && ...),
                  "This swizzle names a component that the vector does not have.");
    if constexpr (sizeof...(Index) > 1) {
        return Vec<sizeof...(Index)>(swizzle<Index>(v)...);
    } else if constexpr (((Index == 3) && ...) && N > 3) {
        return v.w;
    } else if constexpr (((Index == 2) && ...) && N > 2) {
        return v.z;
    } else if constexpr (((Index == 1) && ...)) {
        return v.y;
    } else {
        return v.x;
    }
}
template <int... Index, int N>
TESSERA_INLINE auto swizzle(const Dual<Vec<N>>& v) {
    return Dual<decltype(swizzle<Index...>(v.value))>(swizzle<Index...>(v.value), swizzle<Index...>(v.dx),
                                                      swizzle<Index...>(v.dy));
}

/// Swizzles are const, since `v.xy() = p` would otherwise change a copy in silence.
template <int... Index, class T>
TESSERA_INLINE std::add_const_t<decltype(swizzle<Index...>(std::declval<T>()))> const_swizzle(const T& v) {
    return swizzle<Index...>(v);
}

template <class Never>
void refuse_assignment() {
    static_assert(refused<Never>,
                  "A swizzle or a const vector cannot be assigned to. Assign to the components, or build a "
                  "new vector, as in `v = Vec3(p, v.z)`.");
}

// Each level of these macros adds one letter to the name, and its index to the list.
// A macro cannot expand inside itself, which is why the levels are written out.
// clang-format off
#define TESSERA_SWIZZLE(NAME, ...) \
    TESSERA_INLINE decltype(auto) NAME() const { return const_swizzle<__VA_ARGS__>(static_cast<const Self&>(*this)); }
#define TESSERA_FOURTH(X, Y, Z, W, NAME, ...) TESSERA_SWIZZLE(NAME, __VA_ARGS__)              \
    TESSERA_SWIZZLE(NAME##X, __VA_ARGS__, 0) TESSERA_SWIZZLE(NAME##Y, __VA_ARGS__, 1)         \
    TESSERA_SWIZZLE(NAME##Z, __VA_ARGS__, 2) TESSERA_SWIZZLE(NAME##W, __VA_ARGS__, 3)
#define TESSERA_THIRD(X, Y, Z, W, NAME, ...) TESSERA_SWIZZLE(NAME, __VA_ARGS__)                               \
    TESSERA_FOURTH(X, Y, Z, W, NAME##X, __VA_ARGS__, 0) TESSERA_FOURTH(X, Y, Z, W, NAME##Y, __VA_ARGS__, 1)   \
    TESSERA_FOURTH(X, Y, Z, W, NAME##Z, __VA_ARGS__, 2) TESSERA_FOURTH(X, Y, Z, W, NAME##W, __VA_ARGS__, 3)
#define TESSERA_SECOND(X, Y, Z, W, NAME, FIRST)                                               \
    TESSERA_THIRD(X, Y, Z, W, NAME##X, FIRST, 0) TESSERA_THIRD(X, Y, Z, W, NAME##Y, FIRST, 1) \
    TESSERA_THIRD(X, Y, Z, W, NAME##Z, FIRST, 2) TESSERA_THIRD(X, Y, Z, W, NAME##W, FIRST, 3)
#define TESSERA_FIRST(X, Y, Z, W)                                     \
    TESSERA_SECOND(X, Y, Z, W, X, 0) TESSERA_SECOND(X, Y, Z, W, Y, 1) \
    TESSERA_SECOND(X, Y, Z, W, Z, 2) TESSERA_SECOND(X, Y, Z, W, W, 3)

template <class Self>
struct Swizzles {
    TESSERA_SWIZZLE(r, 0) TESSERA_SWIZZLE(g, 1) TESSERA_SWIZZLE(b, 2) TESSERA_SWIZZLE(a, 3)
    TESSERA_FIRST(x, y, z, w)
    TESSERA_FIRST(r, g, b, a)
};
// clang-format on

template <>
struct Swizzles<Dual<Float>> {};

#undef TESSERA_SWIZZLE
#undef TESSERA_FOURTH
#undef TESSERA_THIRD
#undef TESSERA_SECOND
#undef TESSERA_FIRST

}  // namespace simd
}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
