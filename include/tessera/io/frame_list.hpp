// A list of frames, each a few changes to one scene. docs/data-sets.md describes its file.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string_view>
#include <vector>

#include <tessera/io/load_options.hpp>
#include <tessera/scene/scene.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// For Sequence::frames. It may come from a file, or be your own: {.count = 200, .apply = pose_the_objects}.
struct FrameList {
    /// Several threads may call it at once, in any order, and more than once for a frame.
    using Change = std::function<void(std::size_t index, Scene& scene)>;

    std::size_t count = 0;
    /// Turns a fresh copy of the scene into the one that a frame shows.
    Change apply;
    /// Optional: the same without loading any image. With it, every frame is checked before the first is
    /// drawn.
    Change rehearse;
    /// Those that the frames come from or name. A batch will not replace them.
    std::vector<std::filesystem::path> files;
};

/// Reads a JSON list, or one frame from each line of a .jsonl file. Images are loaded when a frame needs
/// them, through the options' cache or one of the list's own; the options' callbacks may then be called from
/// several threads at once. Errors, here and from the list's functions, name the file, the frame and the key.
[[nodiscard]] FrameList load_frame_list(const std::filesystem::path& file, const LoadOptions& options = {});
/// Reads the text of a list whose paths start from `folder`.
[[nodiscard]] FrameList parse_frame_list(std::string_view text, const std::filesystem::path& folder = {},
                                         const LoadOptions& options = {});

}  // namespace tessera
#pragma GCC visibility pop
