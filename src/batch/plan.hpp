// Deciding what a batch will write, and refusing it early if that cannot work.
#pragma once

#include <cstddef>
#include <filesystem>
#include <set>
#include <vector>

#include "batch/output_files.hpp"

namespace tessera {

inline constexpr std::string_view standard_output_name = "-";

struct BatchPlan {
    struct Input {
        std::filesystem::path file;
        /// Never empty.
        std::vector<std::size_t> frames;
    };

    std::vector<Input> inputs;
    std::size_t frames = 0;
    std::size_t frames_skipped = 0;
    /// The canonical paths of the files that exist and will be replaced.
    std::set<std::filesystem::path> replaced;

    /// Throws Error if the file is among those.
    void protect(const std::filesystem::path& input) const;
};

/// Throws Error if two names collide in any shard, or a file of this shard could not be written.
BatchPlan plan_batch(const Batch& batch, const std::vector<OutputFile>& files);

}  // namespace tessera
