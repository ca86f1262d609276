// Takes a picture of Quality::photo, in rounds that each double the samples of the pixels that need them.
// docs/architecture.md gives the outline.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include <tessera/pipeline/pass_runner.hpp>
#include <tessera/scene/stage.hpp>
#include <tessera/shaders/surroundings.hpp>

namespace tessera::detail::inline TESSERA_ISA {

struct PhotoSetup {
    const Scene& scene;
    const Stage& stage;
    View view;
    glm::ivec2 size;
    /// It may have no map.
    PlacedCubeMap environment;
    /// Nothing if the sky is not shown.
    std::optional<float> sky_blur;
    /// As in Lighting.
    std::optional<float> tone_mapping_gain;
    /// Whether a pixel that is partly brighter than white keeps all that light, as bloom and float pictures
    /// need.
    bool keeps_glare;
};

class Photographer {
public:
    /// It points into the stage and the environment. Throws Error if Scene::photo is not valid.
    explicit Photographer(const PhotoSetup& setup);
    ~Photographer();

    /// Takes the next round of samples, and updates the picture. `on_progress` may be empty. It is called on
    /// this thread; if it throws, the photo cannot go on.
    PassStats refine(Pipeline& pipeline, const std::function<void(float)>& on_progress);
    /// From 0 to 1, and exactly 1 once the picture is final.
    [[nodiscard]] float done() const;

    /// All triangles but those with shaders of their own, with the ground's shadow: light times alpha.
    [[nodiscard]] const Texture& picture() const;

private:
    class Work;
    std::unique_ptr<Work> work_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
