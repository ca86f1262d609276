// Reading members of the user's own structs into lanes.
#pragma once

#include <tessera/pipeline/detail/draw.hpp>

#pragma GCC visibility push(default)
namespace tessera::detail::inline TESSERA_ISA {

/// float gives Float, 32-bit integers give Int, and glm vectors give Vec2, Vec3 or Vec4.
template <class Member>
TESSERA_INLINE auto gather_as(const Member* first, Int word) {
    if constexpr (std::is_same_v<Member, float>) {
        return simd::gather1(first, word);
    } else if constexpr (std::is_same_v<Member, std::int32_t> || std::is_same_v<Member, std::uint32_t>) {
        return simd::gather1(reinterpret_cast<const std::int32_t*>(first), word);
    } else if constexpr (std::is_same_v<Member, glm::vec2>) {
        return Vec2(simd::gather1(&first->x, word), simd::gather1(&first->y, word));
    } else if constexpr (std::is_same_v<Member, glm::vec3>) {
        return Vec3(simd::gather1(&first->x, word), simd::gather1(&first->y, word),
                    simd::gather1(&first->z, word));
    } else {
        static_assert(
            std::is_same_v<Member, glm::vec4>,
            "Shaders can read members of type float, int32_t, uint32_t, glm::vec2, glm::vec3 and glm::vec4.");
        return gather_floats(first, word);
    }
}

template <class Struct, class Member>
TESSERA_INLINE auto gather_member(const Struct* array, Member Struct::*member, Int index) {
    return gather_as(&(array->*member), index * int(sizeof(Struct) / 4));
}

template <class Struct, class Member>
TESSERA_INLINE auto gather_instance_member(const InstanceList& instances, Member Struct::*member, Int index) {
    if (*instances.type != typeid(Struct)) throw_missing_attribute("instances");
    return gather_member(reinterpret_cast<const Struct*>(instances.first), member, index);
}

}  // namespace tessera::detail::inline TESSERA_ISA

namespace tessera::inline TESSERA_ISA {

/// Lane i is array[index[i]], for an array of floats, 32-bit integers or glm vectors that a shader points to.
/// Every lane's index must be valid.
template <class Element>
TESSERA_INLINE auto gather(const Element* array, Int index) {
    return detail::gather_as(array, index * int(sizeof(Element) / 4));
}

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
