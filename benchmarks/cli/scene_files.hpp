#pragma once

#include <filesystem>

#include <tessera/scene/scene.hpp>

namespace tessera::bench {

/// Saves a scene of the suite, with its meshes as GLB files and its maps as PNG files in a folder of the same
/// name. Materials become the objects' overrides.
void save_with_assets(Scene scene, const std::filesystem::path& file);

}  // namespace tessera::bench
