// The passes of one colour picture: shadow maps and the mirror's picture side by side, then the camera's.
#pragma once

#include <deque>

#include "mujoco/fitting.hpp"
#include "mujoco/lanes/backdrop.hpp"
#include "mujoco/lanes/draws.hpp"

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
        const Lamp* lamp = nullptr;
        MapFit fit{};
        /// By the logarithm of their size, which changes as things move.
        std::array<std::optional<Texture>, Texture::max_levels> textures;
        Texture* depths = nullptr;
        std::optional<ShadowMap> map;
        /// Whether it waits for a rehearsal of the camera's pass, and is then drawn only where that read it.
        bool is_put_off = false;
        ShadowReads reads;
        SidePass side;
    };

    void prepare_lamps(glm::ivec2 size);
    const ShadowMap* prepare_shadow(const Lamp& lamp, glm::ivec2 size);
    void draw_shadow(ShadowSlot& slot);
    void draw_reflection(const MirrorFit& fit);
    void record(const Assets& assets, const ImageView& target);

    const World* world_ = nullptr;
    const Layout* layout_ = nullptr;
    /// For opaque geoms, which take shadows; for see-through ones; and for the mirror's picture.
    LampSet shadowed_, unshadowed_, mirrored_;
    LampSet shadowed_lines_, unshadowed_lines_{.ambient = 1};
    std::deque<ShadowSlot> shadows_;
    int shadow_count_ = 0;
    std::optional<Texture> reflection_;
    std::optional<MirrorImage> mirror_;
    Backdrop backdrop_;
    SidePass camera_, reflecting_;
};

}  // namespace tessera::mujoco::inline TESSERA_ISA
