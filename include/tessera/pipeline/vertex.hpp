#pragma once

#include <tessera/pipeline/detail/attributes.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

/// What a vertex function reads: one vertex in each lane, not all of them from the same instance.
/// Only what the function uses is fetched. What the mesh lacks reads as 0, and colour as 1.
class Vertex {
public:
    /// In the mesh's own space.
    [[nodiscard]] TESSERA_INLINE const Vec3& position() const { return position_; }
    [[nodiscard]] TESSERA_INLINE Vec3 normal() const {
        return facet_normal_ != nullptr ? *facet_normal_ : read(mesh().stored_normals(), 0).xyz();
    }
    [[nodiscard]] TESSERA_INLINE Vec4 tangent() const { return read(mesh().tangents(), 0); }
    [[nodiscard]] TESSERA_INLINE Vec2 uv() const { return read(mesh().uvs(), 0).xy(); }
    [[nodiscard]] TESSERA_INLINE Vec2 second_uv() const { return read(mesh().second_uvs(), 0).xy(); }
    [[nodiscard]] TESSERA_INLINE Vec4 color() const {
        if (mesh().srgb_colors().empty()) return read(mesh().stored_colors(), 1);
        const Int bytes =
            simd::gather1(reinterpret_cast<const std::int32_t*>(mesh().srgb_colors().data()), index_);
        const float* const linear = srgb_byte_table();
        return {simd::gather1(linear, bytes & 255), simd::gather1(linear, bytes >> 8 & 255),
                simd::gather1(linear, bytes >> 16 & 255), to_float(bytes >> 24 & 255) / 255};
    }

    /// The instance's transform, from the mesh's space to the world.
    [[nodiscard]] TESSERA_INLINE const Affine& transform() const { return transform_; }
    [[nodiscard]] TESSERA_INLINE Vec3 world_position() const { return transform_.point(position_); }
    /// Of unit length.
    [[nodiscard]] TESSERA_INLINE Vec3 world_normal() const { return transform_.normal(normal()); }
    [[nodiscard]] TESSERA_INLINE Vec4 world_tangent() const {
        const Vec4 own = tangent();
        return {normalize(transform_.direction(own.xyz())), own.w * transform_.handedness()};
    }

    /// A member of the struct given to Mesh::set_attribute: `in.attribute(&Leaf::stiffness)`.
    /// Throws Error if the mesh has no such attribute.
    template <class Struct, class Member>
    [[nodiscard]] TESSERA_INLINE auto attribute(Member Struct::*member) const {
        const std::span<const Struct> values = mesh().attribute<Struct>();
        if (values.empty()) detail::throw_missing_attribute("mesh");
        return detail::gather_member(values.data(), member, index_);
    }
    /// A member of the instance struct given to Pass::draw: `in.instance(&Tree::tint)`.
    /// Throws Error if the instances are of another type.
    template <class Struct, class Member>
    [[nodiscard]] TESSERA_INLINE auto instance(Member Struct::*member) const {
        return detail::gather_instance_member(draw_.instances, member, instance_);
    }

    [[nodiscard]] TESSERA_INLINE Int index() const { return index_; }
    [[nodiscard]] TESSERA_INLINE Int instance_index() const { return instance_; }
    [[nodiscard]] const Mesh& mesh() const { return *draw_.mesh; }
    [[nodiscard]] const View& view() const { return projection_.view; }
    /// As View::eye.
    [[nodiscard]] const glm::vec4& eye() const { return projection_.eye; }

    enum class Purpose : bool { position, varyings };

    TESSERA_INLINE Vertex(Purpose purpose, const detail::Draw& draw, const detail::Projection& projection,
                          const Affine& transform, Int instance, Int index, const Vec3& position,
                          const Vec3* facet_normal = nullptr)
        : position_(position),
          index_(index),
          instance_(instance),
          transform_(transform),
          facet_normal_(facet_normal),
          draw_(draw),
          projection_(projection),
          purpose_(purpose) {}

private:
    template <class Element>
    [[nodiscard]] TESSERA_INLINE Vec4 read(std::span<const Element> values, float fallback) const {
        if (values.empty()) return Vec4(fallback);
        const Int word = index_ * Element::length();
        if (purpose_ == Purpose::varyings) return detail::gather_floats(values.data(), word);
        // In the position stage most attributes go unused. These gathers are slower than gather_floats, but
        // GCC drops them when they are unused, whereas it keeps a call that returns so large a value.
        const float* first = &values[0].x;
        return {simd::gather1(first, word), simd::gather1(first + 1, word), simd::gather1(first + 2, word),
                simd::gather1(first + 3, word)};
    }

    Vec3 position_;
    Int index_;
    Int instance_;
    const Affine& transform_;
    const Vec3* facet_normal_;
    const detail::Draw& draw_;
    const detail::Projection& projection_;
    Purpose purpose_;
};

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
