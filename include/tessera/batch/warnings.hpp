// What `tessera render` warns about once a scene has loaded.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <tessera/batch/batch.hpp>
#include <tessera/scene/stage.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// One sentence for each of the scene's settings that cannot change its picture, such as a ground where no
/// light casts a shadow. `stage` is the scene's.
[[nodiscard]] std::vector<std::string> settings_without_effect(const Scene& scene, const Stage& stage);
/// The same for the options of a batch's outputs.
[[nodiscard]] std::vector<std::string> settings_without_effect(const Batch& batch);

/// If the frame shows none of its scene's objects, the likely cause. Call it from the frame's sink.
/// For any other frame it returns after a look at a few pixels.
[[nodiscard]] std::optional<std::string> why_nothing_shows(const Frame& frame);

}  // namespace tessera
#pragma GCC visibility pop
