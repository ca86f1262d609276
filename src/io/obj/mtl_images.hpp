// From the maps that MTL files have to those that materials take. All images are srgb8 or rgba8.
#pragma once

#include <tessera/image/image.hpp>
#include <tessera/shaders/material.hpp>

namespace tessera {

/// Sets one channel of `target` from a channel of `source`, named as in MtlMap::channel.
/// If `source` is the larger, `target` grows to match; a target with no pixels starts as white.
void copy_channel(const Image& source, char source_channel, Image& target, int target_channel);

[[nodiscard]] bool has_alpha(const Image& image);

/// `mask`, which draws much faster, if alpha is partial only along the edges of cut-outs.
[[nodiscard]] AlphaMode alpha_mode_for(const Image& image);

/// MTL files put both kinds under either key, so only the pixels can tell a normal map from a height map.
[[nodiscard]] bool looks_like_normals(const Image& image);

[[nodiscard]] Image normals_from_heights(const Image& heights, char channel);

}  // namespace tessera
