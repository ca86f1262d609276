// Planar mirrors. Each plane's reflection is a view of its own, which the camera's pass then blends onto the
// mirror.
#pragma once

#include "render/frame_lights.hpp"
#include "render/glass/frame_glass.hpp"
#include "render/material_draws.hpp"
#include "scene/mirror_planes.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// Keeps its memory from frame to frame.
class FrameMirrors {
public:
    /// Draws what each mirror shows, lit as the camera's `lighting` lights the scene. Returns the cost.
    PassStats prepare(const Scene& scene, const Stage& stage, const View& view, glm::ivec2 size,
                      const Lighting& lighting, const Sky& sky, Pipeline& pipeline);

    /// Blends those pictures into the camera's pass, once its opaque surfaces and its sky are there.
    void draw(Pass& pass) const;

private:
    struct Mirror {
        MirrorPlane plane;
        /// The pixels that it may cover.
        Rect area;
        std::optional<Texture> picture;
    };

    std::vector<Mirror> mirrors_;
    float ground_reflection_ = 0;
    FrameLights lights_;
    FrameGlass glass_;
    Lighting lighting_;
    Pass pass_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
