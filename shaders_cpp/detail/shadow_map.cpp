#include <algorithm>
#include <cmath>

#include <glm/matrix.hpp>

#include <tessera/shaders/detail/shadow_map.hpp>

namespace tessera::inline TESSERA_ISA {

float normal_offset_texels(const ShadowSettings& settings) {
    // A disc that does not follow the receiver's slope must be lifted clear of it as a whole.
    const bool is_level_disc = settings.disc_radius > 0 && !settings.receiver_plane.value_or(true);
    return settings.normal_offset * ((is_level_disc ? settings.disc_radius : float(settings.pcf) / 2) + 1);
}

int guard_texels(const ShadowSettings& settings) {
    // A penumbra spreads one reach past its caster.
    // In a cube's corner, the offset spans up to 2.5 times its length.
    const int reach = SoftFilter::reach_of(settings);
    return reach + std::max(reach, int(std::ceil(3 * normal_offset_texels(settings))));
}

ShadowMap::ShadowMap(const Texture& texture, const View& view, const Rect& drawn,
                     const ShadowSettings& settings, const SoftFilter* soft, float extra_offset)
    : depths_(&texture),
      soft_(soft),
      origin_(glm::inverse(glm::dmat4(view.world_to_view))[3]),
      perspective_(!view.is_orthographic()),
      pcf_(settings.pcf),
      extra_offset_(extra_offset),
      guard_(float(guard_texels(settings)) / float(texture.width())),
      bias_(settings.bias),
      backwards_(glm::transpose(view.world_to_view)[2]) {
    const glm::dmat4 clip_to_texture(0.5, 0, 0, 0, 0, -0.5, 0, 0, 0, 0, 1, 0, 0.5, 0.5, 0, 1);
    const glm::dmat4 to_texture =
        clip_to_texture * glm::dmat4(view.view_to_clip) * glm::dmat4(glm::dmat3(view.world_to_view));
    to_texture_ = to_texture;
    plane_to_texture_ = glm::transpose(glm::inverse(to_texture));

    const glm::vec2 size(texture.size());
    const glm::vec2 texel = 2.0f / (glm::vec2(view.view_to_clip[0][0], view.view_to_clip[1][1]) * size);
    texel_ = std::max(texel.x, texel.y);
    normal_offset_ = normal_offset_texels(settings) * texel_;

    // At the texture's own border, sample_compare treats the outside as lit, texel by texel.
    const float reach = soft != nullptr ? float(SoftFilter::reach_of(settings)) : float(pcf_) / 2 + 1;
    const float beyond = soft != nullptr ? -reach : reach;
    const glm::vec2 first(drawn.x, drawn.y);
    const glm::vec2 end(drawn.right(), drawn.bottom());
    low_ = glm::mix(first + reach, first - beyond, glm::equal(first, glm::vec2(0))) / size;
    high_ = glm::mix(end - reach, end + beyond, glm::equal(end, size)) / size;
}

// A plane stays a plane under projection, so the receiver's depth is linear in the map's coordinates.
TESSERA_INLINE Vec2 ShadowMap::depth_slope(const Vec3& p, const Vec3& normal) const {
    const Vec4 plane = plane_to_texture_ * Vec4(normal, -dot(normal, p));
    return clamp(plane.xy() * (-1 / max(plane.z * depths_->width(), 1e-30f)), -1, 1);
}

Float ShadowMap::visibility(const Vec3& position, const Vec3& normal, Mask wanted) const {
    const Vec3 ray = position - origin_;
    const Float distance = perspective_ ? length(ray) : Float(1);
    Vec3 moved = fma(normal, fma(distance, normal_offset_, extra_offset_), ray);
    if (bias_ != ShadowBias{}) {
        const Vec3 to_light = perspective_ ? ray / -distance : Vec3(backwards_);
        const Float cosine = clamp(dot(normal, to_light), 1e-3f, 1);
        Float texels = fma(sqrt(1 - square(cosine)) / cosine, bias_.slope, bias_.constant);
        if (bias_.clamp > 0) texels = min(texels, bias_.clamp);
        moved = fma(to_light, texels * distance * texel_, moved);
    }
    const Vec3 point = project(moved);
    if (soft_ == nullptr) return compare(point, pcf_, wanted);
    const Vec2 slope = soft_->follows_receiver() ? depth_slope(moved, normal) : Vec2(0);
    return soft_->visibility(point, slope, wanted & covers(point));
}

Vec3 ShadowMap::tint(const Vec3& position, const Vec3& normal) const {
    if (!is_tinted()) return Vec3(1);
    const Vec3 ray = position - origin_;
    const Vec2 uv = project(ray).xy();
    const Mask covered =
        (uv.x >= tint_.low.x) & (uv.x <= tint_.high.x) & (uv.y >= tint_.low.y) & (uv.y <= tint_.high.y);
    if (none(covered)) return Vec3(1);
    const Vec4 glass = sample_level(*tint_.texture, uv, 0, Sampler::bilinear(Wrap::clamp));
    const Mask has_glass = covered & (glass.w > 0);
    if (none(has_glass)) return Vec3(1);

    // Glass would tint itself, unless it is moved towards the light by as much as it rises within reach.
    constexpr float steepest = 4;
    const Float distance = perspective_ ? length(ray) : Float(1);
    const Vec3 to_light = perspective_ ? ray / -distance : Vec3(backwards_);
    const Float slope =
        min(length(cross(normal, to_light)) / max(abs(dot(normal, to_light)), 1e-6f), steepest);
    const Float lift = fma(distance * texel_, fma(slope, tint_.reach, 1), extra_offset_);
    return select(has_glass & (project(fma(to_light, lift, ray)).z < glass.w), glass.rgb(), Vec3(1));
}

}  // namespace tessera::inline TESSERA_ISA
