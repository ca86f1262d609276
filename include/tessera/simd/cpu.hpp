#pragma once

#include <string_view>

namespace tessera {

/// The instruction set this library was built for: "SSE4", "AVX2", "AVX-512" or "NEON".
std::string_view instruction_set();

/// Throws Error if this CPU lacks that set. Loaders, meshes, textures and renderers call it first.
void require_supported_cpu();

}  // namespace tessera
