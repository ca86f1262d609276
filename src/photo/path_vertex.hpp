// What happens where a path meets a surface. It gathers the surface's glow and the light that shadow rays
// find, and goes on in up to four ways: through a gap in it, through its glass, off its mirror, or scattered
// by its model. A path that the camera sees takes them all, and any other path takes one.
#pragma once

#include <array>
#include <cstdint>

#include "photo/hit_point.hpp"
#include "photo/model_bsdf.hpp"

namespace tessera::detail::inline TESSERA_ISA {

class PathVertex {
public:
    PathVertex(Wavefront& wave, const TracedBatch& batch, PathKind kind, Paths& paths, Mask lanes,
               const HitPoint& hit, Surface& surface);

    void pass_shadow_ray();
    void shade();

private:
    /// Glass and mirrors end a path that has met this many surfaces. Otherwise it may go on for much longer,
    /// since leaves and hair come in many layers.
    static constexpr int max_surfaces = 64;
    static constexpr int max_gaps = 1024;
    /// Total internal reflection can trap a path. After this many surfaces it is let out, since ending it
    /// would leave a black patch in clear glass.
    static constexpr int max_surfaces_trapped = 48;
    /// Each reflection inside a volume adds this to a path's blur. After several, neighbouring paths go
    /// wholly different ways, and what they find is noise to be filtered and no longer an image.
    static constexpr float blur_per_inner_reflection = 0.011f;
    /// Up to this roughness, glass and mirrors show a sharp image.
    static constexpr float sharp_roughness = 0.06f;
    /// A path with less throughput is too faint to follow in every sample.
    static constexpr float faint_throughput = 0.1f;

    enum Way : std::uint8_t { through_gap, through_glass, off_mirror, by_model, way_count };

    // Choosing the ways and sending paths along them, in path_vertex.cpp.
    [[nodiscard]] Vec3 choose_facet(Float roughness) const;
    /// Shares the light out among the glass, the mirror and the model.
    void split_light(const ModelBsdf& bsdf);
    /// For the denoiser, which must not blur one surface into another.
    void note_surface(const ModelBsdf& bsdf);
    void add_glow(const ModelBsdf& bsdf);
    void choose_ways(Float scattered);
    /// The direction, mirrored in the triangle if it is not on that side: 1 for the ray's own, or -1. Shading
    /// normals send some rays the wrong way, and dropping those would leave dark seams.
    [[nodiscard]] Vec3 on_side(const Vec3& direction, Float side) const;
    [[nodiscard]] Vec3 origin_on_side(Float side) const;
    /// The path as it leaves in a direction, with its light unchanged.
    [[nodiscard]] Paths onwards(Way way, const Vec3& direction) const;
    /// Russian roulette: the path goes on with this chance, and makes up for those that do not.
    void send(Paths& out, Float chance, Mask lanes);
    void pass_gap();

    // Glass and mirrors, in path_vertex_specular.cpp.
    [[nodiscard]] Mask leaves_glass(const ModelBsdf& bsdf) const;
    /// Glass whose faces are not parallel turns a lamp's light aside, and so casts a shadow even if it is
    /// clear. The sky's light is turned aside too, but as much is turned in from other directions.
    [[nodiscard]] Float left_by_lens(const Transmission& glass) const;
    [[nodiscard]] static Vec3 absorption_of(const Transmission& glass);
    /// A ray that meets the inside of a volume was in it, even if it never entered.
    [[nodiscard]] Vec3 left_after_absorption(const ModelBsdf& bsdf) const;
    void pass_glass(const Transmission& glass);
    [[nodiscard]] Vec3 refracted(const Transmission& glass, Float hue) const;
    /// Sends a path in a direction that no shadow ray looks in.
    void follow_sharply(Way way, Paths out, const Vec3& share, Float roughness, Mask lanes);
    /// The background is a backdrop behind the scene. A ray that glass bends far enough looks past it, at the
    /// environment, which is what gives a glass its edges.
    [[nodiscard]] Float background_share(const Vec3& direction) const;

    // Shadow rays and bounces, in path_vertex_scattering.cpp.
    /// It keeps the guide above 0 wherever bounced light may show.
    [[nodiscard]] float least_guide_light() const;
    void scatter(ModelBsdf& bsdf, Mask lanes);
    void add_guide(ModelBsdf& bsdf, const Vec3& share, Mask lanes, Mask is_mirror);
    void gather_lamps(ModelBsdf& bsdf, const Vec3& share, Int state, Mask lanes);
    /// The side of the triangle on which the model means light from this direction to arrive.
    [[nodiscard]] Float side_of(const Vec3& direction, const ModelBsdf& bsdf) const;
    [[nodiscard]] Mask is_turned(const Vec3& direction, const ModelBsdf& bsdf) const;
    void cast(const Vec3& direction, Float reach, const Vec3& light, Int state, const ModelBsdf& bsdf,
              Mask lanes);

    Wavefront& wave_;
    const World& world_;
    const TracedBatch& batch_;
    bool is_seen_, is_volume_;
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

}  // namespace tessera::detail::inline TESSERA_ISA
