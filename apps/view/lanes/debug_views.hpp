// The renderer's data outputs, turned into colours. Each function paints an srgb8 picture of their size.
#pragma once

#include <tessera/image/image.hpp>
#include <tessera/image/texture.hpp>
#include <tessera/pipeline/draw_state.hpp>

namespace tessera::view {

struct ValueRange {
    float low = 0, high = 0;
};

struct BadPixels {
    int nan = 0, infinite = 0;
};

void show_normals(const Image& normals, Image& picture);
void show_uvs(const Image& uvs, const Image& normals, Image& picture);
/// Returns the nearest and the farthest distance.
ValueRange show_depth(const Image& depth, Image& picture);
/// Fits a map of any size into the picture. Only the texels in `drawn` are read.
void show_shadow_map(const Texture& map, const Rect& drawn, Image& picture);
/// Marks them in a grey copy of an rgba32f frame.
BadPixels show_bad_pixels(const Image& light, Image& picture);

/// The rest paint over a shaded picture.
/// Draws a line wherever one triangle meets another. For smooth lines, give planes of twice the size.
void show_edges(const Image& ids, const Image& triangles, Image& picture);
/// Returns the cost that is painted red.
float show_cost(const Image& cost, Image& picture);
/// Makes a see-through picture opaque. `square` is in pixels.
void lay_over_checkers(Image& picture, int square);

}  // namespace tessera::view
