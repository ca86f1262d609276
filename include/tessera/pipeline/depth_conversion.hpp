// Two kinds of r32f image are called depth, and both hold 0 where nothing was drawn.
//
//   linear depth   from a Renderer: the distance along the view axis, in the scene's units
//   pass depth     a Pass's depth target: from 1 at the near plane to 0 at the far one
#pragma once

#include <tessera/image/image.hpp>
#include <tessera/pipeline/view.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// `view` is the one that the image was drawn with. Each throws Error if the image is not r32f,
/// or holds a value that the kind it takes cannot have.
Image to_pass_depth(ConstImageView linear_depth, const View& view);
Image to_linear_depth(ConstImageView pass_depth, const View& view);

namespace detail {

/// A depth bias can lift a depth a little past the near plane's 1. Anything above this must be a distance.
inline constexpr float max_pass_depth = 1 + 1.0f / 64;

[[noreturn]] void refuse_linear_depth();

}  // namespace detail

}  // namespace tessera
#pragma GCC visibility pop
