// Draws MuJoCo's scenes as its own OpenGL renderer does, for Python's tessera.mujoco.
#pragma once

#include "mujoco/view_renderer.hpp"

namespace tessera::mujoco {

/// It serves one thread at a time, and works in that thread's TBB arena.
class WorldRenderer {
public:
    /// Throws Error unless both sizes are from 1 to max_image_size.
    WorldRenderer(ModelSource model, int width, int height);

    /// As Assets::reload.
    void reload_assets(ModelSource model, const ChangedAssets& changed) {
        assets_.reload(std::move(model), changed);
    }

    /// `pixels` gets a picture of each world, one after the other. Throws Error if it is of another size.
    void render(std::span<const World> worlds, Output output, std::span<std::byte> pixels);

private:
    Assets assets_;
    int width_, height_;
    std::vector<std::unique_ptr<ViewRenderer>> view_renderers_;
};

}  // namespace tessera::mujoco
