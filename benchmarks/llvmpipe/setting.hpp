#pragma once

#include <optional>
#include <vector>

#include <tessera/pipeline/view.hpp>
#include <tessera/scene/stage.hpp>

namespace tessera::bench::gl {

struct WorldLight : Light {
    /// Where its shadow map looks from, if it has one.
    std::optional<View> shadow_view;
};

/// What all shaders of a scene have in common. The camera and the lights stand still.
struct Setting {
    View view;
    glm::vec3 ambient{0};
    std::vector<WorldLight> lights;
    /// It has a map.
    std::optional<Environment> environment;
    bool tone_maps = false;
    float exposure = 0;
    /// See Workload::own_glsl.
    std::string_view own_glsl;
};

/// Throws Error if the scene has an effect that the comparison cannot draw.
Setting setting_of(const Scene& scene, std::string_view own_glsl);

}  // namespace tessera::bench::gl
