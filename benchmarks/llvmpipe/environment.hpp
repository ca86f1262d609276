#pragma once

#include <tessera/image/cube_map.hpp>

namespace tessera::bench::gl {

/// Uploads what the split sum reads, as Tessera has prefiltered it: a cube map with one mip level for each
/// roughness, and the lobe's albedo by viewing angle and roughness. Each stays bound to its unit in glsl.hpp.
void bind_environment(const CubeMap& map);
void bind_lobe_table();

}  // namespace tessera::bench::gl
