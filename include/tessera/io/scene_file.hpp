// Scene files are JSON; docs/scene-files.md lists the keys. An Error names the file, the key and the cause.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include <tessera/io/load_options.hpp>
#include <tessera/scene/scene.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// Whether load_scene reads this as a scene file rather than a model: it ends in .json.
[[nodiscard]] bool is_scene_file(const std::filesystem::path& file);

/// Reads a scene file, or makes a scene of one bare model. Each model and texture is loaded once.
Scene load_scene(const std::filesystem::path& file, const LoadOptions& options = {});
/// Reads the text of a scene file whose paths start from `folder`.
Scene parse_scene(std::string_view text, const std::filesystem::path& folder = {},
                  const LoadOptions& options = {});

/// Changes a scene as that key of a scene file would. The value is JSON, but a word needs no quotes and a
/// list no brackets. Paths start from the current folder. On Error the scene may be partly changed.
///
///     set_scene_key(scene, "camera.position", "0, 1, 5");
///     set_scene_key(scene, "objects.0.material.albedo", "#ff8000");
void set_scene_key(Scene& scene, std::string_view key, std::string_view value,
                   const LoadOptions& options = {});

struct SceneSetting {
    /// What an Error's message should call it, such as a program's option; may be empty.
    std::string origin;
    std::string key;
    std::string value;

    /// Whether it changes objects, lights or probes that a scene must have already.
    [[nodiscard]] bool reaches_into_list() const;
};

/// The same for several keys, in order. The camera is judged only after the last, so its new position may be
/// its old target.
void set_scene_keys(Scene& scene, std::span<const SceneSetting> settings, const LoadOptions& options = {});

/// Writes a scene file that renders to the same bytes. The file appears whole or not at all.
/// Throws Error if the scene holds something that no file can name, such as a model built in memory.
void save_scene(const Scene& scene, const std::filesystem::path& file);

}  // namespace tessera
#pragma GCC visibility pop
