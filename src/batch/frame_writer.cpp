#include "batch/frame_writer.hpp"

#include <algorithm>

#include <tessera/io/write_file.hpp>

#include "batch/data_sets/indexes.hpp"
#include "io/parallel.hpp"

namespace tessera {

std::vector<EncodedFile> encode_frame(const OutputFiles& outputs, const FrameContent& content) {
    std::vector<std::vector<EncodedFile>> by_output(outputs.files.size());
    run_jobs(by_output.size(), [&](std::size_t index) {
        const OutputFile& output = outputs.files[index];
        if (!output.belongs_to(content.number) && !output.animation) return;
        const std::filesystem::path name = content.name_of(output.pattern);
        try {
            if (output.companions) {
                for (NamedBytes& file : output.companions->encode(content, name))
                    by_output[index].push_back({std::move(file), &output, true});
            }
            by_output[index].push_back({{name, output.encode(content)}, &output});
        } catch (const Error& error) {
            if (error.kind() == ErrorKind::memory) throw;
            // The user named no record, and so would not know it.
            if (output.kind == OutputKind::record)
                throw error.within("frame " + std::to_string(content.number));
            throw file_error(ErrorKind::output, name, error.what());
        }
    });
    std::vector<EncodedFile> files;
    for (std::vector<EncodedFile>& some : by_output) std::ranges::move(some, std::back_inserter(files));
    return files;
}

void FrameWriter::protect(const std::filesystem::path& read) {
    const std::optional<FileIdentity> identity = batch_.data_set.empty() ? std::nullopt : identity_of(read);
    const std::scoped_lock lock(mutex_);
    if (identity) read_files_.insert(*identity);
}

void FrameWriter::check_companion(const std::filesystem::path& name, OutputKind kind) {
    const std::optional<FileIdentity> identity = identity_of(name);
    if (!identity) return;
    check_output(name, kind);
    const std::scoped_lock lock(mutex_);
    if (read_files_.contains(*identity)) throw overwrite_error(name);
}

bool FrameWriter::write_frame(std::span<const EncodedFile> files, const OutputFiles& outputs,
                              const BatchPlan::Input& input, const FrameContent& content) {
    std::vector<bool> kept;
    std::vector<std::filesystem::path> left_over;
    for (const EncodedFile& file : files) {
        kept.push_back(is_kept(file));
        const std::optional<Companions>& companions = file.output->companions;
        if (file.is_companion) check_companion(file.name, companions.value().kind);
        if (file.is_companion || !companions || !companions->left_over) continue;
        for (std::filesystem::path& name : companions->left_over(content, file.name)) {
            check_companion(name, companions->kind);
            left_over.push_back(std::move(name));
        }
    }
    const bool changes = std::count(kept.begin(), kept.end(), false) > 0;
    if (changes) withdraw_frame(outputs, input.file, content.number);
    std::ranges::for_each(left_over, remove_output);
    for (std::size_t i = 0; i < files.size(); ++i) {
        const bool is_withdrawn =
            changes && !files[i].is_companion && files[i].output->kind == OutputKind::record;
        put(files[i], input.job_of(content.number, *files[i].output), kept[i] && !is_withdrawn);
    }
    return changes;
}

bool FrameWriter::is_kept(const NamedBytes& file) const {
    return batch_.resume && would_be_replaced(file.name) &&
           read_file_start(file.name, file.bytes.size() + 1) == file.bytes;
}

void FrameWriter::put(const NamedBytes& file, const std::string& job, bool keeps) const {
    if (!keeps) write_file(file.name, file.bytes);
    if (!batch_.job_description.empty()) stamp_file(file.name, file.bytes, job, started_);
}

}  // namespace tessera
