// A light's shadow: which of its maps a point reads.
#pragma once

#include <span>

#include <tessera/shaders/detail/shadow_map.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

class Shadow {
public:
    enum class Layout : std::uint8_t {
        single,
        cube,      ///< Six maps that look along +X, -X, +Y, -Y, +Z and -Z.
        cascades,  ///< The finest first. A point reads the first that covers it.
    };
    /// The share of a cascade's width, at each edge, over which it gives way to the next.
    static constexpr float cascade_blend = 0.06f;

    /// No shadow.
    Shadow() = default;
    /// It points to the maps.
    explicit Shadow(std::span<const ShadowMap> maps, Layout layout = Layout::single)
        : maps_(maps), layout_(layout), is_plain_(layout == Layout::single && maps[0].is_plain()) {}

    explicit operator bool() const { return !maps_.empty(); }
    [[nodiscard]] std::span<const ShadowMap> maps() const { return maps_; }

    /// The share of the light that reaches a point `distance` from it. Only the lanes that are `wanted` get a
    /// valid answer.
    [[nodiscard]] TESSERA_INLINE Float visibility(const Vec3& position, const Vec3& normal, Float distance,
                                                  Mask wanted = true) const {
        if (is_plain_) [[likely]]
            return maps_[0].plain_visibility(position, normal, distance, wanted);
        return any_visibility(position, normal, wanted);
    }

    /// Whether it has glass in it.
    [[nodiscard]] bool is_tinted() const;
    /// As ShadowMap::tint.
    [[nodiscard]] Vec3 tint(const Vec3& position, const Vec3& normal) const;

private:
    [[nodiscard]] Float any_visibility(const Vec3& position, const Vec3& normal, Mask wanted) const;

    std::span<const ShadowMap> maps_;
    Layout layout_ = Layout::single;
    bool is_plain_ = false;
};

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
