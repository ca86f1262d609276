// Float, Int and Mask: one value in each lane. Every operation is exactly rounded, so its result
// is the same on every instruction set that has a fused multiply-add.
#pragma once

#include <array>
#include <bit>
#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>

#include <tessera/simd/detail/target.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

namespace simd {

// A packet spans several registers. Their indices P are template arguments,
// so that each operation expands to straight-line code, one register after another.
template <int Lanes>
using Parts = std::make_integer_sequence<int, Lanes / register_lanes>;

struct FromParts {};

/// 1.5 * 2^23. Adding it to a magnitude below 2^22 leaves the nearest integer in the
/// low bits of the mantissa.
inline constexpr float rounding_shift = 12582912.0f;

/// The bare instruction, without the saturation that Highway adds on x86.
TESSERA_INLINE Register<std::int32_t> truncate(Register<float> values) {
    using Floats = float __attribute__((vector_size(sizeof(values))));
    using Ints = std::int32_t __attribute__((vector_size(sizeof(values))));
    return Register<std::int32_t>{
        decltype(Register<std::int32_t>::raw)(__builtin_convertvector(Floats(values.raw), Ints))};
}

/// Lets a static_assert wait until its template is used.
template <class...>
inline constexpr bool refused = false;

/// A register with `value` in every lane, made without an instruction, for constant expressions.
template <class Part, class T>
TESSERA_CONSTANT Part constant_register(T value) {
    using Raw = decltype(Part::raw);
    const auto repeat = []<class Element, std::size_t... I>(Element element, std::index_sequence<I...>) {
        return Part{Raw{(void(I), element)...}};
    };
    if constexpr (sizeof(Raw) < register_lanes) {
        return Part{static_cast<Raw>(value)};  // An AVX-512 mask, with a bit for each lane.
    } else if constexpr (sizeof(Raw{}[0]) == sizeof(T)) {
        return repeat(std::bit_cast<std::remove_cvref_t<decltype(Raw{}[0])>>(value),
                      std::make_index_sequence<register_lanes>());
    } else {
        // The compiler sees x86's integer registers as 64-bit words.
        return repeat(std::bit_cast<long long>(std::array{value, value}),
                      std::make_index_sequence<register_lanes / 2>());
    }
}

template <class T>
TESSERA_CONSTANT Register<T> broadcast(T value) {
    return std::is_constant_evaluated() ? constant_register<Register<T>>(value) : hn::Set(Tag<T>(), value);
}

template <class Parts>
struct PacketMask;

template <int... P>
struct PacketMask<std::integer_sequence<int, P...>> {
    static constexpr int size = sizeof...(P) * register_lanes;
    using Part = hn::Mask<Tag<float>>;

    mutable Part part[sizeof...(P)];  // As in Packet.

    PacketMask() = default;
    template <std::same_as<bool> Bool>
    TESSERA_CONSTANT PacketMask(Bool value)
        : PacketMask(std::is_constant_evaluated() ? PacketMask(constant_register<Part>(value ? -1 : 0))
                                                  : first(value ? size : 0)) {}
    template <class... Registers>
    TESSERA_INLINE PacketMask(FromParts, Registers... parts) : part{hn::RebindMask(Tag<float>(), parts)...} {}

    /// Bit i of `bits` is lane i.
    TESSERA_INLINE static PacketMask from_bits(std::uint32_t bits) {
        return {FromParts(), part_from_bits(bits >> (P * register_lanes))...};
    }
    /// The first `count` lanes; all of them if there are fewer.
    TESSERA_INLINE static PacketMask first(int count) {
        return from_bits(count >= 32 ? ~0U : (1U << count) - 1);
    }
    [[nodiscard]] TESSERA_INLINE std::uint32_t bits() const {
        return ((bits_of(part[P]) << (P * register_lanes)) | ...);
    }
    bool operator[](int lane) const { return (bits() >> lane & 1) != 0; }

    template <class Never = void>
    explicit operator bool() const {
        static_assert(refused<Never>,
                      "A Mask holds one answer per lane, so it cannot steer `if`, `?:`, `&&` or `||`. "
                      "Use select(mask, a, b), combine masks with & and |, or ask any(mask) or all(mask).");
        return false;
    }

    TESSERA_INLINE friend PacketMask operator&(PacketMask a, PacketMask b) {
        return {FromParts(), hn::And(a.part[P], b.part[P])...};
    }
    TESSERA_INLINE friend PacketMask operator|(PacketMask a, PacketMask b) {
        return {FromParts(), hn::Or(a.part[P], b.part[P])...};
    }
    TESSERA_INLINE friend PacketMask operator^(PacketMask a, PacketMask b) {
        return {FromParts(), hn::Xor(a.part[P], b.part[P])...};
    }
    TESSERA_INLINE friend PacketMask operator!(PacketMask a) { return {FromParts(), hn::Not(a.part[P])...}; }
    TESSERA_INLINE friend PacketMask operator!=(PacketMask a, PacketMask b) { return a ^ b; }
    TESSERA_INLINE friend PacketMask operator==(PacketMask a, PacketMask b) { return !(a ^ b); }
    TESSERA_INLINE PacketMask& operator^=(PacketMask other) { return *this = *this ^ other; }
    TESSERA_INLINE PacketMask& operator&=(PacketMask other) { return *this = *this & other; }
    TESSERA_INLINE PacketMask& operator|=(PacketMask other) { return *this = *this | other; }

    /// These look across lanes. Use them only to skip work that would change no lane's result.
    TESSERA_INLINE friend bool none(PacketMask a) {
        Part merged = a.part[0];
        ((merged = P > 0 ? hn::Or(merged, a.part[P]) : merged), ...);
        return hn::AllFalse(Tag<float>(), merged);
    }
    TESSERA_INLINE friend bool any(PacketMask a) { return !none(a); }
    TESSERA_INLINE friend bool all(PacketMask a) { return none(!a); }

private:
    TESSERA_CONSTANT explicit PacketMask(Part each) : part{(void(P), each)...} {}

    TESSERA_INLINE static Part part_from_bits(std::uint64_t bits) {
        return hn::LoadMaskBits(Tag<float>(), reinterpret_cast<const std::uint8_t*>(&bits));
    }
    TESSERA_INLINE static std::uint32_t bits_of(Part mask) {
        std::uint64_t bits = 0;
        hn::StoreMaskBits(Tag<float>(), mask, reinterpret_cast<std::uint8_t*>(&bits));
        return std::uint32_t(bits);
    }
};

template <class T, class Parts>
struct Packet;

template <class T, int... P>
struct Packet<T, std::integer_sequence<int, P...>> {
    static constexpr int size = sizeof...(P) * register_lanes;
    static constexpr bool is_float = std::is_same_v<T, float>;
    using Mask = PacketMask<std::integer_sequence<int, P...>>;
    using Floats = Packet<float, std::integer_sequence<int, P...>>;
    using Ints = Packet<std::int32_t, std::integer_sequence<int, P...>>;

    /// Mutable only for speed. GCC 12 keeps a const local struct in memory, and with it each copy of a Vec or
    /// an array, unless it has a mutable member. That costs a tenth of a frame.
    mutable Register<T> part[sizeof...(P)];

    Packet() = default;
    /// The same number in every lane. A float does not silently become an Int.
    template <class Number>
    requires std::is_integral_v<Number> ||(is_float&& std::is_floating_point_v<Number>)TESSERA_CONSTANT
        Packet(Number value)
        : part{(void(P), broadcast(static_cast<T>(value)))...} {}
    /// GLSL's conversions: `Float(index)`, `Int(x)` towards zero, and 1 or 0 from a Mask.
    template <std::same_as<std::conditional_t<is_float, Ints, Floats>> Other>
    TESSERA_INLINE explicit Packet(Other other) {
        if constexpr (is_float) {
            *this = to_float(other);
        } else {
            *this = to_int(other);
        }
    }
    template <std::same_as<Mask> Condition>
    TESSERA_INLINE explicit Packet(Condition mask) : Packet(select(mask, Packet(1), Packet(0))) {}
    template <class... Registers>
    TESSERA_INLINE Packet(FromParts, Registers... parts) : part{hn::BitCast(Tag<T>(), parts)...} {}

    /// 0, 1, 2, ...
    TESSERA_INLINE static Packet iota() {
        static constexpr auto numbers = [] {
            std::array<T, size> result{};
            for (int lane = 0; lane < size; ++lane) result[lane] = static_cast<T>(lane);
            return result;
        }();
        return load(numbers.data());
    }
    /// Reads or writes `size` values, which need no alignment.
    TESSERA_INLINE static Packet load(const T* from) {
        return {FromParts(), hn::LoadU(Tag<T>(), from + P * register_lanes)...};
    }
    TESSERA_INLINE void store(T* to) const { (hn::StoreU(part[P], Tag<T>(), to + P * register_lanes), ...); }
    [[nodiscard]] TESSERA_INLINE std::array<T, size> lanes() const {
        std::array<T, size> values;
        store(values.data());
        return values;
    }
    /// For tests and debugging; slow in a shader.
    T operator[](int lane) const { return lanes()[lane]; }

    template <class Number>
    requires std::is_arithmetic_v<Number>
    explicit operator Number() const {
        static_assert(refused<Number>,
                      "A Float or Int holds a number for each lane, so it cannot become a plain number or go "
                      "into a glm vector. Declare the result as Float, Int, Vec2, Vec3 or Vec4.");
        return {};
    }

    // Int arithmetic wraps around.
    TESSERA_INLINE friend Packet operator+(Packet a, Packet b) {
        return {FromParts(), hn::Add(a.part[P], b.part[P])...};
    }
    TESSERA_INLINE friend Packet operator-(Packet a, Packet b) {
        return {FromParts(), hn::Sub(a.part[P], b.part[P])...};
    }
    TESSERA_INLINE friend Packet operator*(Packet a, Packet b) {
        return {FromParts(), hn::Mul(a.part[P], b.part[P])...};
    }
    TESSERA_INLINE friend Packet operator/(Packet a, Packet b) requires is_float {
        return {FromParts(), hn::Div(a.part[P], b.part[P])...};
    }
    TESSERA_INLINE friend Packet operator-(Packet a) {
        // The compiler can fold its own minus into a multiply-add, but not Highway's flip of a bit.
        if constexpr (is_float) return {FromParts(), Register<T>{-a.part[P].raw}...};
        return {FromParts(), hn::Neg(a.part[P])...};
    }
    TESSERA_INLINE Packet& operator+=(Packet other) { return *this = *this + other; }
    TESSERA_INLINE Packet& operator-=(Packet other) { return *this = *this - other; }
    TESSERA_INLINE Packet& operator*=(Packet other) { return *this = *this * other; }
    TESSERA_INLINE Packet& operator/=(Packet other) { return *this = *this / other; }

    TESSERA_INLINE friend Packet operator&(Packet a, Packet b) requires(!is_float) {
        return {FromParts(), hn::And(a.part[P], b.part[P])...};
    }
    TESSERA_INLINE friend Packet operator|(Packet a, Packet b) requires(!is_float) {
        return {FromParts(), hn::Or(a.part[P], b.part[P])...};
    }
    TESSERA_INLINE friend Packet operator^(Packet a, Packet b) requires(!is_float) {
        return {FromParts(), hn::Xor(a.part[P], b.part[P])...};
    }
    /// Shifts are by 0 to 31 bits; those to the right keep the sign.
    TESSERA_INLINE friend Packet operator<<(Packet a, int bits) requires(!is_float) {
        return {FromParts(), hn::ShiftLeftSame(a.part[P], bits)...};
    }
    TESSERA_INLINE friend Packet operator>>(Packet a, int bits) requires(!is_float) {
        return {FromParts(), hn::ShiftRightSame(a.part[P], bits)...};
    }
    TESSERA_INLINE friend Packet operator>>(Packet a, Packet bits) requires(!is_float) {
        return {FromParts(), hn::Shr(a.part[P], bits.part[P])...};
    }

    TESSERA_INLINE friend Mask operator==(Packet a, Packet b) {
        return {FromParts(), hn::Eq(a.part[P], b.part[P])...};
    }
    TESSERA_INLINE friend Mask operator!=(Packet a, Packet b) { return !(a == b); }
    TESSERA_INLINE friend Mask operator<(Packet a, Packet b) {
        return {FromParts(), hn::Lt(a.part[P], b.part[P])...};
    }
    TESSERA_INLINE friend Mask operator>(Packet a, Packet b) { return b < a; }
    TESSERA_INLINE friend Mask operator<=(Packet a, Packet b) {
        if constexpr (is_float) {
            return {FromParts(), hn::Le(a.part[P], b.part[P])...};
        } else {
            return !(b < a);
        }
    }
    TESSERA_INLINE friend Mask operator>=(Packet a, Packet b) { return b <= a; }

    /// `yes` in the lanes where the mask holds, `no` in the others.
    TESSERA_INLINE friend Packet select(Mask mask, Packet yes, Packet no) {
        return {FromParts(),
                hn::IfThenElse(hn::RebindMask(Tag<T>(), mask.part[P]), yes.part[P], no.part[P])...};
    }
    /// Where `a` is NaN, min and max give `b`, and clamp gives `low`.
    TESSERA_INLINE friend Packet min(Packet a, Packet b) {
        if constexpr (is_float && !min_is_a_select) return select(a < b, a, b);
        return {FromParts(), hn::Min(a.part[P], b.part[P])...};
    }
    TESSERA_INLINE friend Packet max(Packet a, Packet b) {
        if constexpr (is_float && !min_is_a_select) return select(a > b, a, b);
        return {FromParts(), hn::Max(a.part[P], b.part[P])...};
    }
    TESSERA_INLINE friend Packet clamp(Packet a, Packet low, Packet high) { return min(max(a, low), high); }
    TESSERA_INLINE friend Packet abs(Packet a) { return {FromParts(), hn::Abs(a.part[P])...}; }

    /// a * b + c, rounded once. The compiler is never allowed to fuse on its own.
    TESSERA_INLINE friend Packet fma(Packet a, Packet b, Packet c) requires is_float {
        return {FromParts(), hn::MulAdd(a.part[P], b.part[P], c.part[P])...};
    }
    TESSERA_INLINE friend Packet sqrt(Packet a) requires is_float {
        return {FromParts(), hn::Sqrt(a.part[P])...};
    }
    TESSERA_INLINE friend Packet floor(Packet a) requires is_float {
        return {FromParts(), hn::Floor(a.part[P])...};
    }
    TESSERA_INLINE friend Packet ceil(Packet a) requires is_float {
        return {FromParts(), hn::Ceil(a.part[P])...};
    }
    /// Halves go to the even neighbour.
    TESSERA_INLINE friend Packet round(Packet a) requires is_float {
        return {FromParts(), hn::Round(a.part[P])...};
    }

    TESSERA_INLINE friend Floats to_float(Packet a) requires(!is_float) {
        return {FromParts(), hn::ConvertTo(Tag<float>(), a.part[P])...};
    }
    /// Towards zero, saturating; NaN gives 0.
    TESSERA_INLINE friend Ints to_int(Packet a) requires is_float {
        const Packet number = select(a == a, a, 0);  // NOLINT(misc-redundant-expression): false for NaN
        return {FromParts(), hn::ConvertTo(Tag<std::int32_t>(), number.part[P])...};
    }
    /// Towards zero, for values that are known to fit: processors disagree about the others.
    TESSERA_INLINE friend Ints to_int_unchecked(Packet a) requires is_float {
        return {FromParts(), truncate(a.part[P])...};
    }
    /// The same bits as the other type.
    TESSERA_INLINE friend Ints as_int(Packet a) { return {FromParts(), a.part[P]...}; }
    TESSERA_INLINE friend Floats as_float(Packet a) { return {FromParts(), a.part[P]...}; }

    /// The nearest integer, for magnitudes below 2^22. Quicker than to_int.
    TESSERA_INLINE friend Ints round_to_int(Packet a) requires is_float {
        const Packet shift = rounding_shift;
        return as_int(a + shift) - as_int(shift);
    }
};

template <class T, int... P>
using PacketOf = Packet<T, std::integer_sequence<int, P...>>;
template <int Lanes>
using FloatN = Packet<float, Parts<Lanes>>;
template <int Lanes>
using IntN = Packet<std::int32_t, Parts<Lanes>>;
template <int Lanes>
using MaskN = PacketMask<Parts<Lanes>>;

}  // namespace simd

using Float = simd::FloatN<lane_count>;
using Int = simd::IntN<lane_count>;
using Mask = simd::MaskN<lane_count>;

/// For two plain numbers, which have no lane type to find the function by.
template <class A, class B>
requires std::is_arithmetic_v<A> && std::is_arithmetic_v<B> TESSERA_INLINE auto select(Mask mask, A yes,
                                                                                       B no) {
    using Result = std::conditional_t<std::is_integral_v<A> && std::is_integral_v<B>, Int, Float>;
    return select(mask, Result(yes), Result(no));
}

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
