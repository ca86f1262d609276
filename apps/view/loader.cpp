#include "view/loader.hpp"

#include <iomanip>
#include <sstream>
#include <utility>

#include <tessera/error.hpp>
#include <tessera/io/scene_file.hpp>

namespace tessera::view {
namespace {

Loaded load_now(Loader::Progress& progress, app::SceneOptions options,
                std::optional<glm::ivec2> picture_size) {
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
        loaded.view = first_view_of(scene, Stage(scene), picture_size);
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

void Loader::load(const std::filesystem::path& file, app::SceneOptions options,
                  std::optional<glm::ivec2> picture_size, std::function<void(Loaded&)> done) {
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
