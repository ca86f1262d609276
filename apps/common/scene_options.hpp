#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include <tessera/io/load_options.hpp>
#include <tessera/scene/scene.hpp>

namespace tessera::app {

/// The options that say how to load a scene and what to change in it.
struct SceneOptions {
    /// An option that stands for a key of the scene file.
    struct Setting {
        std::string option;
        std::string key;
        std::string value;
        /// The image that the value names, once prepared() has read it.
        std::optional<Environment> panorama{};
    };

    /// Prints its warnings.
    LoadOptions load;
    std::vector<Setting> settings;
    /// A name or an index.
    std::optional<std::string> clip;
    /// 0 for one on each core.
    int threads = 0;

    SceneOptions();

    /// The same options, with the environment's image read once for all the scenes that they are applied to.
    /// Throws Error, naming the option, for a value that no scene would take.
    [[nodiscard]] SceneOptions prepared() const;
    void apply_to(Scene& scene) const;
    /// Loads the file and applies the options.
    [[nodiscard]] Scene load_scene(const std::filesystem::path& file) const;
};

}  // namespace tessera::app
