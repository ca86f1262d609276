// While the view moves, a scene can be drawn with fewer small things, and with coarser textures.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include <tessera/scene/stage.hpp>

#include "view/selection.hpp"

namespace tessera::view {

/// Small textures, by the large ones that they stand for while those are being decoded.
using DraftTextures = std::map<std::shared_ptr<const Texture>, std::shared_ptr<const Texture>>;

/// The share of a stage's geometry work that is in crowds: large point clouds, and small things among
/// thousands. It is what a stand-in can save at most.
[[nodiscard]] float crowd_share(const Stage& stage);

/// A copy of a scene with its crowds thinned out. Things are hidden and not removed, so every index holds.
class StandIn {
public:
    /// Keeps one in `thinning` of each crowd, and always what is `kept`.
    void make(const Scene& original, int thinning, const std::optional<Selection>& kept);
    void use_drafts(const DraftTextures& drafts);

    Scene scene;
    [[nodiscard]] bool has_thinned_points() const { return !clouds_.empty(); }

private:
    void thin_clouds(int thinning);
    void hide_small_things(int thinning, const std::optional<Selection>& kept);

    Stage stage_;
    /// From a model and a thinning to its thinned copy, which outlasts edits to the scene.
    std::map<std::pair<std::shared_ptr<const Model>, int>, std::shared_ptr<const Model>> clouds_;
};

}  // namespace tessera::view
