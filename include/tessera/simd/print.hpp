// Stream output for lane values. Lanes that all agree print as one, as they do under Pipeline::inspect.
#pragma once

#include <bit>
#include <ostream>

#include <tessera/simd/lanes.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

namespace simd {

template <class T, class Parts>
std::ostream& operator<<(std::ostream& out, const Packet<T, Parts>& packet) {
    const auto lanes = packet.lanes();
    if (all(as_int(packet) == std::bit_cast<std::int32_t>(lanes[0]))) return out << lanes[0];
    for (std::size_t lane = 0; lane < lanes.size(); ++lane) out << (lane == 0 ? "[" : " ") << lanes[lane];
    return out << ']';
}

template <class Parts>
std::ostream& operator<<(std::ostream& out, const PacketMask<Parts>& mask) {
    if (all(mask) || none(mask)) return out << (any(mask) ? "true" : "false");
    for (int lane = 0; lane < mask.size; ++lane) out << (lane == 0 ? "[" : "") << (mask[lane] ? '1' : '0');
    return out << ']';
}

}  // namespace simd

template <int N>
std::ostream& operator<<(std::ostream& out, const Vec<N>& v) {
    out << '(' << v.x << ", " << v.y;
    if constexpr (N > 2) out << ", " << v.z;
    if constexpr (N > 3) out << ", " << v.w;
    return out << ')';
}

/// By columns.
template <int Columns, int Rows>
std::ostream& operator<<(std::ostream& out, const Mat<Columns, Rows>& m) {
    for (int column = 0; column < Columns; ++column) out << (column == 0 ? "(" : ", ") << m[column];
    return out << ')';
}

template <int N>
std::ostream& operator<<(std::ostream& out, const MaskVec<N>& masks) {
    for (int i = 0; i < N; ++i) out << (i == 0 ? "(" : ", ") << masks[i];
    return out << ')';
}

template <class T>
std::ostream& operator<<(std::ostream& out, const Dual<T>& dual) {
    return out << dual.value << " d/dx " << dual.dx << " d/dy " << dual.dy;
}

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
