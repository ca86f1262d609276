#include "photo/directions.hpp"

#include <tessera/shaders/microfacets.hpp>

#include "photo/sequence.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

VisibleFacets facets_of(const Scattering::Gloss& lobe, const Vec3& to_eye) {
    Axes axes = Axes::about(lobe.normal);
    const Mask is_brushed = lobe.anisotropy > 0;
    if (any(is_brushed)) {
        axes.x = select(is_brushed, lobe.tangent, axes.x);
        axes.y = select(is_brushed, cross(lobe.normal, lobe.tangent), axes.y);
    }
    const Float alpha = ggx_alpha(lobe.roughness);
    return {axes, {mix(alpha, 1, square(lobe.anisotropy)), alpha}, to_eye};
}

}  // namespace

VisibleFacets::VisibleFacets(const Axes& axes, const Vec2& alpha, const Vec3& to_eye)
    : axes_(axes),
      alpha_(alpha),
      to_eye_(dot(to_eye, axes.x), dot(to_eye, axes.y), view_cosine(axes.z, to_eye)) {}

// Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps" (2023).
Vec3 VisibleFacets::sample(const Vec2& numbers) const {
    const Vec3 stretched = normalize(Vec3(to_eye_.xy() * alpha_, to_eye_.z));
    const Float height = mix(1, -stretched.z, numbers.x);
    const Vec3 on_cap = stretched + Vec3(point_on_disc({max(1 - square(height), 0), numbers.y}), height);
    return normalize(axes_.to_world({on_cap.xy() * alpha_, max(on_cap.z, 1e-6f)}));
}

Float VisibleFacets::reflection_density(const Vec3& direction) const {
    const Vec3 halfway = axes_.from_world(direction) + to_eye_;
    const Vec3 stretched(halfway.xy() / alpha_, halfway.z);
    const Float peak = dot(halfway, halfway) / max(dot(stretched, stretched), 1e-30f);
    const Float seen_area = to_eye_.z + length(Vec3(to_eye_.xy() * alpha_, to_eye_.z));
    return select(halfway.z > 0, square(peak) / (2 * pi * alpha_.x * alpha_.y * seen_area), 0);
}

LobeMixture::LobeMixture(const Scattering& scattering, const Vec3& normal, const Vec3& to_eye)
    : normal_(normal), to_eye_(to_eye), gloss_facets_(facets_of(scattering.gloss, to_eye)) {
    // Roots give a weak gloss more than its share of the rays, since it may mirror something bright.
    const auto weight = [](Float share) { return sqrt(max(share, 0)); };
    const Vec4 weights(weight(scattering.matte) + 1e-6f, weight(scattering.translucent),
                       weight(scattering.gloss.share), weight(scattering.coat.share));
    const Vec4 chances = weights * (1 / dot(weights, Vec4(1)));
    matte_ = chances.x;
    translucent_ = chances.y;
    gloss_ = chances.z;
    coat_ = chances.w;
    if (any(coat_ > 0)) coat_facets_ = facets_of(scattering.coat, to_eye);
}

Vec3 LobeMixture::sample(const Vec2& numbers) const {
    const Float number = numbers.x;
    const Float glossy = gloss_ + coat_;
    const Mask is_gloss = number < gloss_, is_coat = (!is_gloss) & (number < glossy);
    const Mask is_behind = (number >= glossy) & (number < glossy + translucent_);

    const Float rest = select(is_behind, reused(number, glossy, translucent_),
                              reused(number, glossy + translucent_, matte_));
    const Float height = sqrt(1 - rest);
    Vec3 direction =
        Axes::about(normal_).to_world({point_on_disc({rest, numbers.y}), select(is_behind, -height, height)});
    const auto mirror_in = [&](const VisibleFacets& facets, Mask chosen, Float start, Float chance) {
        if (none(chosen)) return;
        const Vec3 facet = facets.sample({reused(number, start, chance), numbers.y});
        direction = select(chosen, reflect(-to_eye_, facet), direction);
    };
    mirror_in(gloss_facets_, is_gloss, 0, gloss_);
    mirror_in(coat_facets_, is_coat, gloss_, coat_);
    return normalize(direction);
}

Float LobeMixture::density(const Vec3& direction) const {
    const Float cosine = dot(normal_, direction);
    Float sum = max(cosine * matte_, -cosine * translucent_) * (1 / pi);
    sum = fma(gloss_facets_.reflection_density(direction), gloss_, sum);
    if (any(coat_ > 0))
        sum = select(coat_ > 0, fma(coat_facets_.reflection_density(direction), coat_, sum), sum);
    return sum;
}

}  // namespace tessera::detail::inline TESSERA_ISA
