// What makes a class a shader. docs/writing-shaders.md is the guide.
//
//   struct Varyings { ... };                                    see varyings.hpp
//   Vec3 vertex(const Vertex& in, Varyings& out) const;         a world position, or a Vec4 in clip space
//   void per_triangle(std::array<Varyings, 3>& corners) const;  optional; may change all three at once
//   Vec4 fragment(const Fragment<Varyings>& in) const;          optional; or a struct: see outputs.hpp
//   Mask coverage(const Fragment<Varyings>& in) const;          optional; false cuts the pixel out
//   float max_displacement;                                     optional; allows culling
//
// The functions must be pure: they run on many threads, in any order, and more than once for the same input.
#pragma once

#include <array>
#include <concepts>

#include <tessera/pipeline/fragment.hpp>
#include <tessera/pipeline/vertex.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

template <class T>
concept Position = std::same_as<T, Vec3> || std::same_as<T, Vec4>;

template <class S>
concept HasVertexFunction = requires(const S shader, const Vertex& in, typename S::Varyings& out) {
    { shader.vertex(in, out) } -> Position;
};

template <class S>
concept HasTriangleFunction = requires(const S shader, std::array<typename S::Varyings, 3>& corners) {
    shader.per_triangle(corners);
};

template <class S>
concept HasFragmentFunction = requires(const S shader, const Fragment<typename S::Varyings>& in) {
    shader.fragment(in);
};

template <class S>
concept HasCoverageFunction = requires(const S shader, const Fragment<typename S::Varyings>& in) {
    { shader.coverage(in) } -> std::same_as<Mask>;
};

/// The farthest that `vertex` moves a vertex from Vertex::world_position(), in world units.
template <class S>
concept HasDisplacementBound = requires(const S shader) {
    { shader.max_displacement } -> std::convertible_to<float>;
};

}  // namespace tessera::inline TESSERA_ISA

namespace tessera::detail::inline TESSERA_ISA {

template <class S>
concept NamesFragment = requires {
    &S::fragment;
};
template <class S>
concept NamesPerTriangle = requires {
    &S::per_triangle;
};
template <class S>
concept NamesCoverage = requires {
    &S::coverage;
};

}  // namespace tessera::detail::inline TESSERA_ISA

namespace tessera::inline TESSERA_ISA {

template <class S>
concept Shader = std::copy_constructible<S> && HasVertexFunction<S> &&
    (HasFragmentFunction<S> || !detail::NamesFragment<S>)&&(HasCoverageFunction<S> ||
                                                            !detail::NamesCoverage<S>);

/// Says in words why a class is not a Shader.
template <class S>
consteval bool check_shader() {
    static_assert(
        requires { typename S::Varyings; },
        "A shader declares `struct Varyings { ... };`, or `using Varyings = NoVaryings;`.");
    static_assert(HasVertexFunction<S>,
                  "A shader needs `Vec3 vertex(const Vertex& in, Varyings& out) const`, returning a world "
                  "position (or a Vec4 in clip space). Is it const?");
    static_assert(HasFragmentFunction<S> || !detail::NamesFragment<S>,
                  "A fragment function is `Vec4 fragment(const Fragment<Varyings>& in) const`. Is it const?");
    static_assert(HasCoverageFunction<S> || !detail::NamesCoverage<S>,
                  "A coverage function is `Mask coverage(const Fragment<Varyings>& in) const`. Is it const?");
    static_assert(
        HasTriangleFunction<S> || !detail::NamesPerTriangle<S>,
        "A triangle function is `void per_triangle(std::array<Varyings, 3>& corners) const`. Is it const?");
    static_assert(std::copy_constructible<S>, "A pass keeps a copy of the shader, so it must be copyable.");
    return Shader<S>;
}

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
