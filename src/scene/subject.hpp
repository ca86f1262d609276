// What an automatic camera frames: the part of a stage that a viewer would call the subject.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include <tessera/scene/stage.hpp>

namespace tessera {

/// A primitive picked to stand for `weight` others, in the stage's space.
struct SampledPrimitive {
    /// Lines and points repeat their last corner.
    std::array<glm::dvec3, 3> corners;
    /// Out of a triangle's front, and twice as long as its area.
    glm::dvec3 normal;
    double weight;
    const StagedBatch* batch;
};

/// The stage's meshes, less what cannot be seen (faces without area, nodes scaled to nothing, faint points
/// and clear parts), stray points, baked shadow cards, and a floor that dwarfs what stands on it. If that
/// would leave nothing, all of it counts.
class Subject {
public:
    /// The stage must outlive it.
    Subject(const Stage& stage, const glm::vec3& up);

    [[nodiscard]] const Stage& stage() const { return *stage_; }
    /// Those that may have primitives that count.
    [[nodiscard]] std::span<const StagedBatch* const> batches() const { return batches_; }
    /// A few hundred primitives that count, spread over the whole subject.
    [[nodiscard]] std::span<const SampledPrimitive> samples() const { return samples_; }
    /// Around the samples, and so a little small.
    [[nodiscard]] const WorldBounds& rough_bounds() const { return rough_bounds_; }

    /// The primitive with this index in the batch's mesh, if it counts.
    [[nodiscard]] std::optional<SampledPrimitive> primitive(const StagedBatch& batch,
                                                            const glm::mat4& transform,
                                                            std::size_t index) const;

private:
    void take_samples();
    void leave_out_floors_and_shadow_cards();
    void find_floor_triangles();
    void fence_points();
    [[nodiscard]] bool is_level(const SampledPrimitive& triangle) const;
    [[nodiscard]] bool is_out_of_place(const SampledPrimitive& primitive) const;

    const Stage* stage_;
    /// The axis that is nearest to up, and 1 or -1 for its sense.
    int up_axis_ = 1;
    double up_sign_ = 1;
    bool everything_counts_ = false;
    /// Level triangles that are wider than this are a floor.
    double floor_width_ = std::numeric_limits<double>::infinity();
    /// Points outside it are strays.
    std::optional<WorldBounds> fence_;
    std::vector<const StagedBatch*> batches_;
    std::vector<SampledPrimitive> samples_;
    WorldBounds rough_bounds_;
};

/// How many directions one search of the subject serves.
inline constexpr std::size_t reach_directions = 16;
using Directions = std::array<glm::vec3, reach_directions>;

/// For each direction, the subject's vertex that lies farthest along it, in the world. It needs samples.
std::array<glm::dvec3, reach_directions> outermost_vertices(const Subject& subject,
                                                            const Directions& directions);

/// The box around the subject's vertices, in the world.
WorldBounds bounds_of(const Subject& subject);

}  // namespace tessera
