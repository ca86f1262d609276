// The members of any aggregate, so that pickling needs no list of them.
#pragma once

#include <cstddef>
#include <tuple>
#include <utility>

namespace tessera::python {
namespace members_detail {

struct Anything {
    template <class T>
    operator T() const;
};

/// An aggregate has as many members as the longest list that can initialise it.
template <class T, std::size_t... index>
constexpr std::size_t count_members(std::index_sequence<index...> /*a list to try*/) {
    if constexpr (requires { T{(void(index), Anything{})...}; }) {
        return sizeof...(index);
    } else {
        return count_members<T>(std::make_index_sequence<sizeof...(index) - 1>());
    }
}

}  // namespace members_detail

/// A tuple of references, in the order declared.
template <class T>
auto members_of(const T& value) {
    constexpr std::size_t count = members_detail::count_members<T>(std::make_index_sequence<64>());
    if constexpr (count == 0) return std::tie();
        // C++20 has no structured binding whose length varies, so CMake writes one for each count up to 64:
        //     if constexpr (count == 2) { const auto& [m1, m2] = value; return std::tie(m1, m2); }
#include "python/members_by_count.inc"
}

}  // namespace tessera::python
