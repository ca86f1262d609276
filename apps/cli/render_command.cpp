#include <algorithm>
#include <cmath>
#include <functional>
#include <iostream>

#include <unistd.h>

#include <tessera/error.hpp>
#include <tessera/io/asset_cache.hpp>
#include <tessera/io/camera_file.hpp>

#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "common/program.hpp"

namespace tessera::app {
namespace {

/// Sets the number of frames, and moves the end so that frames lie exactly 1 / rate apart.
void animate_at_rate(Sequence& sequence, TimeRange times, double rate) {
    const double frames = std::max(std::ceil((times.end - times.start) * rate - 1e-6), 1.0);
    if (frames > double(max_batch_files)) {
        throw Error("--time-range: its frames are over the limit of " + std::to_string(max_batch_files));
    }
    sequence.animation = std::size_t(frames);
    sequence.times = {times.start, times.start + frames / rate};
}

/// Each camera of a list replaces the scene's whole, and a sphere chooses where each view looks from.
void warn_of_replaced_camera(const RenderCommand& command, const SceneOptions& options) {
    for (const auto& [origin, key, value] : options.settings) {
        const bool sets_camera = key.starts_with("camera") || key == "model_camera";
        const bool sets_direction =
            key == "camera.view" || key == "camera.azimuth" || key == "camera.elevation";
        if (sets_camera && !command.cameras_file.empty())
            options.warn(origin + " has no effect on the camera, since --cameras replaces it");
        if (sets_direction && command.batch.sequence.sphere.count > 0)
            options.warn(origin + " does not steer the views of --sphere; use --elevations LOW:HIGH");
    }
}

std::optional<glm::ivec2> size_given_by(const SceneOptions& options) {
    std::vector<SceneSetting> sizes = options.settings;
    std::erase_if(sizes, [](const SceneSetting& setting) { return setting.key != "size"; });
    if (sizes.empty()) return std::nullopt;
    Scene sized;
    set_scene_keys(sized, sizes);
    return glm::ivec2(sized.width, sized.height);
}

void write_standard_output(std::span<const std::byte> bytes) {
    std::cout.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes)).flush();
}

}  // namespace

int RenderCommand::run(const SceneOptions& options) {
    if (batch.images.empty() && batch.camera_file.empty() && batch.id_table_file.empty() &&
        batch.data_set.empty()) {
        throw Error("name an output, as in -o picture.png");
    }
    for (const auto& [output, name] : batch.images) {
        if (name == "-" && ::isatty(STDOUT_FILENO) != 0)
            throw Error("standard output is a terminal; redirect it");
    }
    warn_of_replaced_camera(*this, options);
    AssetCache cache;
    SceneOptions noting = options;
    noting.load.cache = &cache;
    noting.load.on_file = [&](const std::filesystem::path& file) { batch.other_inputs.push_back(file); };
    SceneOptions prepared = noting.prepared();
    prepared.load.on_file = nullptr;
    batch.adjust = std::bind_front(&SceneOptions::apply_to, prepared);
    Sequence& sequence = batch.sequence;
    if (!cameras_file.empty()) {
        CameraList list = load_camera_list(cameras_file, size_given_by(options));
        sequence.cameras = std::move(list.cameras);
        sequence.sizes = std::move(list.sizes);
        std::ranges::move(list.files, std::back_inserter(batch.other_inputs));
    }
    if (!frames_file.empty()) sequence.frames = load_frame_list(frames_file, prepared.load);
    if (sequence.times && sequence.animation == 0) {
        animate_at_rate(sequence, *sequence.times, batch.frames_per_second.value_or(default_frame_rate));
        batch.frames_per_second.reset();  // The range now gives the rate.
    }

    ProgressBar bar;
    batch.load = prepared.load;
    batch.on_standard_output = write_standard_output;
    batch.on_progress = [&](std::size_t done, std::size_t frames) { bar.show(double(done), frames); };
    batch.on_photo_progress = [&](double done, std::size_t frames) { bar.show(done, frames); };
    batch.load.on_warning = [&](const std::string& warning) {
        bar.erase();
        print_warning(warning);
    };
    batch.on_error = [&](const std::string& message) {
        bar.erase();
        print_error(message);
    };

    const BatchResult result = run_batch(batch);
    bar.erase();
    if (batch.resume) {
        print_note("kept " + std::to_string(result.frames_skipped) + " finished frames, and wrote " +
                   std::to_string(result.frames_written));
    }
    if (!result.files_awaiting_shards.empty())
        print_note(result.files_awaiting_shards[0].string() +
                   " waits for other shards' frames; the last to finish writes it");
    if (result.errors.empty()) return exit_done;
    if (batch.inputs.size() > 1) {
        print_error(std::to_string(result.errors.size()) + " of " + std::to_string(batch.inputs.size()) +
                    " inputs failed");
    }
    return exit_bad_input;
}

}  // namespace tessera::app
