#pragma once

#include <cstddef>
#include <mutex>
#include <span>
#include <vector>

namespace tessera::app {

/// All of standard input. It is read when first asked for and then kept, so a model can be loaded again.
class StandardInput {
public:
    /// Throws Error.
    std::span<const std::byte> bytes();

private:
    std::mutex mutex_;
    std::vector<std::byte> bytes_;
};

}  // namespace tessera::app
