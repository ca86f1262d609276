#include "batch/plan.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <mutex>
#include <unordered_map>

#include <tessera/error.hpp>

#include "batch/job_stamp.hpp"
#include "batch/named_files.hpp"
#include "io/limits.hpp"
#include "io/parallel.hpp"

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
void check_collisions(const Batch& batch, const OutputFiles& outputs, std::size_t frames) {
    std::vector<OutputFile> files = outputs.files;
    for (const Index& index : outputs.indexes) {
        for (const NamePattern& name : index.names)
            files.push_back({.pattern = name, .kind = index.kind, .once_per_input = true});
    }
    ClaimedNames names;
    for (std::size_t job = 0; job < batch.inputs.size() * frames; ++job) {
        const fs::path& input = batch.inputs[job / frames];
        for (const OutputFile& file : files) {
            if (!file.belongs_to(job % frames)) continue;
            const fs::path name = file.pattern.name_for(input, job % frames);
            if (name == standard_output_name && job % frames > 0) continue;
            const std::size_t other = names.claim(name, job);
            if (other == ClaimedNames::nobody) continue;
            const std::string collision = name.string() + ": output names collide: ";
            if (other == job) throw Error(collision + "two outputs have this one");
            if (other / frames == job / frames)
                throw Error(collision + "put {frame} in it to tell frames apart" +
                            (file.image == Output::color ? ", or write one .gif or .webp" : ""));
            throw Error(collision + "both " + batch.inputs[other / frames].string() + " and " +
                        input.string() + " would write it; tell them apart with {name}, {ext} or {parent}");
        }
    }
}

void check_batch(const Batch& batch, const OutputFiles& outputs, std::size_t frames) {
    if (outputs.files.empty()) throw Error("no output is named");
    if (batch.scene && batch.inputs.size() != 1)
        throw Error("a scene in memory needs one input, as its name");
    if (std::ranges::count(batch.inputs, fs::path()) > 0) throw Error("an input's name is empty");
    if (batch.shard.index >= batch.shard.count) {
        throw Error("there is no shard " + std::to_string(batch.shard.index) + " of " +
                    std::to_string(batch.shard.count) + "; they count from 0");
    }
    check_limit(batch.shard.count, max_batch_files, "shards");
    check_limit(frames, max_batch_files, "frames");
    check_limit(frames * batch.inputs.size() * outputs.files.size(), max_batch_files, "output files");
    check_collisions(batch, outputs, frames);
}

class Planner {
public:
    Planner(const Batch& batch, const OutputFiles& outputs, AssetCache& cache)
        : batch_(batch),
          outputs_(outputs),
          files_(outputs.files),
          other_inputs_(batch.other_inputs),
          skim_options_{.allowed_roots = batch.load.allowed_roots, .cache = &cache} {
        std::ranges::copy(batch.sequence.frames.files, std::back_inserter(other_inputs_));
    }

    BatchPlan plan() {
        const std::size_t frames = batch_.sequence.frame_count();
        check_batch(batch_, outputs_, frames);
        list_shard(frames);
        // A lone input is loaded before anything is written, and BatchPlan::protect then sees what it reads.
        if (any_output_exists_ && (batch_.inputs.size() > 1 || batch_.resume)) {
            skim_inputs();
            run_jobs(plan_.inputs.size(), [&](std::size_t index) { refuse_overwrites(plan_.inputs[index]); });
            if (batch_.resume) drop_finished_frames();
        }
        for (const BatchPlan::Input& input : plan_.inputs) {
            plan_.frames += input.frames.size();
            if (any_output_exists_ && !input.refusal) note_replaced_files(input);
        }
        for (const fs::path& read : other_inputs_) plan_.protect(read);
        return std::move(plan_);
    }

private:
    /// An animated file needs all of an input's frames in one run.
    [[nodiscard]] bool has_animation() const {
        return std::ranges::any_of(files_, [](const OutputFile& file) { return file.animation.has_value(); });
    }

    /// Whether holds(output, name) for each file of the frame.
    template <class Predicate>
    bool all_files(const BatchPlan::Input& input, std::size_t frame, const Predicate& holds) const {
        return std::ranges::all_of(files_, [&](const OutputFile& file) {
            return !file.belongs_to(frame) || holds(file, file.pattern.name_for(input.file, frame));
        });
    }

    /// Any shard may write them.
    template <class Visit>
    void for_each_index_file(const fs::path& input, const Visit& visit) const {
        for (const Index& index : outputs_.indexes) {
            for (const NamePattern& name : index.names) visit(name.name_for(input, 0), index.kind);
        }
    }

    /// The files of the input's frames that exist already.
    [[nodiscard]] std::vector<FileIdentity> existing_files(const BatchPlan::Input& input) const {
        std::vector<FileIdentity> existing;
        for_each_index_file(input.file, [&](const fs::path& name, OutputKind) {
            if (const std::optional<FileIdentity> identity = identity_of(name)) existing.push_back(*identity);
        });
        for (const std::size_t frame : input.frames) {
            for (const OutputFile& file : files_) {
                const fs::path name = file.pattern.name_for(input.file, frame);
                if (!file.belongs_to(frame) || name == standard_output_name) continue;
                if (const std::optional<FileIdentity> identity = identity_of(name))
                    existing.push_back(*identity);
            }
        }
        return existing;
    }

    void list_shard(std::size_t frames) {
        std::string shared_job = batch_.job_description + '\n' + std::to_string(frames);
        for (const fs::path& read : other_inputs_) shared_job += '\n' + real_name_of(read);
        // A list of frames may name thousands of files, and every output's stamp hashes this.
        shared_job = std::to_string(std::hash<std::string>()(shared_job));

        const std::size_t together = has_animation() ? frames : 1;
        const auto start_of = [&](std::size_t shard) {
            return batch_.inputs.size() * frames / together * shard / batch_.shard.count * together;
        };
        for (std::size_t job = start_of(batch_.shard.index); job < start_of(batch_.shard.index + 1); ++job) {
            const fs::path& input = batch_.inputs[job / frames];
            const std::size_t frame = job % frames;
            if (plan_.inputs.empty() || frame == 0) {
                plan_.inputs.push_back({.file = input, .job = shared_job + '\n' + real_name_of(input)});
                for_each_index_file(input,
                                    [&](const fs::path& name, OutputKind kind) { check_file(name, kind); });
            }
            plan_.inputs.back().frames.push_back(frame);
            for (const OutputFile& file : files_) {
                if (file.belongs_to(frame)) check_file(file.pattern.name_for(input, frame), file.kind);
            }
        }
    }

    static std::string real_name_of(const fs::path& file) {
        std::error_code missing;  // Loading reports it.
        return fs::canonical(file, missing).string();
    }

    void check_file(const fs::path& name, OutputKind kind) {
        if (name == standard_output_name) {
            if (!batch_.on_standard_output) throw Error("nothing receives the output named \"-\"");
            return;
        }
        if (!name.has_filename())
            throw file_error(ErrorKind::output, name,
                             "this names a folder; add a file's name, such as {name}.png");
        check_output(name, kind);
        any_output_exists_ = any_output_exists_ || identity_of(name);
    }

    /// The inputs of all shards, since any of them may name a file that this one would write.
    void skim_inputs() {
        FileTime shared_change = 0;
        for (const fs::path& read : other_inputs_) shared_change = std::max(shared_change, note_read(read));
        if (batch_.scene) {
            last_changes_[batch_.inputs[0]] = shared_change;
            return;
        }
        run_jobs(batch_.inputs.size(), [&](std::size_t index) {
            const fs::path& input = batch_.inputs[index];
            FileTime change = std::max(shared_change, last_change_of(input));
            const NamedFiles named = files_named_by(input, skim_options_);
            // Nothing tells when a missing file went, so earlier frames may still show it.
            if (named.lacks_any) change = std::numeric_limits<FileTime>::max();
            for (const fs::path& read : named.files) change = std::max(change, note_read(read));
            const std::scoped_lock lock(mutex_);
            last_changes_[input] = change;
        });
    }

    /// Returns when the file last changed.
    FileTime note_read(const fs::path& file) {
        if (const std::optional<FileIdentity> identity = identity_of(file)) {
            const std::scoped_lock lock(mutex_);
            // The least of its names, so that threads cannot change the message.
            fs::path& name = read_files_.try_emplace(*identity, file).first->second;
            name = std::min(name, file);
        }
        return last_change_of(file);
    }

    void refuse_overwrites(BatchPlan::Input& input) const {
        for (const FileIdentity& identity : existing_files(input)) {
            const auto read = read_files_.find(identity);
            if (read == read_files_.end()) continue;
            input.refusal = overwrite_error(read->second).within(input.file.string());
            return;
        }
    }

    void note_replaced_files(const BatchPlan::Input& input) {
        for (const FileIdentity& identity : existing_files(input)) plan_.replaced.insert(identity);
    }

    [[nodiscard]] bool is_finished(const BatchPlan::Input& input, std::size_t frame) const {
        if (input.refusal || batch_.job_description.empty()) return false;
        return all_files(input, frame, [&](const OutputFile& file, const fs::path& name) {
            const auto is_current = [&](const fs::path& written) {
                const std::optional<FileTime> started = stamped_time(written, input.job_of(frame, file));
                return started && *started > last_changes_.at(input.file);
            };
            return is_current(name) &&
                   (!file.companions || std::ranges::all_of(file.companions->listed_in(name), is_current));
        });
    }

    void drop_finished_frames() {
        constexpr std::size_t dropped = -1;
        run_jobs(plan_.inputs.size(), [&](std::size_t index) {
            BatchPlan::Input& input = plan_.inputs[index];
            std::vector<std::size_t> left = input.frames;
            run_jobs(left.size(), [&](std::size_t at) {
                if (is_finished(input, left[at])) left[at] = dropped;
            });
            if (!has_animation() || std::ranges::count(left, dropped) == std::ssize(left))
                input.frames = std::move(left);
        });
        // Missing frames go first, so that a run that is cut short again has still made progress.
        const auto is_missing = [&](const BatchPlan::Input& input, std::size_t frame) {
            return !all_files(input, frame, [](const OutputFile&, const fs::path& name) {
                return identity_of(name).has_value();
            });
        };
        for (BatchPlan::Input& input : plan_.inputs) {
            plan_.frames_skipped += std::erase(input.frames, dropped);
            std::stable_partition(input.frames.begin(), input.frames.end(),
                                  [&](std::size_t frame) { return is_missing(input, frame); });
        }
        const auto is_done = [](const BatchPlan::Input& input) { return input.frames.empty(); };
        std::ranges::copy_if(plan_.inputs, std::back_inserter(plan_.finished_inputs), is_done);
        std::erase_if(plan_.inputs, is_done);
        std::stable_partition(plan_.inputs.begin(), plan_.inputs.end(), [&](const BatchPlan::Input& input) {
            return is_missing(input, input.frames[0]);
        });
    }

    const Batch& batch_;
    const OutputFiles& outputs_;
    const std::vector<OutputFile>& files_;
    std::vector<fs::path> other_inputs_;
    LoadOptions skim_options_;
    BatchPlan plan_;
    bool any_output_exists_ = false;
    std::mutex mutex_;
    std::map<FileIdentity, fs::path> read_files_;
    /// By input: when it, or any file that it needs, last changed.
    std::map<fs::path, FileTime> last_changes_;
};

}  // namespace

Error overwrite_error(const fs::path& read) {
    return file_error(ErrorKind::output, read, "an output would replace this file, which is also an input");
}

std::string BatchPlan::Input::job_of(std::size_t frame, const OutputFile& output) const {
    const std::string image = output.image ? std::to_string(int(*output.image)) : "";
    return job + '\n' + std::to_string(frame) + ' ' + std::to_string(int(output.kind)) + ' ' + image +
           output.job_details;
}

void BatchPlan::protect(const fs::path& read) const {
    if (replaced.empty()) return;
    const std::optional<FileIdentity> identity = identity_of(read);
    if (identity && replaced.contains(*identity)) throw overwrite_error(read);
}

BatchPlan plan_batch(const Batch& batch, const OutputFiles& outputs, AssetCache& cache) {
    return Planner(batch, outputs, cache).plan();
}

}  // namespace tessera
