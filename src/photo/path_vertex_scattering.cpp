// Light that a model scatters: shadow rays to the lamps, the sky and what glows, and one bounce.
#include "photo/directions.hpp"
#include "photo/path_vertex.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// A shadow ray is not always cast for less light than this, after exposure, or for less than the second
/// number's share of what a surface that the camera sees is expected to reflect.
constexpr float faint_light = 0.01f;
constexpr float faint_share = 0.2f;
/// A direction that was aimed with a lower density belongs to a lobe too wide to show refraction.
constexpr float wide_lobe_density = 3;

}  // namespace

float PathVertex::least_guide_light() const { return 0.05f / world_.gain; }

void PathVertex::scatter(ModelBsdf& bsdf, Mask lanes) {
    const Scattering& lobes = bsdf.scattering();
    const LobeMixture mixture(lobes, surface_.normal, -in_.direction);
    const Vec3 share = in_.throughput * model_share_;
    // Polished metal shows an image, which the path goes on to see.
    const Mask is_mirror =
        Mask(is_seen_ && !batch_.has_glass) & (lobes.gloss.roughness <= sharp_roughness) &
        (lobes.matte + lobes.translucent + lobes.coat.share + lobes.gloss.anisotropy < 0.01f) &
        (max_component(share) * lobes.gloss.share > faint_throughput) & (in_.surfaces < max_surfaces);
    least_light_ = faint_light / world_.gain;
    shadow_roulette_ = point_.pair(Use::roulette).y;
    if (is_seen_) add_guide(bsdf, share, lanes, is_mirror);
    const Int state = (in_.state & int(ignores_refraction)) | flag_where(in_.bounces > 0, is_limited) |
                      flag_where(in_.blur > sharp_roughness, is_limited);

    if (world_.lamps.count() > 0) gather_lamps(bsdf, share, state, lanes);
    const auto gather_light = [&](const SampledLight& light, Int flags) {
        const Float density = mixture.density(light.direction);
        const Float weight = mis_weight(light.density, density) / (pi * light.density);
        const Vec3 reflected = bsdf.reflected_from(light.direction) * light.radiance * share * weight;
        cast(light.direction, light.reach, reflected,
             state | flags | flag_where(density < wide_lobe_density, ignores_refraction), bsdf,
             lanes & (!is_mirror) & (light.density > 0));
    };
    if (world_.sky.has_bright_parts())
        gather_light(world_.sky.sample(point_.pair(Use::sky)), int(ends_at_sky));
    if (!world_.emitters.empty()) {
        SampledLight light = world_.emitters.sample(origin_on_side(1), point_.pair(Use::emitter));
        light.density = select(is_turned(light.direction, bsdf), 0, light.density);
        gather_light(light, 0);
    }

    const Vec3 direction = mixture.sample(point_.pair(Use::bounce));
    const Float density = max(mixture.density(direction), 1e-12f);
    // A model that is not physically based may reflect more than it receives.
    const Vec3 weight = min(bsdf.reflected_from(direction) * (1 / (pi * density)), 8);
    Paths out = onwards(by_model, on_side(direction, side_of(direction, bsdf)));
    out.throughput = share * weight * boosts_[by_model];
    out.sky = world_.sky.radiance(direction) *
              select(is_mirror, 1, mis_weight(density, world_.sky.density(direction)));
    out.clear = 0;
    out.density = select(is_mirror | is_turned(direction, bsdf), delta_density, density);
    out.travelled = 0;
    out.spread = max(in_.spread, min(0.05f * inversesqrt(density), 0.05f));
    out.bounces += select(is_mirror, 0, 1);
    out.state = select(
        is_mirror, int(PathKind::seen),
        state | int(PathKind::scattered) | flag_where(density < wide_lobe_density, ignores_refraction));
    // A dark surface shows only what it reflects, however faint, but glass also shows what lies behind
    // it.
    const Float importance = select(max_component(glass_share_) > 0.25f, max_component(out.throughput),
                                    max_component(in_.throughput));
    const Float chance =
        select(in_.bounces > 0, min(max_component(weight), 0.9f), importance / faint_throughput);
    send(out, select(is_mirror, 1, chance), lanes & takes_[by_model]);
}

void PathVertex::add_guide(ModelBsdf& bsdf, const Vec3& share, Mask lanes, Mask is_mirror) {
    Vec3 guess = bsdf.reflected_under(world_.guide_lighting);
    if (!batch_.staged->needs.environment && world_.sky.surroundings() != nullptr)
        guess = fma(world_.sky.surroundings()->irradiance(surface_.position, surface_.normal),
                    surface_.albedo, guess);
    const Vec3 tint = surface_.albedo * (1 - max_component(bsdf.transmission().share)) + 0.04f;
    guess = select(is_mirror, Vec3(0.01f * least_guide_light()), fma(tint, least_guide_light(), guess));
    wave_.add_light(Layer::guide, in_.sample, 0, guess * share, 0, lanes);
    least_light_ = max(least_light_, max_component(guess * share) * faint_share);
}

void PathVertex::gather_lamps(ModelBsdf& bsdf, const Vec3& share, Int state, Mask lanes) {
    const Lamps& lamps = world_.lamps;
    const auto gather = [&](const LampLight& lamp, const Vec2& numbers, Int flags) {
        const Mask shines = lanes & (max_component(lamp.color + lamp.highlight_color) > 0);
        if (none(shines)) return;
        cast(shadow_direction(lamp, numbers), lamp.reach, bsdf.reflected_from(lamp) * share,
             state | flags | int(ignores_refraction | ends_at_lamp), bsdf, shines);
    };
    const Vec2 numbers = point_.pair(Use::lamp);
    if (lamps.count() == 1 || (is_seen_ && lamps.are_few())) {
        for (std::size_t i = 0; i < lamps.count(); ++i)
            gather(lamps.light_of(i, surface_.position), numbers,
                   is_seen_ && !lamps.is_soft(i) ? int(is_exact) : 0);
        return;
    }
    const Float behind = select(bsdf.scattering().translucent > 0, 1.0f, 0.0f);
    const Float total = lamps.total_light(surface_.position, surface_.normal, behind);
    gather(lamps.choose(surface_.position, surface_.normal, behind, total, numbers.x),
           {fract(numbers.x * float(lamps.count())), numbers.y}, 0);
}

Float PathVertex::side_of(const Vec3& direction, const ModelBsdf& bsdf) const {
    return select((dot(direction, surface_.normal) < 0) & (bsdf.scattering().translucent > 0), -1.0f, 1.0f);
}

Mask PathVertex::is_turned(const Vec3& direction, const ModelBsdf& bsdf) const {
    return dot(direction, hit_.face_normal) * side_of(direction, bsdf) < 0;
}

void PathVertex::cast(const Vec3& direction, Float reach, const Vec3& light, Int state, const ModelBsdf& bsdf,
                      Mask lanes) {
    const Float side = side_of(direction, bsdf);
    const Float chance = select(has_flag(state, is_exact), 1, min(max_component(light) / least_light_, 1));
    wave_.cast({origin_on_side(side), on_side(direction, side), reach, light * (1 / chance), 0, state,
                in_.sample, point_.after(way_count)},
               lanes & (shadow_roulette_ < chance));
}

}  // namespace tessera::detail::inline TESSERA_ISA
