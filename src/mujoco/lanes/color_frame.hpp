// The passes of one colour picture: shadow maps and the mirror's picture side by side, then the camera's.
#pragma once

#include <deque>

#include "mujoco/fitting.hpp"
#include "mujoco/lanes/draws.hpp"
#include "mujoco/lanes/skybox.hpp"

namespace tessera::mujoco::inline TESSERA_ISA {

class ColorFrame {
public:
    /// `target` is rgba8, and gets its bottom row first.
    void draw(const World& world, const Assets& assets, const Layout& layout, const ImageView& target);

private:
    /// A pass with a pipeline of its own, so that it can run beside others.
    struct SidePass {
        Pass pass;
        Pipeline pipeline;
    };
    struct ShadowSlot {
        const GlLight* light = nullptr;
        MapFit fit{};
        /// One for each power of two, since the size that a map needs changes as things move.
        std::array<std::optional<Texture>, Texture::max_levels> textures;
        Texture* depths = nullptr;
        std::optional<ShadowMap> map;
        /// Whether it waits for a rehearsal of the camera's pass, and is then drawn only where that read it.
        bool is_deferred = false;
        ShadowReads reads;
        SidePass side;
    };

    void prepare_lights(glm::ivec2 size);
    const ShadowMap* prepare_shadow(const GlLight& light, glm::ivec2 size);
    void draw_shadow(ShadowSlot& slot);
    void draw_reflection(const MirrorFit& fit);
    void record(const Assets& assets, const ImageView& target);

    const World* world_ = nullptr;
    const Layout* layout_ = nullptr;
    /// For opaque geoms, which take shadows; for see-through ones; and for the mirror's picture.
    LightSet opaque_lights_, blended_lights_, reflected_lights_;
    LightSet opaque_line_lights_, blended_line_lights_{.ambient = 1};
    std::deque<ShadowSlot> shadows_;
    int shadow_count_ = 0;
    std::optional<Texture> reflection_;
    std::optional<MirrorImage> mirror_;
    Skybox skybox_;
    SidePass camera_, reflecting_;
};

}  // namespace tessera::mujoco::inline TESSERA_ISA
