// What happens where a path meets a surface. It gathers the surface's glow and the light that shadow rays
// find, and goes on in up to four ways: through a gap in it, through its glass, off its mirror, or scattered
// by its model. A path that the camera sees takes them all, and any other path takes one.
#include <tessera/shaders/detail/mirroring.hpp>

#include "photo/directions.hpp"
#include "photo/hit_point.hpp"
#include "photo/model_bsdf.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// Glass and mirrors end a path that has met this many surfaces. Otherwise it may go on for much longer,
/// since leaves and hair come in many layers.
constexpr int max_surfaces = 64;
constexpr int max_gaps = 1024;
/// Up to this roughness, glass and mirrors show a sharp image.
constexpr float sharp_roughness = 0.06f;
/// A path with less throughput is too faint to follow in every sample.
constexpr float faint_throughput = 0.1f;
/// Nor is a shadow ray always cast for less light than this, after exposure, or for less than the second
/// number's share of what a surface that the camera sees is expected to reflect.
constexpr float faint_light = 0.01f;
constexpr float faint_share = 0.2f;
/// A direction that was aimed with a lower density belongs to a lobe too wide to show refraction.
constexpr float wide_lobe_density = 3;

enum Way : std::uint8_t { through_gap, through_glass, off_mirror, by_model, way_count };

/// The share of a ray that meets the surface, and does not pass a gap in it.
Float coverage_of(const TracedBatch& batch, const Surface& surface) {
    const Material& material = batch.material();
    if (material.alpha == AlphaMode::opaque) return 1;
    return material.alpha == AlphaMode::blend ? saturate(surface.alpha)
                                              : Float(surface.alpha >= material.alpha_cutoff);
}

class PathVertex {
public:
    PathVertex(Wavefront& wave, const TracedBatch& batch, PathKind kind, Paths& paths, Mask lanes,
               const HitPoint& hit, Surface& surface)
        : wave_(wave),
          world_(wave.world()),
          batch_(batch),
          is_seen_(kind == PathKind::seen),
          is_solid_(batch.staged->needs.transmits == Transmits::volume),
          in_(paths),
          lanes_(lanes),
          hit_(hit),
          surface_(surface),
          point_{paths.reversed_index, paths.seed},
          coverage_(coverage_of(batch, surface)),
          is_inside_(Mask(is_solid_) & !hit.is_front) {}

    void pass_shadow_ray() {
        Vec3 share(1 - coverage_);
        if (batch_.has_glass) {
            const ModelBsdf bsdf(wave_, batch_, surface_);
            const Float passes = select(has_flag(in_.state, ignores_refraction), coverage_, 0);
            const Vec3 through = select(leaves_glass(bsdf), Vec3(left_by_lens(bsdf.transmission())),
                                        bsdf.transmission().share);
            share = fma(through, passes, share) * left_after_absorption(bsdf);
        }
        Paths out = onwards(through_gap, in_.direction);
        out.throughput *= share;
        out.clear *= luminance_of(share);
        out.reach -= hit_.distance;
        if (is_solid_) out.sky = select(is_inside_, Vec3(0), surface_.vertex_normal);
        wave_.go_on(out, lanes_ & (peak_of(share) > 1e-6f) & (in_.surfaces < max_gaps));
    }

    void shade() {
        if (batch_.staged->cull != Cull::none && !is_solid_) {
            const Mask is_culled = hit_.is_front == Mask(batch_.staged->cull == Cull::front);
            coverage_ =
                select(is_culled & has_flag(in_.state, looks_behind) & (in_.surfaces > 0), 0, coverage_);
        }
        ModelBsdf bsdf(wave_, batch_, surface_);
        in_.throughput *= left_after_absorption(bsdf);
        split_light(bsdf);
        if (is_seen_) note_surface(bsdf);
        add_glow(bsdf);

        const Mask scatters = lanes_ & (model_share_ > 0) & (in_.bounces <= world_.settings.bounces) &
                              Mask(batch_.staged->needs.lights);
        const Scattering& lobes = bsdf.scattering();
        choose_ways(select(
            scatters, model_share_ * (lobes.matte + lobes.translucent + lobes.gloss.share + lobes.coat.share),
            0));
        if (any(scatters)) scatter(bsdf, scatters);

        pass_gap();
        if (batch_.has_glass) pass_glass(bsdf.transmission());
        if (any(takes_[off_mirror])) {
            const Vec3 direction = on_side(reflect(in_.direction, facet_), 1);
            follow_sharply(off_mirror, onwards(off_mirror, direction), mirror_share_, mirror_roughness_,
                           takes_[off_mirror]);
        }
    }

private:
    [[nodiscard]] Mask leaves_glass(const ModelBsdf& bsdf) const {
        return is_inside_ & (peak_of(bsdf.transmission().share) > 0);
    }

    /// Glass whose faces are not parallel turns a lamp's light aside, and so casts a shadow even if it is
    /// clear. The sky's light is turned aside too, but as much is turned in from other directions.
    [[nodiscard]] Float left_by_lens(const Transmission& glass) const {
        const Mask has_crossed = has_flag(in_.state, ends_at_lamp) & (dot(in_.sky, in_.sky) > 0);
        const Float turn = distance(in_.sky, surface_.vertex_normal) * std::abs(glass.ior - 1);
        return select(has_crossed, mix(1, 0.3f, smoothstep(0.05f, 0.6f, turn)), 1);
    }

    [[nodiscard]] static Vec3 absorption_of(const Transmission& glass) {
        return log2(max(Vec3(glass.attenuation_color), 1e-6f)) * (-1 / glass.attenuation_distance);
    }

    /// A ray that meets the inside of a volume was in it, even if it never entered.
    [[nodiscard]] Vec3 left_after_absorption(const ModelBsdf& bsdf) const {
        const Vec3 absorption = is_solid_
                                    ? select(is_inside_, absorption_of(bsdf.transmission()), in_.absorption)
                                    : in_.absorption;
        if (none(peak_of(absorption) > 0)) return Vec3(1);
        const Vec3 halvings = absorption * hit_.distance;
        return per_component([](Float x) { return select(x < 40, exp2(-x), 0); }, halvings);
    }

    [[nodiscard]] Vec3 choose_facet(Float roughness) const {
        if (none(roughness > 0)) return surface_.normal;
        const VisibleFacets facets(Axes::about(surface_.normal), Vec2(square(roughness)), -in_.direction);
        return select(roughness > 0, facets.sample(point_.pair(Use::facet)), surface_.normal);
    }

    /// Shares the light out among the glass, the mirror and the model.
    void split_light(const ModelBsdf& bsdf) {
        const Material& material = batch_.material();
        model_share_ = coverage_ * (1 - material.mirror);
        mirror_share_ = Vec3(coverage_ * material.mirror);
        if (material.reflection > 0 && material.mirror == 0 && !batch_.staged->needs.environment &&
            batch_.staged->needs.lights) {
            const Mirroring mirroring = mirroring_of(surface_);
            mirror_share_ = mirroring.fresnel * (mirroring.strength * coverage_);
            mirror_roughness_ = mirroring.roughness;
        }
        if (!batch_.has_glass) {
            facet_ = choose_facet(mirror_roughness_);
            return;
        }

        // On the way in, the model reflects what does not enter. It knows nothing of the way out, where
        // the boundary is a mirror that past the critical angle reflects everything.
        const Transmission& glass = bsdf.transmission();
        const Mask leaves = leaves_glass(bsdf), is_bent = !has_flag(in_.state, ignores_refraction);
        facet_ = choose_facet(is_solid_ ? glass.roughness : glass.blur_roughness());
        const Float reflected =
            select(is_bent, reflectance_from_inside(saturate(-dot(facet_, in_.direction)), glass.ior), 0);
        glass_share_ = select(leaves, Vec3(1 - reflected), glass.share) * model_share_;
        mirror_share_ += Vec3(select(leaves, reflected * model_share_, 0));
        mirror_roughness_ = select(leaves, glass.roughness, mirror_roughness_);
        model_share_ = select(leaves, 0, model_share_);
    }

    /// For the denoiser, which must not blur one surface into another.
    void note_surface(const ModelBsdf& bsdf) {
        const Float share = peak_of(in_.throughput) * model_share_ * (1 - peak_of(bsdf.transmission().share));
        wave_.samples().add(Layer::normal, in_.sample, {surface_.vertex_normal * share, 0}, lanes_);
        const Float slope = hit_.width / max(-dot(hit_.face_normal, in_.direction), 0.05f);
        const auto depths = by_lane({hit_.distance, slope, 0, 0});
        const auto indices = in_.sample.lanes();
        for_each_lane(lanes_ & (in_.surfaces == 0), [&](int lane) {
            wave_.samples().depth(indices[lane]) = {depths[lane].x, depths[lane].y};
        });
    }

    void add_glow(const ModelBsdf& bsdf) {
        Vec3 glow = bsdf.emission();
        if (is_seen_ && batch_.staged->needs.lights && has_rims(batch_.material()))
            glow += rim_light(surface_, world_.lamps.lighting());
        const Vec3 share = in_.throughput * model_share_;
        if (is_seen_ && !batch_.staged->needs.lights && world_.keeps_unlit_apart) {
            wave_.add_light(Layer::unlit, in_.sample, 0, glow * share, peak_of(share), lanes_);
            return;
        }
        const Mask glows = lanes_ & (peak_of(glow) > 0);
        if (none(glows)) return;
        // The surface before this one may have aimed a shadow ray at the same point.
        const Float aimed = world_.emitters.area_density(batch_, in_.placement, in_.triangle) *
                            square(in_.travelled + hit_.distance) /
                            max(-dot(hit_.face_normal, in_.direction), 1e-6f);
        wave_.add_light(is_seen_ ? Layer::exact : Layer::noisy, in_.sample, in_.state,
                        glow * share * weight_against(in_.density, aimed), 0, glows);
    }

    void choose_ways(Float scattered) {
        const std::array<Float, way_count> shares{1 - coverage_, peak_of(glass_share_),
                                                  peak_of(mirror_share_), scattered};
        const Float total = shares[0] + shares[1] + shares[2] + shares[3];
        const bool has_choice = !is_seen_ && any(shares[0] + shares[1] + shares[2] > 0);
        const Float target = has_choice ? min(point_.pair(Use::event).x, 0.999999f) * total : Float(0);
        Float passed = 0;
        for (int way = 0; way < way_count; ++way) {
            const Mask is_chosen = (passed <= target) & (target < passed + shares[way]);
            const bool is_bounded = way == through_glass || way == off_mirror;
            const Mask goes_on = lanes_ & (in_.surfaces < (is_bounded ? max_surfaces : max_gaps));
            takes_[way] = goes_on & (is_seen_ ? shares[way] > 0 : is_chosen);
            boosts_[way] = is_seen_ ? Float(1) : total / shares[way];
            passed += shares[way];
        }
    }

    /// The direction, mirrored in the triangle if it is not on that side: 1 for the ray's own, or -1. Shading
    /// normals send some rays the wrong way, and dropping those would leave dark seams.
    [[nodiscard]] Vec3 on_side(const Vec3& direction, Float side) const {
        const Float rise = dot(direction, hit_.face_normal) * side;
        return fma(hit_.face_normal, -2 * side * min(rise, 0), direction);
    }

    [[nodiscard]] Vec3 origin_on_side(Float side) const {
        // The rasterizer can show a point that lies just behind the next wall, and a step back brings it out.
        const Float step_back =
            select((in_.surfaces == 0) & (side > 0), min(0.03f * hit_.width, hit_.distance), 0);
        return fma(hit_.face_normal, hit_.margin * side, fma(in_.direction, -step_back, surface_.position));
    }

    /// The path as it leaves in a direction, with its light unchanged.
    [[nodiscard]] Paths onwards(Way way, const Vec3& direction) const {
        Paths out = in_;
        const Float rise = dot(direction, hit_.face_normal);
        out.direction = direction;
        out.origin = origin_on_side(select(rise < 0, -1.0f, 1.0f));
        out.skip = 0;
        if (batch_.is_see_through && way <= through_glass) {
            out.origin = fma(hit_.face_normal, hit_.margin, surface_.position);
            out.skip = 2 * hit_.margin / max(-rise, 1e-4f);
        }
        out.travelled += hit_.distance;
        out.width = hit_.width;
        out.surfaces += 1;
        out.seed = point_.after(way).seed;
        return out;
    }

    /// Russian roulette: the path goes on with this chance, and makes up for those that do not.
    void send(Paths& out, Float chance, Mask lanes) {
        lanes &= peak_of(out.throughput) > 0;
        if (any(lanes & !(chance >= 1))) {
            lanes &= SamplePoint{out.reversed_index, out.seed}.pair(Use::roulette).x < chance;
            out.throughput *= 1 / min(chance, 1);
        }
        wave_.go_on(out, lanes);
    }

    void pass_gap() {
        if (none(takes_[through_gap])) return;
        Paths out = onwards(through_gap, in_.direction);
        out.throughput *= (1 - coverage_) * boosts_[through_gap];
        send(out, peak_of(out.throughput) * 1000, takes_[through_gap]);
    }

    void pass_glass(const Transmission& glass) {
        const Mask lanes = takes_[through_glass];
        const Mask is_straight = lanes & has_flag(in_.state, ignores_refraction);
        const Vec3 absorption =
            is_solid_ ? select(is_inside_, Vec3(0), absorption_of(glass)) : in_.absorption;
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
        const Mask is_split = Mask(is_seen_ && is_solid_ && glass.dispersion > 0) & (in_.hue == 0);
        bend(in_.hue, Vec3(1), lanes & (!is_straight) & (!is_split));
        if (none(lanes & is_split)) return;
        const Float within_band = mix(0.01f, 0.99f, point_.pair(Use::event).y) - 0.5f;
        for (int channel = 0; channel < 3; ++channel) {
            const Float hue = within_band + float(channel - 1);
            bend(select(hue == 0, 1e-6f, hue), glm::mat3(1)[channel], lanes & is_split);
        }
    }

    [[nodiscard]] Vec3 refracted(const Transmission& glass, Float hue) const {
        // A thin wall bends a ray back as much as it bent it, which leaves the blur of a reflection.
        if (!is_solid_) return on_side(reflect(reflect(in_.direction, facet_), surface_.normal), -1);
        const glm::vec3 iors = glass.iors();
        const Float ior = max(fma(hue, (iors.z - iors.x) / 2, iors.y), 1);
        const Float eta = select(is_inside_, ior, 1 / ior);
        // Not refract(), which gives nothing for a hue whose critical angle is a little smaller than green's.
        const Float cosine = saturate(-dot(facet_, in_.direction));
        const Float beyond = sqrt(max(1 - square(eta) * (1 - square(cosine)), 0));
        return on_side(normalize(fma(facet_, fma(eta, cosine, -beyond), in_.direction * eta)), -1);
    }

    /// Sends a path in a direction that no shadow ray looks in.
    void follow_sharply(Way way, Paths out, const Vec3& share, Float roughness, Mask lanes) {
        out.throughput *= share * boosts_[way];
        out.density = certain;
        out.blur = max(in_.blur, roughness);
        out.spread = max(in_.spread, 0.25f * square(roughness));
        const Mask is_behind = has_flag(in_.state, looks_behind) & Mask(way == through_glass);
        // No ray is aimed at the sun from here, so it is found in a blurred sky, without specks.
        const Float blur = select(out.blur > sharp_roughness, 0.7f * out.blur, 0);
        out.sky = world_.sky.radiance(out.direction,
                                      select(is_behind, max(blur, world_.sky_blur.value_or(0)), blur));
        out.clear = select(is_behind, background_share(out.direction), 0);

        const Float strength = peak_of(out.throughput);
        const Mask stays_seen =
            Mask(is_seen_) & (out.blur <= sharp_roughness) & (strength >= faint_throughput);
        out.state = (in_.state & ~int(path_kind_bits | looks_behind)) | flag_where(is_behind, looks_behind) |
                    select(stays_seen, int(PathKind::seen), int(PathKind::scattered));
        if (is_seen_) {
            const Vec3 around =
                world_.sky.radiance(way == through_glass ? in_.direction : surface_.normal, 1);
            wave_.add_light(Layer::guide, in_.sample, 0, out.throughput * (around + least_guide_light()),
                            select(is_behind & Mask(!world_.sky_blur), strength, 0), lanes & !stays_seen);
        }
        send(out, select(stays_seen, 1, strength / faint_throughput), lanes);
    }

    /// The background is a backdrop behind the scene. A ray that glass bends far enough looks past it, at the
    /// environment, which is what gives a glass its edges.
    [[nodiscard]] Float background_share(const Vec3& direction) const {
        if (world_.sky_blur) return 0;
        if (world_.sky.surroundings() == nullptr) return 1;
        const glm::vec4& eye = world_.projection.eye;
        const Vec3 line_of_sight = normalize(surface_.position * eye.w - glm::vec3(eye));
        return smoothstep(0.6f, 0.9f, dot(direction, line_of_sight));
    }

    /// It keeps the guide above 0 wherever bounced light may show.
    [[nodiscard]] float least_guide_light() const { return 0.05f / world_.gain; }

    void scatter(ModelBsdf& bsdf, Mask lanes) {
        const Scattering& lobes = bsdf.scattering();
        const LobeMixture mixture(lobes, surface_.normal, -in_.direction);
        const Vec3 share = in_.throughput * model_share_;
        // Polished metal shows an image, which the path goes on to see.
        const Mask is_mirror =
            Mask(is_seen_ && !batch_.has_glass) & (lobes.gloss.roughness <= sharp_roughness) &
            (lobes.matte + lobes.translucent + lobes.coat.share + lobes.gloss.anisotropy < 0.01f) &
            (peak_of(share) * lobes.gloss.share > faint_throughput) & (in_.surfaces < max_surfaces);
        least_light_ = faint_light / world_.gain;
        shadow_roulette_ = point_.pair(Use::roulette).y;
        if (is_seen_) add_guide(bsdf, share, lanes, is_mirror);
        const Int state = (in_.state & int(ignores_refraction)) | flag_where(in_.bounces > 0, is_limited) |
                          flag_where(in_.blur > sharp_roughness, is_limited);

        if (world_.lamps.count() > 0) gather_lamps(bsdf, share, state, lanes);
        const auto gather_light = [&](const SampledLight& light, Int flags) {
            const Float density = mixture.density(light.direction);
            const Float weight = weight_against(light.density, density) / (pi * light.density);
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
                  select(is_mirror, 1, weight_against(density, world_.sky.density(direction)));
        out.clear = 0;
        out.density = select(is_mirror | is_turned(direction, bsdf), certain, density);
        out.travelled = 0;
        out.spread = max(in_.spread, min(0.05f * inversesqrt(density), 0.05f));
        out.bounces += select(is_mirror, 0, 1);
        out.state = select(
            is_mirror, int(PathKind::seen),
            state | int(PathKind::scattered) | flag_where(density < wide_lobe_density, ignores_refraction));
        // A dark surface shows only what it reflects, however faint, but glass also shows what lies behind
        // it.
        const Float importance =
            select(peak_of(glass_share_) > 0.25f, peak_of(out.throughput), peak_of(in_.throughput));
        const Float chance =
            select(in_.bounces > 0, min(peak_of(weight), 0.9f), importance / faint_throughput);
        send(out, select(is_mirror, 1, chance), lanes & takes_[by_model]);
    }

    void add_guide(ModelBsdf& bsdf, const Vec3& share, Mask lanes, Mask is_mirror) {
        Vec3 guess = bsdf.reflected_under(world_.guide_lighting);
        if (!batch_.staged->needs.environment && world_.sky.surroundings() != nullptr)
            guess = fma(world_.sky.surroundings()->irradiance(surface_.position, surface_.normal),
                        surface_.albedo, guess);
        const Vec3 tint = surface_.albedo * (1 - peak_of(bsdf.transmission().share)) + 0.04f;
        guess = select(is_mirror, Vec3(0.01f * least_guide_light()), fma(tint, least_guide_light(), guess));
        wave_.add_light(Layer::guide, in_.sample, 0, guess * share, 0, lanes);
        least_light_ = max(least_light_, peak_of(guess * share) * faint_share);
    }

    void gather_lamps(ModelBsdf& bsdf, const Vec3& share, Int state, Mask lanes) {
        const Lamps& lamps = world_.lamps;
        const auto gather = [&](const LampLight& lamp, const Vec2& numbers, Int flags) {
            const Mask shines = lanes & (peak_of(lamp.color + lamp.highlight_color) > 0);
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

    /// The side of the triangle on which the model means light from this direction to arrive.
    [[nodiscard]] Float side_of(const Vec3& direction, const ModelBsdf& bsdf) const {
        return select((dot(direction, surface_.normal) < 0) & (bsdf.scattering().translucent > 0), -1.0f,
                      1.0f);
    }
    [[nodiscard]] Mask is_turned(const Vec3& direction, const ModelBsdf& bsdf) const {
        return dot(direction, hit_.face_normal) * side_of(direction, bsdf) < 0;
    }

    void cast(const Vec3& direction, Float reach, const Vec3& light, Int state, const ModelBsdf& bsdf,
              Mask lanes) {
        const Float side = side_of(direction, bsdf);
        const Float chance = select(has_flag(state, is_exact), 1, min(peak_of(light) / least_light_, 1));
        wave_.cast({origin_on_side(side), on_side(direction, side), reach, light * (1 / chance), 0, state,
                    in_.sample, point_.after(way_count)},
                   lanes & (shadow_roulette_ < chance));
    }

    Wavefront& wave_;
    const World& world_;
    const TracedBatch& batch_;
    bool is_seen_, is_solid_;
    Paths& in_;
    Mask lanes_;
    const HitPoint& hit_;
    Surface& surface_;
    SamplePoint point_;
    Float coverage_;
    Mask is_inside_;

    Float model_share_ = 0;
    Vec3 glass_share_{0}, mirror_share_{0};
    Float mirror_roughness_ = 0;
    /// The normal of the microfacet that the glass and the mirror use.
    Vec3 facet_{0};
    /// A shadow ray with less light is cast only if this number is below its share of that.
    Float least_light_ = 0, shadow_roulette_ = 0;
    /// For each Way, the lanes that take it, and 1 over the chance of that.
    std::array<Mask, way_count> takes_{};
    std::array<Float, way_count> boosts_{};
};

}  // namespace

void shade_paths(Wavefront& wave, const TracedBatch& batch, PathKind kind, Paths& paths, Mask lanes) {
    const HitPoint hit(batch, paths, wave.world().projection);
    hit.with_surface(batch, wave.world().projection, [&](Surface& surface) {
        const Vec3 to_viewer = -paths.direction;
        surface.to_viewer = &to_viewer;
        surface.baked_visibility = nullptr;
        surface.mesh_to_world = &hit.mesh_to_world;
        // A shading normal can face away from the ray, which would then have no lobe to follow.
        surface.normal =
            normalize(fma(to_viewer, max(0.01f - dot(surface.normal, to_viewer), 0), surface.normal));
        PathVertex vertex(wave, batch, kind, paths, lanes, hit, surface);
        kind == PathKind::shadow ? vertex.pass_shadow_ray() : vertex.shade();
    });
}

}  // namespace tessera::detail::inline TESSERA_ISA
