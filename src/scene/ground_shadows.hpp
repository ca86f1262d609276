// Where shadows lie on a scene's ground, for an automatic camera to keep in the picture.
#pragma once

#include <vector>

#include <tessera/scene/stage.hpp>

namespace tessera {

/// The subject as a light projects it onto the ground.
struct GroundShadow {
    /// The axis that the ground lies across, and its height in the world.
    int up_axis = 1;
    double height = 0;
    /// The way the light travels.
    glm::dvec3 direction{0};
    bool follows_camera = false;
    /// How far the soft edge visibly reaches beyond the projection.
    double spread = 0;
};

/// The contact shadow, and those of directional lights. Without a ground there are none.
std::vector<GroundShadow> ground_shadows(const Scene& scene, const Stage& stage);

/// The distance from Stage::subject_bounds at which the contact shadow has faded away. The ground lies at
/// `height` on the axis `up`.
float contact_reach(const Stage& stage, int up, float height);

}  // namespace tessera
