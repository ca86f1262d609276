// All that a photo's rays can meet. It is made once for a picture, and then only read.
#pragma once

#include <optional>

#include "photo/emitters.hpp"
#include "photo/lamps.hpp"
#include "photo/photographer.hpp"
#include "photo/ray_scene.hpp"
#include "photo/sky_light.hpp"

namespace tessera::detail::inline TESSERA_ISA {

struct GroundPlane {
    glm::vec3 normal;
    float height, opacity, reflection;
    /// Whether faint shadow fades out towards the picture's border. Lights of the scene's own, or that stand
    /// still for many views, keep the true shadow.
    bool fades_at_border;
};

/// It points into the stage and the scene's environment.
struct World {
    explicit World(const PhotoSetup& setup);

    Photo settings;
    /// Samples are kept after exposure, where 1 is white.
    float gain;
    /// How blurred the sky is, if it is shown.
    std::optional<float> sky_blur;
    /// With straight alpha.
    glm::vec4 background;
    bool keeps_unlit_apart, keeps_glare;
    Projection projection;
    Bounds bounds;

    TracedBatches batches;
    RayScene triangles;
    Emitters emitters;
    std::optional<GroundPlane> ground;
    /// In the stage's space.
    std::vector<Light> lights;
    Lamps lamps;
    SkyLight sky;
    /// Without shadows, the sky and those lamps whose light is noisy: see Sample::guide.
    Lighting guide_lighting;
};

}  // namespace tessera::detail::inline TESSERA_ISA
