// Visiting the members of a plain struct, which lets varyings and outputs be declared without macros.
#pragma once

#include <array>
#include <type_traits>
#include <utility>

#include <tessera/simd/detail/target.hpp>

#pragma GCC visibility push(default)
namespace tessera::detail::inline TESSERA_ISA {

template <class T>
inline constexpr std::size_t array_size = std::extent_v<T>;
template <class T, std::size_t N>
inline constexpr std::size_t array_size<std::array<T, N>> = N;

/// The most initialisers that the struct accepts. Each `{}` stands for one whole member, even an array.
template <class S>
consteval int member_count() {
    // clang-format off
    return int{requires { S{{}}; }}
         + int{requires { S{{}, {}}; }}
         + int{requires { S{{}, {}, {}}; }}
         + int{requires { S{{}, {}, {}, {}}; }}
         + int{requires { S{{}, {}, {}, {}, {}}; }}
         + int{requires { S{{}, {}, {}, {}, {}, {}}; }}
         + int{requires { S{{}, {}, {}, {}, {}, {}, {}}; }}
         + int{requires { S{{}, {}, {}, {}, {}, {}, {}, {}}; }}
         + int{requires { S{{}, {}, {}, {}, {}, {}, {}, {}, {}}; }}
         + int{requires { S{{}, {}, {}, {}, {}, {}, {}, {}, {}, {}}; }}
         + int{requires { S{{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}}; }}
         + int{requires { S{{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}}; }}
         + int{requires { S{{}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}, {}}; }};
// clang-format on
}

/// Returns visit(elements...), for a C array or a std::array.
template <class Array, class Visit>
requires(array_size<std::remove_const_t<Array>> > 0) TESSERA_INLINE
    auto with_members(Array& array, Visit visit) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) __attribute__((always_inline)) {
        return visit(array[I]...);
    }
    (std::make_index_sequence<array_size<std::remove_const_t<Array>>>());
}

/// Returns visit(members...).
template <class Struct, class Visit>
TESSERA_INLINE auto with_members(Struct& object, Visit visit) {
    constexpr int count = member_count<std::remove_const_t<Struct>>();
    static_assert(count <= 12,
                  "A struct of lane values has at most 12 members; nest some in a struct of their own.");
    // clang-format off
    if constexpr (count == 0) { return visit(); }
    else if constexpr (count == 1) { auto& [a] = object; return visit(a); }
    else if constexpr (count == 2) { auto& [a, b] = object; return visit(a, b); }
    else if constexpr (count == 3) { auto& [a, b, c] = object; return visit(a, b, c); }
    else if constexpr (count == 4) { auto& [a, b, c, d] = object; return visit(a, b, c, d); }
    else if constexpr (count == 5) { auto& [a, b, c, d, e] = object; return visit(a, b, c, d, e); }
    else if constexpr (count == 6) { auto& [a, b, c, d, e, f] = object; return visit(a, b, c, d, e, f); }
    else if constexpr (count == 7) { auto& [a, b, c, d, e, f, g] = object; return visit(a, b, c, d, e, f, g); }
    else if constexpr (count == 8) { auto& [a, b, c, d, e, f, g, h] = object; return visit(a, b, c, d, e, f, g, h); }
    else if constexpr (count == 9) { auto& [a, b, c, d, e, f, g, h, i] = object; return visit(a, b, c, d, e, f, g, h, i); }
    else if constexpr (count == 10) { auto& [a, b, c, d, e, f, g, h, i, j] = object; return visit(a, b, c, d, e, f, g, h, i, j); }
    else if constexpr (count == 11) { auto& [a, b, c, d, e, f, g, h, i, j, k] = object; return visit(a, b, c, d, e, f, g, h, i, j, k); }
    else { auto& [a, b, c, d, e, f, g, h, i, j, k, l] = object; return visit(a, b, c, d, e, f, g, h, i, j, k, l); }
    // clang-format on
}

}  // namespace tessera::detail::inline TESSERA_ISA
#pragma GCC visibility pop
