#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include <tessera/batch/batch.hpp>
#include <tessera/batch/warnings.hpp>
#include <tessera/error.hpp>
#include <tessera/io/asset_cache.hpp>
#include <tessera/io/messages.hpp>
#include <tessera/io/scene_file.hpp>
#include <tessera/scene/stage.hpp>

#include "batch/data_sets/indexes.hpp"
#include "batch/frame_writer.hpp"
#include "batch/plan.hpp"
#include "batch/side_by_side.hpp"
#include "io/parallel.hpp"
#include "out_of_memory.hpp"

namespace tessera {
namespace {

/// How far one input has come.
struct InputProgress {
    const BatchPlan::Input* input;
    /// For each of the input's frames.
    std::vector<bool> is_done;
    /// By frame number, why nothing shows.
    std::map<std::size_t, std::string> empty_frames;
    std::optional<Error> failure;
    /// By frame number, the pictures that will be joined into an animated file.
    std::vector<std::vector<std::byte>> stills;
    /// By frame number, those for standard output that came before their turn.
    std::map<std::size_t, std::vector<std::byte>> unsent;
    std::size_t frames_sent = 0;

    [[nodiscard]] bool lacked_memory() const { return failure && failure->kind() == ErrorKind::memory; }
};

class BatchRun {
public:
    explicit BatchRun(const Batch& batch)
        : batch_(batch),
          cache_(batch.load.cache != nullptr ? *batch.load.cache : own_cache_),
          outputs_(choose_output_files(batch)),
          plan_(plan_batch(batch, outputs_, cache_)) {}

    BatchResult run() {
        for (const std::string& warning : settings_without_effect(batch_)) warn({}, warning);
        for (const std::filesystem::path& read : batch_.sequence.frames.files) writer_.protect(read);
        std::vector<InputProgress> inputs;
        for (const BatchPlan::Input& input : plan_.inputs)
            inputs.push_back({&input, std::vector<bool>(input.frames.size())});

        // Where each input has too few frames to occupy the threads, the inputs run side by side instead.
        const int at_once = batch_.jobs > 0 ? batch_.jobs : thread_count();
        const bool by_input = inputs.size() > 1 && batch_.sequence.frame_count() < 4 * std::size_t(at_once);
        const bool shares_memory = plan_.frames > 1;
        run_side_by_side(inputs.size(), by_input ? at_once : 1, [&](std::size_t index, int) {
            attempt(inputs[index], by_input ? 1 : batch_.jobs);
            if (!shares_memory || !inputs[index].lacked_memory()) report(inputs[index]);
        });
        for (InputProgress& progress : inputs) {
            // What ran out of memory beside other work, or what that left behind, gets a turn on its own.
            if (shares_memory && progress.lacked_memory()) {
                cache_.clear();
                renderers_.clear();
                attempt(progress, 1);
                report(progress);
            }
            if (!progress.failure) continue;
            result_.errors.push_back(as_message(progress.failure->what()));
            result_.error_kinds.push_back(progress.failure->kind());
        }
        for (const BatchPlan::Input& input : plan_.finished_inputs) write_indexes(input);
        result_.frames_skipped += plan_.frames_skipped;
        return std::move(result_);
    }

private:
    void attempt(InputProgress& progress, int frames_at_once) {
        progress.failure = progress.input->refusal;
        if (progress.failure) return;
        const std::filesystem::path& file = progress.input->file;
        try {
            render_input(progress, batch_.scene ? scene_in_memory() : load(file), frames_at_once);
            write_indexes(*progress.input);
        } catch (const Error& error) {
            progress.failure = error;
        } catch (const std::bad_alloc&) {
            progress.failure = out_of_memory().within(file.string());
        }
    }

    void report(const InputProgress& progress) {
        if (!progress.empty_frames.empty()) {
            const auto& [frame, cause] = *progress.empty_frames.begin();
            warn(progress.input->file, describe_empty_frames(frame, progress.empty_frames.size(), cause));
        }
        if (!progress.failure) return;
        const std::scoped_lock lock(mutex_);
        if (batch_.on_error) batch_.on_error(as_message(progress.failure->what()));
        advance(std::size_t(std::count(progress.is_done.begin(), progress.is_done.end(), false)));
    }

    /// No output may replace a file that the batch reads.
    void protect(const std::filesystem::path& read) {
        plan_.protect(read);
        writer_.protect(read);
    }

    Scene scene_in_memory() {
        for (const Object& object : batch_.scene->objects) {
            if (object.model) protect(object.model->source);
        }
        protect(batch_.scene->background_image.source);
        return *batch_.scene;
    }

    Scene load(const std::filesystem::path& file) {
        LoadOptions options = batch_.load;
        options.cache = &cache_;
        // Tight meshlets take about as long to build as they save in this many frames.
        constexpr std::size_t frames_to_repay_sorting = 8;
        const std::size_t frames = is_scene_file(file) ? plan_.frames : batch_.sequence.frame_count();
        if (frames < frames_to_repay_sorting) options.mesh_use = MeshUse::few_frames;
        options.on_warning = [this](const std::string& warning) { notify(batch_.load.on_warning, warning); };
        options.on_progress = [this](float done) { notify(batch_.load.on_progress, done); };
        options.on_file = [this](const std::filesystem::path& read) {
            protect(read);
            notify(batch_.load.on_file, read);
        };
        return load_scene(file, options);
    }

    void render_input(InputProgress& progress, Scene scene, int frames_at_once) try {
        const BatchPlan::Input& input = *progress.input;
        std::vector<std::size_t> pending;  // Indices into input.frames.
        for (std::size_t at = 0; at < input.frames.size(); ++at) {
            if (!progress.is_done[at]) pending.push_back(at);
        }

        if (batch_.adjust) batch_.adjust(scene);
        if (keeps_range() && !scene.tone_mapping) scene.tone_mapping = ToneMapping::none;
        const bool has_content = check_scene(scene, input.file);
        if (!batch_.data_set.empty()) fix_categories(scene);
        FrameSetup setup = play(batch_.sequence, scene);
        Categories categories;
        if (!batch_.data_set.empty()) {
            Scene first = scene;
            if (setup) setup(0, first);
            categories = list_categories(first);
        }
        if (setup) {
            setup = [&, pose = setup](std::size_t index, Scene& posed) {
                pose(input.frames[pending[index]], posed);
            };
        }

        const auto sink = [&](Frame& frame) {
            const std::size_t number = input.frames[pending[frame.index]];
            const std::optional<std::string> cause = has_content ? why_nothing_shows(frame) : std::nullopt;
            if (cause && batch_.load.strict) throw Error(describe_empty_frames(number, 1, *cause));
            const bool is_new = write_frame({frame, input.file, number, categories}, progress);

            const std::scoped_lock lock(mutex_);
            if (cause) progress.empty_frames[number] = *cause;
            progress.is_done[pending[frame.index]] = true;
            ++(is_new ? result_.frames_written : result_.frames_skipped);
            advance(1);
        };
        const auto on_progress = [&](std::size_t index, float done) { advance_photo({&input, index}, done); };
        render_frames(
            scene, pending.size(), setup, sink,
            {outputs_.formats, frames_at_once, &renderers_, outputs_.needs_annotations, on_progress});
        write_animation(progress, scene);
    } catch (const Error& error) {
        if (error.kind() == ErrorKind::output) throw;  // It names the output.
        throw error.within(progress.input->file.string());
    }

    /// A picture in floats is for further work, which needs the light as it was.
    [[nodiscard]] bool keeps_range() const {
        const auto color = outputs_.formats.find(Output::color);
        return color != outputs_.formats.end() && color->second == PixelFormat::rgba32f;
    }

    /// Returns whether there is anything to draw. An empty scene file may be meant, as a background plate;
    /// an empty model is not.
    bool check_scene(const Scene& scene, const std::filesystem::path& file) {
        const Stage stage(scene);
        const bool has_content = !stage.bounds().empty();
        std::vector<std::string> warnings;
        if (!has_content) {
            const bool has_parts = std::ranges::any_of(
                scene.objects, [](const Object& object) { return !object.model->parts.empty(); });
            // A clip or a list of frames may bring them into view. Frames that stay empty are reported later.
            if (has_parts && (batch_.sequence.animation > 0 || batch_.sequence.frames.count > 0)) return true;
            warnings.push_back(std::string("there is nothing to draw") +
                               (has_parts ? ": every mesh is hidden, empty or not placed" : ""));
            if (!is_scene_file(file) && !batch_.scene) throw Error(ErrorKind::bad_file, warnings[0]);
        } else if (outputs_.formats.contains(Output::color)) {
            warnings = settings_without_effect(scene, stage);
        }
        for (const std::string& warning : warnings) warn(file, warning);
        return has_content;
    }

    [[nodiscard]] std::string describe_empty_frames(std::size_t first, std::size_t count,
                                                    const std::string& cause) const {
        if (batch_.sequence.frame_count() == 1) return "nothing was drawn: " + cause;
        const std::string others = count > 1 ? " and " + std::to_string(count - 1) + " more" : "";
        return "nothing was drawn in frame " + std::to_string(first) + others + ": " + cause;
    }

    /// Returns false if a resumed batch found its files all as they should be.
    bool write_frame(const FrameContent& content, InputProgress& progress) {
        std::vector<EncodedFile> encoded = encode_frame(outputs_, content);
        std::vector<EncodedFile> for_disk;
        for (EncodedFile& file : encoded) {
            if (file.output->animation) {
                const std::scoped_lock lock(mutex_);
                progress.stills.resize(progress.input->frames.size());
                progress.stills[content.number] = std::move(file.bytes);
            } else if (file.name == standard_output_name) {
                send_in_order(progress, content.number, std::move(file.bytes));
            } else {
                for_disk.push_back(std::move(file));
            }
        }
        return writer_.write_frame(for_disk, outputs_, *progress.input, content) ||
               for_disk.size() < encoded.size();
    }

    /// A slow reader holds the lock, and so keeps further frames from piling up.
    void send_in_order(InputProgress& progress, std::size_t number, std::vector<std::byte> bytes) {
        const std::scoped_lock lock(mutex_);
        progress.unsent[number] = std::move(bytes);
        while (!progress.unsent.empty() &&
               progress.unsent.begin()->first == progress.input->frames[progress.frames_sent]) {
            batch_.on_standard_output(progress.unsent.extract(progress.unsent.begin()).mapped());
            ++progress.frames_sent;
        }
    }

    void write_animation(InputProgress& progress, const Scene& scene) {
        for (const OutputFile& file : outputs_.files) {
            if (!file.animation) continue;
            const std::optional<TimeRange> times = times_played(batch_.sequence, scene);
            const double own_rate =
                times ? double(progress.stills.size()) / (times->end - times->start) : default_frame_rate;
            writer_.write({file.pattern.name_for(progress.input->file, 0),
                           join_animation(progress.stills, *file.animation,
                                          batch_.frames_per_second.value_or(own_rate))},
                          progress.input->job_of(0, file));
            progress.stills = {};
        }
    }

    void write_indexes(const BatchPlan::Input& input) {
        for (const Index& index : outputs_.indexes) {
            if (write_index(batch_, outputs_, index, input)) continue;
            const std::scoped_lock lock(mutex_);
            for (const NamePattern& name : index.names)
                result_.files_awaiting_shards.push_back(name.name_for(input.file, 0));
        }
    }

    /// Under `strict`, throws the warning without the file's name, which the caller adds.
    void warn(const std::filesystem::path& file, const std::string& warning) {
        if (batch_.load.strict) throw Error(warning);
        notify(batch_.load.on_warning, as_message(file.empty() ? warning : file.string() + ": " + warning));
    }

    template <class Callback, class Argument>
    void notify(const Callback& callback, const Argument& argument) {
        const std::scoped_lock lock(mutex_);
        if (callback) callback(argument);
    }

    /// The caller holds the mutex.
    void advance(std::size_t frames) {
        frames_done_ += frames;
        if (batch_.on_progress) batch_.on_progress(frames_done_, plan_.frames);
    }

    /// An input, and a frame of it.
    using PhotoKey = std::pair<const BatchPlan::Input*, std::size_t>;

    void advance_photo(const PhotoKey& photo, float done) {
        const std::scoped_lock lock(mutex_);
        if (!batch_.on_photo_progress) return;
        photos_under_way_[photo] = done;
        auto frames = double(frames_done_);
        for (const auto& [key, share] : photos_under_way_) frames += share;
        if (done == 1) photos_under_way_.erase(photo);
        batch_.on_photo_progress(std::min(frames, double(plan_.frames)), plan_.frames);
    }

    const Batch& batch_;
    FrameWriter writer_{batch_};
    AssetCache own_cache_;
    AssetCache& cache_;
    RendererPool renderers_;
    OutputFiles outputs_;
    BatchPlan plan_;
    std::mutex mutex_;
    BatchResult result_;
    /// Written, kept or given up.
    std::size_t frames_done_ = 0;
    std::map<PhotoKey, float> photos_under_way_;
};

}  // namespace

BatchResult run_batch(const Batch& batch) {
    return reporting_memory([&] { return BatchRun(batch).run(); });
}

}  // namespace tessera
