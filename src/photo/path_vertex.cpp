#include "photo/path_vertex.hpp"

#include <tessera/shaders/detail/mirroring.hpp>

#include "photo/directions.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// The share of a ray that meets the surface, and does not pass a gap in it.
Float coverage_of(const TracedBatch& batch, const Surface& surface) {
    const Material& material = batch.material();
    if (material.alpha == AlphaMode::opaque) return 1;
    return material.alpha == AlphaMode::blend ? saturate(surface.alpha)
                                              : Float(surface.alpha >= material.alpha_cutoff);
}

}  // namespace

PathVertex::PathVertex(Wavefront& wave, const TracedBatch& batch, PathKind kind, Paths& paths, Mask lanes,
                       const HitPoint& hit, Surface& surface)
    : wave_(wave),
      world_(wave.world()),
      batch_(batch),
      is_seen_(kind == PathKind::seen),
      is_volume_(batch.staged->needs.transmits == Transmits::volume),
      in_(paths),
      lanes_(lanes),
      hit_(hit),
      surface_(surface),
      point_{paths.reversed_index, paths.seed},
      coverage_(coverage_of(batch, surface)),
      is_inside_(Mask(is_volume_) & !hit.is_front) {}

void PathVertex::pass_shadow_ray() {
    Vec3 share(1 - coverage_);
    if (batch_.has_glass) {
        const ModelBsdf bsdf(wave_, batch_, surface_);
        const Float passes = select(has_flag(in_.state, ignores_refraction), coverage_, 0);
        const Vec3 through =
            select(leaves_glass(bsdf), Vec3(left_by_lens(bsdf.transmission())), bsdf.transmission().share);
        share = fma(through, passes, share) * left_after_absorption(bsdf);
    }
    Paths out = onwards(through_gap, in_.direction);
    out.throughput *= share;
    out.clear *= luminance_of(share);
    out.reach -= hit_.distance;
    if (is_volume_) out.sky = select(is_inside_, Vec3(0), surface_.vertex_normal);
    wave_.go_on(out, lanes_ & (max_component(share) > 1e-6f) & (in_.surfaces < max_gaps));
}

void PathVertex::shade() {
    if (batch_.staged->cull != Cull::none && !is_volume_) {
        const Mask is_culled = hit_.is_front == Mask(batch_.staged->cull == Cull::front);
        coverage_ = select(is_culled & has_flag(in_.state, looks_behind) & (in_.surfaces > 0), 0, coverage_);
    }
    ModelBsdf bsdf(wave_, batch_, surface_);
    in_.throughput *= left_after_absorption(bsdf);
    split_light(bsdf);
    if (is_seen_) note_surface(bsdf);
    add_glow(bsdf);

    const Mask scatters = lanes_ & (model_share_ > 0) & (in_.bounces <= world_.settings.bounces) &
                          Mask(batch_.staged->needs.lights);
    const Scattering& lobes = bsdf.scattering();
    choose_ways(
        select(scatters,
               model_share_ * (lobes.matte + lobes.translucent + lobes.gloss.share + lobes.coat.share), 0));
    if (any(scatters)) scatter(bsdf, scatters);

    pass_gap();
    if (batch_.has_glass) pass_glass(bsdf.transmission());
    if (any(takes_[off_mirror])) {
        const Vec3 direction = on_side(reflect(in_.direction, facet_), 1);
        follow_sharply(off_mirror, onwards(off_mirror, direction), mirror_share_, mirror_roughness_,
                       takes_[off_mirror]);
    }
}

Vec3 PathVertex::choose_facet(Float roughness) const {
    if (none(roughness > 0)) return surface_.normal;
    const VisibleFacets facets(Axes::about(surface_.normal), Vec2(square(roughness)), -in_.direction);
    return select(roughness > 0, facets.sample(point_.pair(Use::facet)), surface_.normal);
}

void PathVertex::split_light(const ModelBsdf& bsdf) {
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
    const Mask leaves = leaves_glass(bsdf);
    const Mask may_reflect =
        (!has_flag(in_.state, ignores_refraction)) & (in_.surfaces < max_surfaces_trapped);
    facet_ = choose_facet(is_volume_ ? glass.roughness : glass.blur_roughness());
    const Float reflected =
        select(may_reflect, reflectance_from_inside(saturate(-dot(facet_, in_.direction)), glass.ior), 0);
    glass_share_ = select(leaves, Vec3(1 - reflected), glass.share) * model_share_;
    mirror_share_ += Vec3(select(leaves, reflected * model_share_, 0));
    mirror_roughness_ = select(leaves, glass.roughness, mirror_roughness_);
    model_share_ = select(leaves, 0, model_share_);
}

void PathVertex::note_surface(const ModelBsdf& bsdf) {
    const Float share =
        max_component(in_.throughput) * model_share_ * (1 - max_component(bsdf.transmission().share));
    wave_.samples().add(Layer::normal, in_.sample, {surface_.vertex_normal * share, 0}, lanes_);
    const Float slope = hit_.width / max(-dot(hit_.face_normal, in_.direction), 0.05f);
    const auto depths = by_lane({hit_.distance, slope, 0, 0});
    const auto indices = in_.sample.lanes();
    for_each_lane(lanes_ & (in_.surfaces == 0), [&](int lane) {
        wave_.samples().depth(indices[lane]) = {depths[lane].x, depths[lane].y};
    });
}

void PathVertex::add_glow(const ModelBsdf& bsdf) {
    Vec3 glow = bsdf.emission();
    if (is_seen_ && batch_.staged->needs.lights && has_rims(batch_.material()))
        glow += rim_light(surface_, world_.lamps.lighting());
    const Vec3 share = in_.throughput * model_share_;
    if (is_seen_ && !batch_.staged->needs.lights && world_.keeps_unlit_apart) {
        wave_.add_light(Layer::unlit, in_.sample, 0, glow * share, max_component(share), lanes_);
        return;
    }
    const Mask glows = lanes_ & (max_component(glow) > 0);
    if (none(glows)) return;
    // The surface before this one may have aimed a shadow ray at the same point.
    const Float aimed = world_.emitters.area_density(batch_, in_.placement, in_.triangle) *
                        square(in_.travelled + hit_.distance) /
                        max(-dot(hit_.face_normal, in_.direction), 1e-6f);
    wave_.add_light(is_seen_ ? Layer::exact : Layer::noisy, in_.sample, in_.state,
                    glow * share * mis_weight(in_.density, aimed), 0, glows);
}

void PathVertex::choose_ways(Float scattered) {
    const std::array<Float, way_count> shares{1 - coverage_, max_component(glass_share_),
                                              max_component(mirror_share_), scattered};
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

Vec3 PathVertex::on_side(const Vec3& direction, Float side) const {
    const Float rise = dot(direction, hit_.face_normal) * side;
    return fma(hit_.face_normal, -2 * side * min(rise, 0), direction);
}

Vec3 PathVertex::origin_on_side(Float side) const {
    // The rasterizer can show a point that lies just behind the next wall, and a step back brings it out.
    const Float step_back =
        select((in_.surfaces == 0) & (side > 0), min(0.03f * hit_.width, hit_.distance), 0);
    return fma(hit_.face_normal, hit_.margin * side, fma(in_.direction, -step_back, surface_.position));
}

Paths PathVertex::onwards(Way way, const Vec3& direction) const {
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

void PathVertex::send(Paths& out, Float chance, Mask lanes) {
    lanes &= max_component(out.throughput) > 0;
    if (any(lanes & !(chance >= 1))) {
        lanes &= SamplePoint{out.reversed_index, out.seed}.pair(Use::roulette).x < chance;
        out.throughput *= 1 / min(chance, 1);
    }
    wave_.go_on(out, lanes);
}

void PathVertex::pass_gap() {
    if (none(takes_[through_gap])) return;
    Paths out = onwards(through_gap, in_.direction);
    out.throughput *= (1 - coverage_) * boosts_[through_gap];
    send(out, max_component(out.throughput) * 1000, takes_[through_gap]);
}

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
