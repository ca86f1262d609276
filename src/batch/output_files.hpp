// What each file of a batch holds.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include <tessera/batch/batch.hpp>
#include <tessera/io/output_kind.hpp>

#include "batch/name_pattern.hpp"

namespace tessera {

inline constexpr std::string_view standard_output_name = "-";

struct OutputFile {
    NamePattern pattern;
    OutputKind kind;
    /// Which image it holds, if it holds one.
    std::optional<Output> image;
    /// A frame's files are encoded side by side. Each may change the image that it holds, and nothing else.
    std::function<std::vector<std::byte>(Frame& frame)> encode;
    /// Written with frame 0 alone.
    bool once_per_input = false;
    /// If given, every frame is encoded, and they are joined into the input's one file.
    std::optional<PictureFormat> animation;

    [[nodiscard]] bool belongs_to(std::size_t frame) const { return !once_per_input || frame == 0; }
};

struct OutputFiles {
    std::vector<OutputFile> files;
    /// What the renderer must draw for them.
    std::map<Output, PixelFormat> formats;
};

/// Throws Error, naming the file, if its extension does not suit what it is to hold.
OutputFiles choose_output_files(const Batch& batch);

}  // namespace tessera
