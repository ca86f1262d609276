// Paths through glass and off mirrors: refraction, dispersion and absorption.
#include "photo/path_vertex.hpp"

namespace tessera::detail::inline TESSERA_ISA {

Mask PathVertex::leaves_glass(const ModelBsdf& bsdf) const {
    return is_inside_ & (max_component(bsdf.transmission().share) > 0);
}

Float PathVertex::left_by_lens(const Transmission& glass) const {
    const Mask has_crossed = has_flag(in_.state, ends_at_lamp) & (dot(in_.sky, in_.sky) > 0);
    const Float turn = distance(in_.sky, surface_.vertex_normal) * std::abs(glass.ior - 1);
    return select(has_crossed, mix(1, 0.3f, smoothstep(0.05f, 0.6f, turn)), 1);
}

Vec3 PathVertex::absorption_of(const Transmission& glass) {
    return log2(max(Vec3(glass.attenuation_color), 1e-6f)) * (-1 / glass.attenuation_distance);
}

Vec3 PathVertex::left_after_absorption(const ModelBsdf& bsdf) const {
    const Vec3 absorption =
        is_volume_ ? select(is_inside_, absorption_of(bsdf.transmission()), in_.absorption) : in_.absorption;
    if (none(max_component(absorption) > 0)) return Vec3(1);
    const Vec3 halvings = absorption * hit_.distance;
    return per_component([](Float x) { return select(x < 40, exp2(-x), 0); }, halvings);
}

void PathVertex::pass_glass(const Transmission& glass) {
    const Mask lanes = takes_[through_glass];
    const Mask is_straight = lanes & has_flag(in_.state, ignores_refraction);
    const Vec3 absorption = is_volume_ ? select(is_inside_, Vec3(0), absorption_of(glass)) : in_.absorption;
    if (any(is_straight)) {
        // As a shadow ray would go, so that the two agree on what they find.
        Paths out = onwards(through_glass, in_.direction);
        out.throughput *= glass_share_ * boosts_[through_glass];
        send(out, 1, is_straight);
    }
    const auto bend = [&](Float hue, const Vec3& channels, Mask which) {
        if (none(which)) return;
        Paths out = onwards(through_glass, refracted(glass, hue));
        out.hue = hue;
        out.absorption = absorption;
        follow_sharply(through_glass, out, glass_share_ * channels, glass.blur_roughness(), which);
    };
    const Mask is_split = Mask(is_seen_ && is_volume_ && glass.dispersion > 0) & (in_.hue == 0);
    bend(in_.hue, Vec3(1), lanes & (!is_straight) & (!is_split));
    if (none(lanes & is_split)) return;
    const Float within_band = mix(0.01f, 0.99f, point_.pair(Use::event).y) - 0.5f;
    for (int channel = 0; channel < 3; ++channel) {
        const Float hue = within_band + float(channel - 1);
        bend(select(hue == 0, 1e-6f, hue), glm::mat3(1)[channel], lanes & is_split);
    }
}

Vec3 PathVertex::refracted(const Transmission& glass, Float hue) const {
    // A thin wall bends a ray back as much as it bent it, which leaves the blur of a reflection.
    if (!is_volume_) return on_side(reflect(reflect(in_.direction, facet_), surface_.normal), -1);
    const glm::vec3 iors = glass.iors();
    const Float ior = max(fma(hue, (iors.z - iors.x) / 2, iors.y), 1);
    const Float eta = select(is_inside_, ior, 1 / ior);
    // Not refract(), which gives nothing for a hue whose critical angle is a little smaller than green's.
    const Float cosine = saturate(-dot(facet_, in_.direction));
    const Float beyond = sqrt(max(1 - square(eta) * (1 - square(cosine)), 0));
    return on_side(normalize(fma(facet_, fma(eta, cosine, -beyond), in_.direction * eta)), -1);
}

void PathVertex::follow_sharply(Way way, Paths out, const Vec3& share, Float roughness, Mask lanes) {
    out.throughput *= share * boosts_[way];
    out.density = delta_density;
    const Mask stays_inside = is_inside_ & Mask(way == off_mirror);
    out.blur = max(in_.blur + select(stays_inside, blur_per_inner_reflection, 0.0f), roughness);
    out.spread = max(in_.spread, 0.25f * square(roughness));
    const Mask is_behind = has_flag(in_.state, looks_behind) & Mask(way == through_glass);
    // No ray is aimed at the sun from here, so it is found in a blurred sky, without specks.
    const Float blur = select(out.blur > sharp_roughness, 0.7f * out.blur, 0);
    out.sky =
        world_.sky.radiance(out.direction, select(is_behind, max(blur, world_.sky_blur.value_or(0)), blur));
    out.clear = select(is_behind, background_share(out.direction), 0);

    const Float strength = max_component(out.throughput);
    const Mask stays_seen = Mask(is_seen_) & (out.blur <= sharp_roughness) & (strength >= faint_throughput);
    out.state = (in_.state & ~int(path_kind_bits | looks_behind)) | flag_where(is_behind, looks_behind) |
                select(stays_seen, int(PathKind::seen), int(PathKind::scattered));
    if (is_seen_) {
        const Vec3 around = world_.sky.radiance(way == through_glass ? in_.direction : surface_.normal, 1);
        wave_.add_light(Layer::guide, in_.sample, 0, out.throughput * (around + least_guide_light()),
                        select(is_behind & Mask(!world_.sky_blur), strength, 0), lanes & !stays_seen);
    }
    send(out, select(stays_seen, 1, strength / faint_throughput), lanes);
}

Float PathVertex::background_share(const Vec3& direction) const {
    if (world_.sky_blur) return 0;
    if (world_.sky.surroundings() == nullptr) return 1;
    const glm::vec4& eye = world_.projection.eye;
    const Vec3 line_of_sight = normalize(surface_.position * eye.w - glm::vec3(eye));
    return smoothstep(0.6f, 0.9f, dot(direction, line_of_sight));
}

}  // namespace tessera::detail::inline TESSERA_ISA
