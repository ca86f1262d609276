#pragma once

#include <atomic>
#include <filesystem>
#include <memory>

#include "common/scene_options.hpp"
#include "view/file_watch.hpp"
#include "view/first_view.hpp"
#include "view/worker.hpp"

namespace tessera::view {

struct Loaded {
    std::filesystem::path file;
    /// From just before it was read.
    FileWatch::Stamp stamp;
    /// Without a scene, `error` says why.
    std::optional<Scene> scene;
    std::string error;
    std::vector<std::string> warnings;
    FirstView view;
    FileWatch files;
};

/// Loads scenes on a thread of its own.
class Loader {
public:
    ~Loader() { cancel(); }

    /// Cancels any earlier load. `done` runs within a later call of receive().
    /// `picture_size` is as for first_view_of.
    void load(const std::filesystem::path& file, app::SceneOptions options,
              std::optional<glm::ivec2> picture_size, std::function<void(Loaded&)> done);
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
