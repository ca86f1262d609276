// What lies behind the glass of one view: a picture drawn without it, and the rays that look things up there.
#pragma once

#include <tessera/shaders/lighting.hpp>

#include "render/glass/blur_pyramid.hpp"
#include "render/glass/sharp_cells.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// A ray that leaves glass on its far side.
struct LeavingRay {
    /// Where the line of sight met the glass, in pixels and depth, and that line's unit direction.
    Vec3 entry, sight;
    /// Where it leaves, in the world and as a homogeneous point, and its unit direction.
    Vec3 position;
    Vec4 origin;
    Vec3 direction;
    /// As Transmission::blur_roughness.
    Float roughness;
    /// The distance over which it has been spreading already.
    Float head_start = 0;
    /// The angle between the vertex normals of neighbouring pixels, where the ray is bent.
    Float curvature = 0;
    /// Whether it is the line of sight itself, as behind a thin wall.
    bool is_straight = true;
};

struct Seen {
    /// It includes Backdrop::background, in the share below.
    Vec3 light;
    /// The share of the ray that reaches the background.
    Float background_share;
};

/// The back faces of volumes, from which rays leave them.
struct ExitMap {
    ScreenSpace screen;
    /// A packed normal, the depth, and the volume's number, which is 0 where there is none.
    const Texture* texture = nullptr;
    /// The pixels of the picture that it covers.
    Rect area;
};

struct Backdrop {
    ScreenSpace screen;
    /// The pixels that were drawn.
    Rect area;
    /// Light as in Seen, with 1 - background_share as alpha. No level finer than `finest_level` is read.
    const BlurPyramid* pyramid = nullptr;
    float finest_level = 1;
    /// The same at full size, in the sharp cells alone. Null if there are none, or they are yet to be drawn.
    const Texture* sharp_picture = nullptr;
    const SharpCells* sharp_cells = nullptr;
    /// Of what is opaque, at half size; the texels that hold them; and the same, blurred.
    const Texture* depths = nullptr;
    Rect depth_area;
    const DepthGrid* depth_grid = nullptr;
    ExitMap exits;
    /// For the surroundings, which rays see once they leave the picture.
    const Lighting* lighting = nullptr;
    bool is_orthographic = false;
    /// How far an orthographic view's background is taken to be.
    float scene_size = 0;

    /// The light of the background, the view's clear colour, and the factor by which it will be exposed.
    glm::vec3 background{0};
    glm::vec4 clear{0};
    float gain = 1;

    [[nodiscard]] Seen look_along(const LeavingRay& ray) const;
    /// Where that looks, as a SharpCells::request.
    [[nodiscard]] Vec4 request_of(const LeavingRay& ray, Mask wants_behind) const;
    /// From 0 if a ray shows just what is straight behind its pixel, to 1 if it is clearly bent or blurred.
    [[nodiscard]] Float distortion_of(const LeavingRay& ray) const;
    /// With neither bending nor blur.
    [[nodiscard]] Seen straight_behind(const Pixel& pixel) const;
    /// The surroundings in a direction, as a finished colour. Black if there are none.
    [[nodiscard]] Vec3 surrounding_light(const LeavingRay& ray, const Vec3& direction) const;
    /// What a pass of the view must hold for that to show, once it is laid over the background.
    [[nodiscard]] Vec4 as_output(const Seen& seen) const;
};

}  // namespace tessera::detail::inline TESSERA_ISA
