// Follows a few thousand paths together, a surface at a time: trace them all, sort the hits by batch, and
// shade each batch's in full packets. It serves one thread.
#pragma once

#include "photo/path.hpp"
#include "photo/samples.hpp"
#include "photo/world.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// Light that comes off the ground, and is dimmed by the shadow there.
template <class Lanes>
struct BasicGroundLight {
    typename Lanes::Vector position, light;
    typename Lanes::Real clear;
    typename Lanes::Whole sample, reversed_index, seed;
    /// How many shadow rays it gets, up to 4.
    typename Lanes::Whole rays;
    typename Lanes::Whole padding;
};

/// Light that counts if nothing lies in its way. The members are those of a Path.
struct ShadowRays {
    Vec3 origin, direction;
    Float reach;
    Vec3 light;
    Float clear;
    Int state, sample;
    SamplePoint point;
};

class Wavefront {
public:
    explicit Wavefront(const World& world);

    [[nodiscard]] const World& world() const { return world_; }
    [[nodiscard]] Samples& samples() { return samples_; }

    /// Adds paths whose first hits are known.
    void start(const Paths& paths, Mask lanes) { paths_.push(paths, lanes); }
    /// Follows them to their ends.
    void run();

    // For shading.
    void go_on(const Paths& paths, Mask lanes) { next_paths_.push(paths, lanes); }
    void cast(const ShadowRays& rays, Mask lanes);
    /// Exposes the light, limits it as the state says, and adds it to its samples.
    void add_light(Layer layer, Int sample, Int state, const Vec3& light, Float clear, Mask lanes);

    /// A white light from `probe_direction`, by which a model becomes a BSDF.
    Lighting probe;
    Vec3 probe_direction;
    /// The same light without highlights, and no light at all.
    Lighting matte_probe, darkness;

private:
    void shade_hits();
    void escape(const Path& path);
    /// Where a ray meets the ground from above, if there is one.
    [[nodiscard]] std::optional<glm::vec3> ground_point(const Path& path) const;
    /// Returns the share of the light that the ground's mirror image takes.
    float mirror_in_ground(const Path& path, const glm::vec3& point);
    void shade_ground();

    const World& world_;
    Samples samples_;
    PathQueue paths_, next_paths_;
    RecordQueue<BasicGroundLight> ground_lights_;
    /// For sorting: the batch and kind of each path, how many there are of each, and those that occur.
    std::vector<std::int32_t> keys_, key_counts_, used_keys_, order_;
};

/// Shades paths of one kind that have hit one batch. See path_vertex.cpp.
void shade_paths(Wavefront& wave, const TracedBatch& batch, PathKind kind, Paths& paths, Mask lanes);

}  // namespace tessera::detail::inline TESSERA_ISA
