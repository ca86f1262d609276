#include "view/loader.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>
#include <utility>

#include <tessera/error.hpp>
#include <tessera/io/scene_file.hpp>
#include <tessera/scene/framing.hpp>

namespace tessera::view {
namespace {

Loaded load_now(Loader::Progress& progress, app::SceneOptions options, glm::ivec2 picture_size) {
    Loaded loaded{progress.file, FileWatch::stamp_of(progress.file)};
    options.load.on_file = [&](const std::filesystem::path& file) { loaded.files.add(file); };
    options.load.on_warning = [&](const std::string& warning) { loaded.warnings.push_back(warning); };
    options.load.on_progress = [&](float done) {
        if (progress.cancelled) throw Error("cancelled");
        progress.done = done;
    };
    // The loaders' own messages name the file.
    std::string subject;
    try {
        loaded.files.set_main_file(progress.file, loaded.stamp);
        Scene scene = options.load_scene(progress.file);
        subject = progress.file.string() + ": ";
        const Stage stage(scene);
        // Planes that were chosen for one moment would cut into an animation.
        loaded.camera = placed_camera(scene, stage, picture_size.x, picture_size.y);
        loaded.bounds = stage.to_world(stage.bounds());
        loaded.scene = std::move(scene);
    } catch (const std::exception& error) {
        loaded.error = subject + error.what();
    }
    return loaded;
}

Loaded load_environment_now(Loader::Progress& progress) {
    Loaded loaded{progress.file};
    std::ostringstream json;
    json << std::quoted(progress.file.string());
    try {
        Scene scene;
        set_scene_key(scene, "environment", json.str(), {.strict = true});
        loaded.scene = std::move(scene);
    } catch (const std::exception& error) {
        loaded.error = error.what();
    }
    return loaded;
}

}  // namespace

FileWatch::Stamp FileWatch::stamp_of(const std::filesystem::path& file) {
    std::error_code missing;  // Which has a stamp of its own.
    return {std::filesystem::last_write_time(file, missing), std::filesystem::file_size(file, missing)};
}

void FileWatch::add(const std::filesystem::path& file) { stamps_.try_emplace(file, stamp_of(file)); }

void FileWatch::set_main_file(const std::filesystem::path& file, const Stamp& stamp) {
    always_polled_.insert(file);
    stamps_[file] = stamp;
}

void FileWatch::remove(const std::filesystem::path& file) {
    always_polled_.erase(file);
    stamps_.erase(file);
}

void FileWatch::merge(const FileWatch& newer) {
    for (const auto& [file, stamp] : newer.stamps_) stamps_[file] = stamp;
}

bool FileWatch::poll() {
    bool changed = false;
    const auto look_at_file = [&](const std::string& file) {
        const Stamp now = stamp_of(file);
        if (std::exchange(stamps_.at(file), now) == now) return;
        changed = true;
        always_polled_.insert(file);
    };
    std::ranges::for_each(always_polled_, look_at_file);
    constexpr std::size_t most_in_turn = 500;
    for (std::size_t turn = 0; turn < std::min(stamps_.size(), most_in_turn); ++turn) {
        const auto next = stamps_.upper_bound(last_polled_);
        last_polled_ = (next != stamps_.end() ? next : stamps_.begin())->first;
        look_at_file(last_polled_);
    }
    return std::exchange(changing_, changed) && !changed;
}

void Loader::load(const std::filesystem::path& file, app::SceneOptions options, glm::ivec2 picture_size,
                  std::function<void(Loaded&)> done) {
    options.load.on_late_warning = [late = late_warnings_](const std::string& warning) {
        const std::scoped_lock lock(late->mutex);
        late->texts.push_back(warning);
    };
    start(
        file,
        [options, picture_size](Progress& progress) { return load_now(progress, options, picture_size); },
        std::move(done));
}

void Loader::load_environment(const std::filesystem::path& file, std::function<void(Loaded&)> done) {
    start(file, load_environment_now, std::move(done));
}

void Loader::start(const std::filesystem::path& file, std::function<Loaded(Progress&)> work,
                   std::function<void(Loaded&)> done) {
    cancel();
    progress_ = std::make_shared<Progress>();
    progress_->file = file;
    worker_.submit(
        [this, progress = progress_, work = std::move(work), done = std::move(done)]() -> Worker::Reply {
            return [this, progress, done, loaded = work(*progress)]() mutable {
                if (progress != progress_) return;
                progress_.reset();
                done(loaded);
            };
        });
}

std::vector<std::string> Loader::take_late_warnings() {
    const std::scoped_lock lock(late_warnings_->mutex);
    return std::exchange(late_warnings_->texts, {});
}

void Loader::cancel() {
    if (progress_) std::exchange(progress_, nullptr)->cancelled = true;
}

}  // namespace tessera::view
