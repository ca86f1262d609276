// From a finished frame to its files on the disk.
#pragma once

#include <mutex>
#include <set>

#include "batch/job_stamp.hpp"
#include "batch/plan.hpp"

namespace tessera {

struct EncodedFile : NamedBytes {
    const OutputFile* output = nullptr;
    /// The plan cannot know such a file's name, and so has not checked it.
    bool is_companion = false;
};

/// In the order of writing. All are encoded before any is written, so that a value that does not fit replaces
/// none.
std::vector<EncodedFile> encode_frame(const OutputFiles& outputs, const FrameContent& content);

/// Several threads may use it at once.
class FrameWriter {
public:
    explicit FrameWriter(const Batch& batch) : batch_(batch) {}

    /// Notes a file that the batch reads, which no companion may replace.
    void protect(const std::filesystem::path& read);

    /// Returns false if a resumed batch found them all as they should be.
    bool write_frame(std::span<const EncodedFile> files, const OutputFiles& outputs,
                     const BatchPlan::Input& input, const FrameContent& content);
    void write(const NamedBytes& file, const std::string& job) const { put(file, job, is_kept(file)); }

private:
    [[nodiscard]] bool is_kept(const NamedBytes& file) const;
    void put(const NamedBytes& file, const std::string& job, bool keeps) const;
    void check_companion(const std::filesystem::path& name, OutputKind kind);

    const Batch& batch_;
    FileTime started_ = file_time_now();
    std::mutex mutex_;
    std::set<FileIdentity> read_files_;
};

}  // namespace tessera
