// Deciding what a batch will write, and refusing it early if that cannot work.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <tessera/error.hpp>

#include "batch/output_files.hpp"
#include "io/files.hpp"

namespace tessera {

struct BatchPlan {
    struct Input {
        std::filesystem::path file;
        /// Those to draw.
        std::vector<std::size_t> frames;
        /// Set if one of its outputs would replace a file that the batch reads.
        std::optional<Error> refusal;
        /// All that decides its files, apart from the frame's number and the content of what it reads.
        std::string job;

        /// The same for one file: see job_stamp.hpp.
        [[nodiscard]] std::string job_of(std::size_t frame, const OutputFile& output) const;
    };

    std::vector<Input> inputs;
    /// Those whose frames Batch::resume found finished. They may still lack an index.
    std::vector<Input> finished_inputs;
    std::size_t frames = 0;
    /// Those that Batch::resume found finished.
    std::size_t frames_skipped = 0;
    /// The files that exist and will be replaced.
    std::set<FileIdentity> replaced;

    /// Throws Error if the file is among those.
    void protect(const std::filesystem::path& read) const;
};

/// For a file that is both read and written.
Error overwrite_error(const std::filesystem::path& read);

/// Throws Error if two names collide in any shard, or a file of this shard could not be written.
BatchPlan plan_batch(const Batch& batch, const OutputFiles& outputs, AssetCache& cache);

}  // namespace tessera
