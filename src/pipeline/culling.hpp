#pragma once

#include "pipeline/binning.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// Finds where the meshlets of one instance land on the screen.
class InstanceCuller {
public:
    InstanceCuller(const Pass& pass, const Rect& area, std::uint32_t draw, std::uint32_t instance);

    /// Adds those of meshlets [first, end) that may show.
    void cull(std::size_t first, std::size_t end, Bins& bins) const;

private:
    /// Boxes on the screen, one in each lane.
    struct Footprints {
        Vec2 low, high;
        Float nearest;
        Mask outside;
        /// Where a box comes too near the plane of the eye for the members above to mean much.
        Mask unreliable;
    };

    [[nodiscard]] Footprints project_boxes(const Vec3& center, const Vec3& half_size) const;
    [[nodiscard]] Mask faces_away(std::size_t first, const Vec3& center, const Vec3& half_size) const;
    /// Runs the vertex function to find the meshlet's exact footprint.
    void add_by_vertices(std::size_t index, Bins& bins) const;
    /// Adds the meshlets from `first` on whose lanes are `wanted`, unless their boxes lie between samples.
    void add(std::size_t first, Mask wanted, const Footprints& boxes, Bins& bins) const;

    const Draw& draw_;
    const Projection& projection_;
    const Meshlets& meshlets_;
    BinnedMeshlet entry_;
    /// The draw's area in screen space, and how far primitives reach beyond their vertices.
    glm::vec2 area_low_, area_high_;
    float reach_;
    /// A box must reach this far into a pixel to hold one of its samples.
    float inset_;
    glm::mat4 mesh_to_screen_;
    /// How far a vertex can be from where the matrix puts it, through displacement and rounding.
    glm::vec4 slack_;
    /// For culling by normal cones: the homogeneous eye in the mesh's space, negated to cull front faces;
    /// zero if cones do not apply.
    glm::vec4 eye_{0};
};

}  // namespace tessera::detail::inline TESSERA_ISA
