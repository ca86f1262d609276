#pragma once

#include <span>
#include <string_view>

#include <tessera/scene/scene.hpp>

namespace tessera::bench {

struct SuiteEntry {
    std::string_view name;
    Scene (*make)();
};

/// Generated scenes, so that the benchmark needs no files.
std::span<const SuiteEntry> suite();

}  // namespace tessera::bench
