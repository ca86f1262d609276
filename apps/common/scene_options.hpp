#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <tessera/io/scene_file.hpp>

namespace tessera::app {

/// The options that say how to load a scene and what to change in it.
struct SceneOptions {
    /// Prints its warnings.
    LoadOptions load;
    /// The options that stand for keys of the scene file.
    std::vector<SceneSetting> settings;
    /// The image that --environment names, once prepared() has read it.
    std::optional<Environment> panorama;
    /// A name or an index.
    std::optional<std::string> clip;
    std::optional<std::string> variant;
    /// 0 for one on each core.
    int threads = 0;

    SceneOptions();

    /// The same options, with the environment's image read once for all the scenes that they are applied to.
    /// Throws Error, naming the option, for a value that no scene would take.
    [[nodiscard]] SceneOptions prepared() const;
    void apply_to(Scene& scene) const;
    /// Loads the file and applies the options.
    [[nodiscard]] Scene load_scene(const std::filesystem::path& file) const;
    /// Prints the warning, or throws it as an Error under --strict.
    void warn(const std::string& warning) const;
};

}  // namespace tessera::app
