#pragma once

#include <string>

#include <tessera/regression/folder_test.hpp>

#include "common/scene_options.hpp"

namespace tessera::app {

struct TestCommand {
    FolderTest test;
    std::string junit_file, html_file;

    [[nodiscard]] int run(const SceneOptions& options);
};

}  // namespace tessera::app
