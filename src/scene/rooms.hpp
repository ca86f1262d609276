#pragma once

#include <optional>

#include "scene/camera_geometry.hpp"
#include "scene/subject.hpp"

namespace tessera {

/// If the subject's walls hide most of the space between them from `usual`, and another view shows far more
/// of it, that view. `level` holds the scene's right, up and front.
std::optional<ViewAngles> view_into_room(const Subject& subject, const glm::dmat3& level,
                                         const ViewAngles& usual);

}  // namespace tessera
