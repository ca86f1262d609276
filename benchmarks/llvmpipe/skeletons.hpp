#pragma once

#include <map>

#include <tessera/scene/scene.hpp>

namespace tessera::bench::gl {

/// Takes skinning out of a scene, so that a vertex shader can do it. It handles models whose parts all follow
/// one skin with four joints a vertex. Others stay as they are, and are posed once, outside the timed frames.
class Skeletons {
public:
    /// Replaces those models in the scene with their meshes at rest.
    explicit Skeletons(Scene& scene);

    /// Plays each object's clip anew.
    void pose();

    /// Both are empty where there is nothing to skin.
    [[nodiscard]] std::span<const glm::mat4x3> joints_of(std::size_t object) const { return joints_[object]; }
    [[nodiscard]] std::span<const JointWeights> weights_of(const Mesh& mesh) const;

private:
    struct Figure {
        std::size_t object;
        std::shared_ptr<const Model> skeleton;
        std::optional<std::size_t> clip;
        float time;
    };

    std::vector<Figure> figures_;
    std::vector<std::vector<glm::mat4x3>> joints_;
    std::map<const Mesh*, std::span<const JointWeights>> weights_;
};

}  // namespace tessera::bench::gl
