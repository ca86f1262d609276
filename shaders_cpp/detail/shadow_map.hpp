// Williams, "Casting Curved Shadows on Curved Surfaces" (1978): a point is lit if nothing that the light saw
// in its direction is closer. A texel holds one depth for a whole patch, so a surface would shadow itself in
// stripes ("acne") unless the receiver is first moved clear of it.
#pragma once

#include <tessera/pipeline/pass_runner.hpp>
#include <tessera/shaders/detail/shadow_reads.hpp>
#include <tessera/shaders/detail/soft_filter.hpp>
#include <tessera/shaders/light.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

/// How far a receiver moves along its normal, in texels.
float normal_offset_texels(const ShadowSettings& settings);

/// The texels at each edge of a map that must lie beyond what it covers, for the filter and the offset.
/// The plain filter on a single map needs none.
int guard_texels(const ShadowSettings& settings);

/// What glass does to the light of a shadow map, in a smaller texture with the same view.
struct ShadowTint {
    /// The share of light that gets through all the glass, and in alpha the depth of the first glass.
    /// Null if there is none.
    const Texture* texture = nullptr;
    /// The texture coordinates between which it can be read.
    glm::vec2 low{0}, high{0};
    /// How far from a point its lookup can find glass, in texels of the shadow map.
    float reach = 0;
};

/// A depth texture drawn from a light, and what is needed to look a point up in it.
class ShadowMap {
public:
    /// `view` and `drawn` are the view and area of the pass that drew the texture. Points outside that area
    /// are lit. If SoftFilter::is_needed(settings), `soft` must be a filter of this texture. Both must
    /// outlive the map. `extra_offset` is a length in the world, which is added to the normal offset.
    ShadowMap(const Texture& texture, const View& view, const Rect& drawn, const ShadowSettings& settings,
              const SoftFilter* soft = nullptr, float extra_offset = 0);

    /// While `reads` is not null, lookups are only noted there, and every point is lit. Not for a soft
    /// filter.
    void note_reads_in(ShadowReads* reads) { reads_ = reads; }

    void set_tint(const ShadowTint& tint) { tint_ = tint; }
    [[nodiscard]] bool is_tinted() const { return tint_.texture != nullptr; }
    /// The share of each colour that glass lets through to a point. The normal is zero in the air.
    [[nodiscard]] Vec3 tint(const Vec3& position, const Vec3& normal) const;

    [[nodiscard]] const glm::vec3& origin() const { return origin_; }
    /// Whether it has a box filter and no bias but the normal offset.
    [[nodiscard]] bool is_plain() const { return soft_ == nullptr && bias_ == ShadowBias{}; }

    /// The share of the light that reaches a point. Only the lanes that are `wanted` get a valid answer.
    [[nodiscard]] Float visibility(const Vec3& position, const Vec3& normal, Mask wanted) const;

    /// The same, more quickly, if is_plain(). `distance` is from the light.
    [[nodiscard]] TESSERA_INLINE Float plain_visibility(const Vec3& position, const Vec3& normal,
                                                        Float distance, Mask wanted = true) const {
        const Float offset = fma(perspective_ ? distance : Float(1), normal_offset_, extra_offset_);
        return compare(project(fma(normal, offset, position - origin_)), pcf_, wanted);
    }

    /// One bilinear comparison, for a point in the air.
    [[nodiscard]] TESSERA_INLINE Float visibility_in_air(const Vec3& position) const {
        return compare(project(position - origin_), 1, true);
    }

    /// How far a point is inside the map's guard texels, as a share of the width between them.
    [[nodiscard]] TESSERA_INLINE Float inset_of(const Vec3& position) const {
        const Vec2 off_center = abs(project(position - origin_).xy() - 0.5f);
        return fma(max(off_center.x, off_center.y), -1 / (1 - 2 * guard_), 0.5f);
    }

private:
    /// From the world, less the origin, to texture coordinates and depth.
    [[nodiscard]] TESSERA_INLINE Vec3 project(const Vec3& p) const {
        const auto row = [&](int i) {
            return fma(p.x, to_texture_[0][i],
                       fma(p.y, to_texture_[1][i], fma(p.z, to_texture_[2][i], to_texture_[3][i])));
        };
        const Vec3 point(row(0), row(1), row(2));
        return perspective_ ? point * (1 / max(row(3), 0)) : point;
    }
    [[nodiscard]] TESSERA_INLINE Mask covers(const Vec3& point) const {
        return (point.x >= low_.x) & (point.x <= high_.x) & (point.y >= low_.y) & (point.y <= high_.y);
    }
    [[nodiscard]] TESSERA_INLINE Float compare(const Vec3& point, int box, Mask wanted) const {
        const Mask covered = covers(point);
        if (none(covered)) return 1;
        if (reads_ != nullptr) [[unlikely]] {
            reads_->note({point.xy(), max(point.z, 0)}, covered & wanted);
            return 1;
        }
        return select(covered, sample_compare(*depths_, point.xy(), max(point.z, 0), box), 1);
    }
    [[nodiscard]] Vec2 depth_slope(const Vec3& p, const Vec3& normal) const;

    const Texture* depths_;
    const SoftFilter* soft_;
    ShadowReads* reads_ = nullptr;
    glm::vec3 origin_;
    glm::mat4 to_texture_;
    bool perspective_;
    int pcf_;
    /// Lengths in the world; in perspective, per unit of distance from the light.
    float texel_, normal_offset_;
    float extra_offset_;
    /// The texture coordinates whose whole filter was drawn.
    glm::vec2 low_, high_;
    float guard_;
    ShadowBias bias_;
    glm::vec3 backwards_;
    /// Takes a plane's coefficients from the world, less the origin, to the texture.
    glm::mat4 plane_to_texture_;
    ShadowTint tint_;
};

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
