#pragma once

#include <filesystem>

#include <tessera/io/load_options.hpp>
#include <tessera/scene/scene.hpp>

namespace tessera {

/// Reads a scene file (.json), or makes a scene of one bare model. Throws Error, naming the file and the cause.
Scene load_scene(const std::filesystem::path& file, const LoadOptions& options = {});

/// Writes a scene file that renders to the same bytes. The file appears whole or not at all.
/// Throws Error if the scene holds something that no file can name, such as a model built in memory.
void save_scene(const Scene& scene, const std::filesystem::path& file);

}  // namespace tessera
