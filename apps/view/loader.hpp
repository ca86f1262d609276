#pragma once

#include <atomic>
#include <filesystem>
#include <map>
#include <memory>
#include <set>

#include "common/scene_options.hpp"
#include "view/worker.hpp"

namespace tessera::view {

/// Notices when files change on disk. It polls, which also works where a file is replaced by renaming.
class FileWatch {
public:
    using Stamp = std::pair<std::filesystem::file_time_type, std::uintmax_t>;
    static Stamp stamp_of(const std::filesystem::path& file);

    /// Call it before reading the file, so that no change can slip in between.
    void add(const std::filesystem::path& file);
    /// One that every poll looks at. `stamp` is that of the contents which the viewer has.
    void set_main_file(const std::filesystem::path& file, const Stamp& stamp);
    void remove(const std::filesystem::path& file);
    void merge(const FileWatch& newer);
    /// True once for each change, at the first poll that finds the files no longer being written.
    /// It looks at the main file, at those that have changed,
    /// and at a few hundred others in turn.
    bool poll();

private:
    std::map<std::string, Stamp> stamps_;
    std::set<std::string> always_polled_;
    std::string last_polled_;
    bool changing_ = false;
};

struct Loaded {
    std::filesystem::path file;
    /// From just before it was read.
    FileWatch::Stamp stamp;
    /// Without a scene, `error` says why.
    std::optional<Scene> scene;
    std::string error;
    std::vector<std::string> warnings;
    /// Where the view starts.
    Camera camera;
    WorldBounds bounds;
    FileWatch files;
};

/// Loads scenes on a thread of its own.
class Loader {
public:
    ~Loader() { cancel(); }

    /// Cancels any earlier load. `done` runs within a later call of receive().
    void load(const std::filesystem::path& file, app::SceneOptions options, glm::ivec2 picture_size,
              std::function<void(Loaded&)> done);
    /// The same for a panorama, which arrives as the environment of an empty scene.
    void load_environment(const std::filesystem::path& file, std::function<void(Loaded&)> done);
    void cancel();
    void receive() { worker_.deliver_replies(); }
    /// The faults that have shown since the last call in images that were decoded after their load.
    [[nodiscard]] std::vector<std::string> take_late_warnings();

    struct Progress {
        std::filesystem::path file;
        std::atomic<float> done{0};
        std::atomic<bool> cancelled{false};
    };
    /// Null when idle.
    [[nodiscard]] const Progress* progress() const { return progress_.get(); }

private:
    void start(const std::filesystem::path& file, std::function<Loaded(Progress&)> work,
               std::function<void(Loaded&)> done);

    /// Models write to it from any thread, and may outlive the loader.
    struct LateWarnings {
        std::mutex mutex;
        std::vector<std::string> texts;
    };

    std::shared_ptr<LateWarnings> late_warnings_ = std::make_shared<LateWarnings>();
    std::shared_ptr<Progress> progress_;
    Worker worker_;
};

}  // namespace tessera::view
