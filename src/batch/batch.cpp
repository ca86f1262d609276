#include <algorithm>
#include <mutex>
#include <new>

#include <tbb/task_arena.h>

#include <tessera/batch/batch.hpp>
#include <tessera/error.hpp>
#include <tessera/io/scene_file.hpp>
#include <tessera/io/write_file.hpp>
#include <tessera/scene/stage.hpp>

#include "batch/plan.hpp"
#include "batch/side_by_side.hpp"
#include "io/naming.hpp"
#include "io/parallel.hpp"

namespace tessera {
namespace {

/// An Error whose message names the output file, and so needs no other name before it.
class OutputError : public Error {
public:
    explicit OutputError(const Error& error) : Error(error) {}
};

class BatchRun {
public:
    explicit BatchRun(const Batch& batch)
        : batch_(batch), outputs_(choose_output_files(batch)), plan_(plan_batch(batch, outputs_.files)) {}

    BatchResult run() {
        // Where each input has too few frames to occupy the threads, the inputs run side by side instead.
        const int at_once = batch_.jobs > 0 ? batch_.jobs : tbb::this_task_arena::max_concurrency();
        const bool by_input =
            plan_.inputs.size() > 1 && batch_.sequence.frame_count() < 4 * std::size_t(at_once);

        std::vector<std::string> errors(plan_.inputs.size());
        run_side_by_side(plan_.inputs.size(), by_input ? at_once : 1, [&](std::size_t index, int) {
            errors[index] = attempt(plan_.inputs[index], by_input ? 1 : batch_.jobs);
        });
        std::erase(errors, "");
        return {frames_written_, plan_.frames_skipped, std::move(errors)};
    }

private:
    /// Returns why the input failed, if it did.
    std::string attempt(const BatchPlan::Input& input, int frames_at_once) {
        std::size_t frames_left = input.frames.size();
        std::string error;
        try {
            render_input(input, load(input.file), frames_at_once, frames_left);
            return {};
        } catch (const Error& failure) {
            error = failure.what();
        } catch (const std::bad_alloc&) {
            error = input.file.string() + ": there is not enough memory to render it";
        }
        const std::scoped_lock lock(mutex_);
        if (batch_.on_error) batch_.on_error(error);
        advance(frames_left);
        return error;
    }

    Scene load(const std::filesystem::path& file) {
        LoadOptions options = batch_.load;
        options.on_warning = [this](const std::string& warning) { notify(batch_.load.on_warning, warning); };
        options.on_progress = [this](float done) { notify(batch_.load.on_progress, done); };
        options.on_file = [this](const std::filesystem::path& read) {
            plan_.protect(read);
            notify(batch_.load.on_file, read);
        };
        return load_scene(file, options);
    }

    void render_input(const BatchPlan::Input& input, Scene scene, int frames_at_once,
                      std::size_t& frames_left) try {
        if (batch_.adjust) batch_.adjust(scene);
        check_for_content(scene, input.file);
        FrameSetup setup = play(batch_.sequence, scene);
        if (setup)
            setup = [&, pose = setup](std::size_t index, Scene& posed) { pose(input.frames[index], posed); };

        const auto sink = [&](Frame& frame) {
            write_frame(frame, input.file, input.frames[frame.index]);
            const std::scoped_lock lock(mutex_);
            --frames_left;
            ++frames_written_;
            advance(1);
        };
        render_frames(scene, input.frames.size(), setup, sink, {outputs_.formats, frames_at_once});
    } catch (const OutputError&) {
        throw;
    } catch (const Error& error) {
        throw error.within(input.file.string());
    }

    /// An empty scene file may be meant, as a background plate; an empty model is not.
    void check_for_content(const Scene& scene, const std::filesystem::path& file) {
        if (!Stage(scene).bounds().empty()) return;
        const std::string cause = "there is nothing to draw";
        if (!is_scene_file(file) || batch_.load.strict) throw Error(cause);
        notify(batch_.load.on_warning, file.string() + ": " + cause);
    }

    /// Encodes all of a frame's files before it writes any, so that a value that does not fit replaces none.
    void write_frame(Frame& frame, const std::filesystem::path& input, std::size_t number) try {
        std::vector<std::vector<std::byte>> encoded(outputs_.files.size());
        run_jobs(encoded.size(), [&](std::size_t index) {
            const OutputFile& file = outputs_.files[index];
            if (!file.belongs_to(number)) return;
            encoded[index] =
                naming(file.pattern.name_for(input, number).string(), [&] { return file.encode(frame); });
        });
        for (std::size_t index = 0; index < encoded.size(); ++index) {
            const OutputFile& file = outputs_.files[index];
            if (file.belongs_to(number))
                write(file.pattern, file.pattern.name_for(input, number), encoded[index]);
        }
    } catch (const Error& error) {
        throw OutputError(error);
    }

    void write(const NamePattern& pattern, const std::filesystem::path& name,
               std::span<const std::byte> bytes) {
        if (name == standard_output_name) return notify(batch_.on_standard_output, bytes);
        std::error_code unwritable;  // write_file reports it.
        if (name.parent_path() != pattern.fixed_folder()) create_directories(name.parent_path(), unwritable);
        write_file(name, bytes);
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

    const Batch& batch_;
    OutputFiles outputs_;
    BatchPlan plan_;
    std::mutex mutex_;
    std::size_t frames_written_ = 0;
    /// Written or given up.
    std::size_t frames_done_ = 0;
};

}  // namespace

BatchResult run_batch(const Batch& batch) { return BatchRun(batch).run(); }

}  // namespace tessera
