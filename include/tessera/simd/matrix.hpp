// Mat2, Mat3 and Mat4: a matrix in each lane, by columns as in GLSL. glm matrices convert implicitly.
#pragma once

#include <glm/mat2x2.hpp>

#include <tessera/simd/componentwise.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

namespace simd {

/// Returns Result{make(0), ..., make(N - 1)}, with each index as a constant.
template <class Result, int N, class Make>
TESSERA_INLINE Result from_indices(Make make) {
    return [&]<int... I>(std::integer_sequence<int, I...>) __attribute__((always_inline)) {
        return Result{make(std::integral_constant<int, I>())...};
    }
    (std::make_integer_sequence<int, N>());
}

// A lambda of the index `i`, for from_indices.
#define TESSERA_AT_INDEX(i, ...) \
    [&](auto i) __attribute__((always_inline)) { return __VA_ARGS__; }

template <class T, int Rows>
concept Column = component_count<T>
== Rows && !is_dual<T>;

}  // namespace simd

template <int Columns, int Rows = Columns>
struct Mat : simd::FindsFunctions {
    std::array<Vec<Rows>, Columns> columns;

    Mat() = default;
    /// `Mat3(1)` is the identity.
    TESSERA_INLINE explicit Mat(Float diagonal)
        : Mat(generate([&](auto column, auto row)
                           __attribute__((always_inline)) { return column == row ? diagonal : Float(0); })) {}
    template <simd::Column<Rows>... Vectors>
    requires(sizeof...(Vectors) == Columns) TESSERA_INLINE Mat(const Vectors&... each)
        : columns{Vec<Rows>(each)...} {}
    /// Every element, a column at a time.
    template <simd::Column<1>... Scalars>
    requires(sizeof...(Scalars) == Columns * Rows) TESSERA_INLINE Mat(const Scalars&... each)
        : Mat(generate([elements = std::array{Float(each)...}](auto column, auto row)
                           __attribute__((always_inline)) { return elements[column * Rows + row]; })) {}
    TESSERA_INLINE Mat(const glm::mat<Columns, Rows, float>& m)
        : Mat(generate([&](auto column, auto row)
                           __attribute__((always_inline)) { return Float(m[column][row]); })) {}
    /// The top left of a larger matrix, or a smaller one within the identity.
    template <int OtherColumns, int OtherRows>
    TESSERA_INLINE explicit Mat(const Mat<OtherColumns, OtherRows>& m)
        : Mat(generate([&]<int C, int R>(std::integral_constant<int, C>, std::integral_constant<int, R>)
                           __attribute__((always_inline)) {
                               if constexpr (C < OtherColumns && R < OtherRows) {
                                   return simd::swizzle<R>(m[C]);
                               } else {
                                   return Float(C == R ? 1 : 0);
                               }
                           })) {}
    /// `Mat3(in.transform())` turns directions, and `Mat4(in.transform())` moves points too.
    template <std::same_as<Affine> Transform>
    TESSERA_INLINE explicit Mat(const Transform& t) : Mat(Mat<4, 3>(t.x, t.y, t.z, t.origin)) {}

    TESSERA_INLINE Vec<Rows>& operator[](int column) { return columns[column]; }
    TESSERA_INLINE const Vec<Rows>& operator[](int column) const { return columns[column]; }

    /// From a function of the column's and the row's index, which it gets as std::integral_constant.
    template <class Element>
    TESSERA_INLINE static Mat generate(Element element) {
        return simd::from_indices<Mat, Columns>(TESSERA_AT_INDEX(
            column, simd::from_indices<Vec<Rows>, Rows>(TESSERA_AT_INDEX(row, element(column, row)))));
    }
};

using Mat2 = Mat<2>;
using Mat3 = Mat<3>;
using Mat4 = Mat<4>;

namespace simd {

/// The lane matrix that a type converts to, or void.
template <class T>
struct LaneMatrix : std::type_identity<void> {};
template <int Columns, int Rows>
struct LaneMatrix<Mat<Columns, Rows>> : std::type_identity<Mat<Columns, Rows>> {};
template <glm::length_t Columns, glm::length_t Rows>
struct LaneMatrix<glm::mat<Columns, Rows, float>> : std::type_identity<Mat<Columns, Rows>> {};

template <class T>
concept Matrix = !std::is_void_v<typename LaneMatrix<T>::type>;
template <class T>
inline constexpr bool is_lane_matrix = std::same_as<typename LaneMatrix<T>::type, T>;

template <class T>
concept MatrixOperand = Matrix<T> ||(component_count<T> > 0 && !is_dual<T>);
/// A matrix with another, a vector or a scalar, at least one of them in lanes.
template <class A, class B>
concept MatrixOperands = (Matrix<A> || Matrix<B>)&&MatrixOperand<A>&& MatrixOperand<B> &&
                         (is_lane_matrix<A> || is_lane_matrix<B> || Operands<A> || Operands<B>);

template <class T>
TESSERA_INLINE auto in_lanes(const T& operand) {
    if constexpr (Matrix<T>) {
        return typename LaneMatrix<T>::type(operand);
    } else {
        return widened<component_count<T>>(operand);
    }
}

/// Applies a function to each pair of columns. A scalar stands for every column.
template <class Function, class A, class B>
TESSERA_INLINE auto by_column(Function f, const A& a, const B& b) {
    using Result = typename LaneMatrix<std::conditional_t<Matrix<A>, A, B>>::type;
    constexpr bool fits = (component_count<A> == 1 || component_count<B> == 1) || std::same_as<A, B>;
    static_assert(fits,
                  "This works element by element, on two matrices of one size or on a matrix and a scalar.");
    const auto column_of = []<class T>(const T& operand, int column) __attribute__((always_inline)) {
        if constexpr (Matrix<T>) {
            return operand[column];
        } else {
            return operand;
        }
    };
    if constexpr (fits) {
        return from_indices<Result, std::tuple_size_v<decltype(Result::columns)>>(
            TESSERA_AT_INDEX(i, f(column_of(a, i), column_of(b, i))));
    } else {
        return Result();
    }
}

#define TESSERA_BY_COLUMN(NAME, OP)                                                                          \
    template <class A, class B>                                                                              \
    requires MatrixOperands<A, B> TESSERA_INLINE auto NAME(const A& a, const B& b) {                         \
        return by_column(                                                                                    \
            [](const auto& u, const auto& v) __attribute__((always_inline)) { return u OP v; }, in_lanes(a), \
            in_lanes(b));                                                                                    \
    }
TESSERA_BY_COLUMN(operator+, +)
TESSERA_BY_COLUMN(operator-, -)
TESSERA_BY_COLUMN(operator/, /)
TESSERA_BY_COLUMN(matrix_comp_mult, *)
#undef TESSERA_BY_COLUMN

template <int Columns, int Rows>
TESSERA_INLINE Mat<Rows, Columns> transpose(const Mat<Columns, Rows>& m) {
    return Mat<Rows, Columns>::generate([&](auto column, auto row) __attribute__((always_inline)) {
        return swizzle<decltype(column)::value>(m[row]);
    });
}

/// The sum of the columns from `First` on, each times its component of `v`.
template <int First = 0, int Columns, int Rows, int N>
TESSERA_INLINE Vec<Rows> product(const Mat<Columns, Rows>& m, const Vec<N>& v) {
    static_assert(First > 0 || N == Columns,
                  "These sizes do not multiply. A 4 x 4 matrix takes Vec4(point, 1) or Vec4(direction, 0).");
    if constexpr (First == Columns - 1) {
        return m[First] * component_of<First>(v);
    } else {
        return fma(m[First], component_of<First>(v), product<First + 1>(m, v));
    }
}
template <int N, int Columns, int Rows>
TESSERA_INLINE Vec<Columns> product(const Vec<N>& row, const Mat<Columns, Rows>& m) {
    return product(transpose(m), row);
}
template <int Inner, int Rows, int Columns, int N>
TESSERA_INLINE Mat<Columns, Rows> product(const Mat<Inner, Rows>& a, const Mat<Columns, N>& b) {
    return from_indices<Mat<Columns, Rows>, Columns>(TESSERA_AT_INDEX(i, product(a, b[i])));
}

template <class A, class B>
requires MatrixOperands<A, B> TESSERA_INLINE auto operator*(const A& a, const B& b) {
    if constexpr (component_count<A> == 1 || component_count<B> == 1) {
        return matrix_comp_mult(a, b);
    } else {
        return product(in_lanes(a), in_lanes(b));
    }
}

template <int Columns, int Rows>
TESSERA_INLINE Mat<Columns, Rows> operator-(const Mat<Columns, Rows>& m) {
    return m * -1;
}
template <int Columns, int Rows>
TESSERA_INLINE Mat<Columns, Rows>& operator+=(Mat<Columns, Rows>& m, const auto& other) {
    return m = m + other;
}
template <int Columns, int Rows>
TESSERA_INLINE Mat<Columns, Rows>& operator-=(Mat<Columns, Rows>& m, const auto& other) {
    return m = m - other;
}
template <int Columns, int Rows>
TESSERA_INLINE Mat<Columns, Rows>& operator*=(Mat<Columns, Rows>& m, const auto& other) {
    return m = m * other;
}
template <int Columns, int Rows>
TESSERA_INLINE Mat<Columns, Rows>& operator/=(Mat<Columns, Rows>& m, const auto& other) {
    return m = m / other;
}

template <int Columns, int Rows>
TESSERA_INLINE Mat<Columns, Rows> select(Mask mask, const Mat<Columns, Rows>& yes,
                                         const Mat<Columns, Rows>& no) {
    return from_indices<Mat<Columns, Rows>, Columns>(TESSERA_AT_INDEX(i, select(mask, yes[i], no[i])));
}

template <class A, class B>
requires PlainOperands<A, B> TESSERA_INLINE auto outer_product(const A& column, const B& row) {
    using Result = Mat<component_count<B>, component_count<A>>;
    return from_indices<Result, component_count<B>>(
        TESSERA_AT_INDEX(i, column * component_of<decltype(i)::value>(row)));
}

template <int N>
TESSERA_INLINE Float determinant(const Mat<N>& m);

/// The determinant of what is left without one column and one row, with its sign in the expansion.
template <int Column, int Row, int N>
TESSERA_INLINE Float cofactor(const Mat<N>& m) {
    const auto left = [&]<int C, int R>(std::integral_constant<int, C>, std::integral_constant<int, R>)
        __attribute__((always_inline)) {
        return swizzle<(R < Row ? R : R + 1)>(m[C < Column ? C : C + 1]);
    };
    Float minor;
    if constexpr (N == 2) {
        minor = left(std::integral_constant<int, 0>(), std::integral_constant<int, 0>());
    } else {
        minor = determinant(Mat<N - 1>::generate(left));
    }
    return (Column + Row) % 2 == 0 ? minor : -minor;
}

template <int N>
TESSERA_INLINE Float determinant(const Mat<N>& m) {
    if constexpr (N == 2) {
        return fma(m[0].x, m[1].y, -(m[1].x * m[0].y));
    } else if constexpr (N == 3) {
        return dot(m[0], cross(m[1], m[2]));
    } else {
        return dot(m[0],
                   from_indices<Vec<N>, N>(TESSERA_AT_INDEX(row, cofactor<0, decltype(row)::value>(m))));
    }
}

/// A singular matrix gives infinities or NaN.
template <int N>
TESSERA_INLINE Mat<N> inverse(const Mat<N>& m) {
    const Mat<N> adjugate = Mat<N>::generate([&](auto column, auto row) __attribute__((always_inline)) {
        return cofactor<decltype(row)::value, decltype(column)::value>(m);
    });
    return adjugate * (1 / determinant(m));
}

#undef TESSERA_AT_INDEX

}  // namespace simd
}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
