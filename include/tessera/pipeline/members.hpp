// Visiting the members of a plain struct, which lets varyings and outputs be declared without macros.
#pragma once

#include <type_traits>

#include <tessera/simd/target.hpp>

namespace tessera::detail::inline TESSERA_ISA {

struct AnyMember {
    template <class T>
    operator T() const;
};

/// The most initialisers that the struct accepts.
template <class Struct, class... Members>
consteval int member_count() {
    if constexpr (requires { Struct{Members()..., AnyMember()}; }) {
        return member_count<Struct, Members..., AnyMember>();
    } else {
        return sizeof...(Members);
    }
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
