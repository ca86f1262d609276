// The commands of `tessera`. Each returns an exit status, and throws Error for bad input.
#pragma once

#include <string>

#include <tessera/batch/batch.hpp>
#include <tessera/image/compare.hpp>

#include "common/scene_options.hpp"

namespace tessera::app {

struct RenderCommand {
    Batch batch;
    std::string cameras_file;
    std::string frames_file;

    [[nodiscard]] int run(const SceneOptions& options);
};

struct InfoCommand {
    std::string input;
    bool json = false;

    [[nodiscard]] int run(const SceneOptions& options) const;
};

struct CompareCommand {
    std::string expected, actual;
    Tolerance tolerance;
    std::string difference_file;
    bool json = false;

    [[nodiscard]] int run() const;
};

}  // namespace tessera::app
