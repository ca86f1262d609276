#include "batch/plan.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include <tessera/error.hpp>
#include <tessera/io/write_file.hpp>

#include "io/limits.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

/// Every output name of a batch, each under one spelling.
class ClaimedNames {
public:
    /// Returns the job that claimed the name first.
    std::size_t claim(const fs::path& name, std::size_t job) {
        const auto [folder, is_new] = real_folders_.try_emplace(name.parent_path());
        std::error_code unreadable;  // check_writable reports it.
        if (is_new) folder->second = fs::weakly_canonical(fs::absolute("." / name).parent_path(), unreadable);
        const auto [claim, is_first] =
            jobs_.try_emplace((unreadable ? name : folder->second / name.filename()).string(), job);
        return is_first ? nobody : claim->second;
    }

    static constexpr std::size_t nobody = -1;

private:
    std::map<fs::path, fs::path> real_folders_;
    std::unordered_map<std::string, std::size_t> jobs_;
};

/// A job is one frame of one input, numbered input by input.
void check_collisions(const Batch& batch, const std::vector<OutputFile>& files, std::size_t frames) {
    ClaimedNames names;
    for (std::size_t job = 0; job < batch.inputs.size() * frames; ++job) {
        const fs::path& input = batch.inputs[job / frames];
        for (const OutputFile& file : files) {
            if (!file.belongs_to(job % frames)) continue;
            const fs::path name = file.pattern.name_for(input, job % frames);
            const std::size_t other = names.claim(name, job);
            if (other == ClaimedNames::nobody) continue;
            const std::string collision = name.string() + ": output names collide: ";
            if (other == job) throw Error(collision + "two outputs have this one");
            if (other / frames == job / frames)
                throw Error(collision + "put {frame} in it to tell frames apart");
            throw Error(collision + "both " + batch.inputs[other / frames].string() + " and " +
                        input.string() + " would write it; tell them apart with {name}, {ext} or {parent}");
        }
    }
}

void check_batch(const Batch& batch, const std::vector<OutputFile>& files, std::size_t frames) {
    if (files.empty()) throw Error("no output is named");
    if (std::ranges::count(batch.inputs, fs::path()) > 0) throw Error("an input's name is empty");
    if (batch.shard.index >= batch.shard.count) {
        throw Error("there is no shard " + std::to_string(batch.shard.index) + " of " +
                    std::to_string(batch.shard.count) + "; they count from 0");
    }
    check_limit(batch.shard.count, max_batch_files, "shards");
    check_limit(frames, max_batch_files, "frames");
    check_limit(frames * batch.inputs.size() * files.size(), max_batch_files, "output files");
    check_collisions(batch, files, frames);
}

/// The folders that a name's fields call for are made only when there is something to put in them.
void check_output(const fs::path& name, const NamePattern& pattern) {
    const fs::path fixed = pattern.fixed_folder();
    std::error_code unreadable;
    const bool folder_to_come = name.parent_path() != fixed && fs::is_directory("." / fixed, unreadable) &&
                                !fs::exists(name.parent_path(), unreadable);
    if (!folder_to_come) return check_writable(name);
    fs::path first_missing = name.parent_path();
    while (!fs::exists("." / first_missing.parent_path(), unreadable))
        first_missing = first_missing.parent_path();
    check_writable(first_missing);
}

}  // namespace

void BatchPlan::protect(const fs::path& input) const {
    std::error_code missing;
    if (replaced.contains(fs::canonical(input, missing)))
        throw Error(input.string() + ": an output would replace this file, which is also an input");
}

BatchPlan plan_batch(const Batch& batch, const std::vector<OutputFile>& files) {
    const std::size_t frames = batch.sequence.frame_count();
    check_batch(batch, files, frames);

    BatchPlan plan;
    const std::size_t jobs = batch.inputs.size() * frames;
    const std::size_t end = jobs * (batch.shard.index + 1) / batch.shard.count;
    for (std::size_t job = jobs * batch.shard.index / batch.shard.count; job < end; ++job) {
        const fs::path& input = batch.inputs[job / frames];
        const std::size_t frame = job % frames;
        const auto exists = [&](const OutputFile& file) {
            std::error_code unreadable;
            return !file.belongs_to(frame) ||
                   fs::is_regular_file(file.pattern.name_for(input, frame), unreadable);
        };
        if (batch.resume && std::ranges::all_of(files, exists)) {
            ++plan.frames_skipped;
            continue;
        }
        for (const OutputFile& file : files) {
            if (!file.belongs_to(frame)) continue;
            const fs::path name = file.pattern.name_for(input, frame);
            if (name == standard_output_name) {
                if (!batch.on_standard_output) throw Error("nothing receives the output named \"-\"");
                continue;
            }
            check_output(name, file.pattern);
            if (exists(file)) plan.replaced.insert(fs::weakly_canonical(name));
        }
        if (plan.inputs.empty() || plan.inputs.back().file != input) plan.inputs.push_back({input});
        plan.inputs.back().frames.push_back(frame);
        ++plan.frames;
    }
    for (const fs::path& input : batch.other_inputs) plan.protect(input);
    return plan;
}

}  // namespace tessera
