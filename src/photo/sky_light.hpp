// All the light that comes from infinitely far away and from more than one direction: the environment,
// ambient light and hemisphere lights.
#pragma once

#include <span>
#include <vector>

#include <tessera/shaders/light.hpp>
#include <tessera/shaders/surroundings.hpp>

#include "photo/choice_table.hpp"
#include "photo/light_samples.hpp"

namespace tessera::detail::inline TESSERA_ISA {

class SkyLight {
public:
    /// `environment` may have no map. `ground_normal` is zero if there is no ground.
    SkyLight(const PlacedCubeMap& environment, const glm::vec3& ambient, std::span<const Light> lights,
             const glm::vec3& ground_normal);

    /// For models to look up. Null if there is no environment.
    [[nodiscard]] const Surroundings* surroundings() const {
        return surroundings_.distant.map != nullptr ? &surroundings_ : nullptr;
    }

    /// For a unit direction. `blur` is a roughness.
    [[nodiscard]] Vec3 radiance(const Vec3& direction, const Float& blur = 0) const;

    /// False if the sky is so even that the directions which surfaces choose will do.
    [[nodiscard]] bool has_bright_parts() const { return !bright_parts_.empty(); }
    [[nodiscard]] SampledLight sample(const Vec2& numbers) const;
    [[nodiscard]] Float density(const Vec3& direction) const;

    /// The luminance of a white ground that nothing shades.
    [[nodiscard]] float light_on_ground() const { return light_on_ground_; }
    /// Each direction comes as often as it adds to that.
    [[nodiscard]] Vec3 direction_from_ground(const Vec2& numbers) const;

private:
    struct Hemisphere {
        glm::vec3 up, sky, ground;
    };

    /// The point of the octahedron at `offset`, from 0 to 1, within a cell.
    [[nodiscard]] Vec3 point_in(Int cell, const Vec2& offset) const;
    void average_cells(int samples_across);

    Surroundings surroundings_;
    glm::vec3 ambient_;
    std::vector<Hemisphere> hemispheres_;

    /// An octahedral map of the sky, along a Z curve: mean radiance, and the chance of `sample` choosing it.
    int cells_across_;
    std::vector<glm::vec4> cells_;
    ChoiceTable bright_parts_, seen_from_ground_;
    float light_on_ground_ = 0;
};

}  // namespace tessera::detail::inline TESSERA_ISA
