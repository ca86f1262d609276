#include "batch/data_sets/indexes.hpp"

#include <algorithm>

#include <tessera/io/write_file.hpp>

#include "batch/job_stamp.hpp"

namespace tessera {
namespace {

using IndexTexts = std::optional<std::vector<std::string>>;

IndexTexts join_records(const Batch& batch, const Index& index, const OutputFile& records,
                        const BatchPlan::Input& input) {
    const std::size_t frames = batch.sequence.frame_count();
    // Shards tend to finish in order, so the last frames are the likeliest to be missing.
    for (std::size_t frame = frames; frame-- > 0;) {
        const std::filesystem::path record = records.pattern.name_for(input.file, frame);
        if (!identity_of(record)) return std::nullopt;
        if (!batch.job_description.empty() && is_of_another_job(record, input.job_of(frame, records)))
            return std::nullopt;
    }
    const std::unique_ptr<IndexBuilder> builder = index.make_builder();
    for (std::size_t frame = 0; frame < frames; ++frame) {
        try {
            builder->add(frame,
                         read_record(records.pattern.name_for(input.file, frame), builder->least_lines()));
        } catch (const Error& error) {
            // It could not be read, so another shard has just withdrawn it.
            if (error.kind() == ErrorKind::bad_file) return std::nullopt;
            throw;
        }
    }
    return builder->finish();
}

}  // namespace

void withdraw_frame(const OutputFiles& outputs, const std::filesystem::path& input, std::size_t frame) {
    for (const Index& index : outputs.indexes) {
        remove_output(outputs.files[index.records].pattern.name_for(input, frame));
        for (const NamePattern& name : index.names) remove_output(name.name_for(input, 0));
    }
}

bool write_index(const Batch& batch, const OutputFiles& outputs, const Index& index,
                 const BatchPlan::Input& input) {
    // Another shard may withdraw a frame between the reading and the writing, so it goes on until the records
    // stay the same.
    IndexTexts written;
    do {
        IndexTexts texts = join_records(batch, index, outputs.files[index.records], input);
        if (texts == written) break;
        for (std::size_t i = 0; i < index.names.size(); ++i) {
            const std::filesystem::path name = index.names[i].name_for(input.file, 0);
            texts ? write_file(name, std::as_bytes(std::span((*texts)[i]))) : remove_output(name);
        }
        written = std::move(texts);
    } while (batch.shard.count > 1);
    return written.has_value();
}

}  // namespace tessera
