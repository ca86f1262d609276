#pragma once

#include "view/document.hpp"
#include "view/loader.hpp"
#include "view/notices.hpp"
#include "view/playlist.hpp"
#include "view/prompt.hpp"
#include "view/recent_files.hpp"

namespace tessera::view {

/// The File menu: opens, adds to, reloads and saves the document. Whatever would drop unsaved edits asks
/// first. The scene on show stays until a new one is ready, and if that fails.
class Files {
public:
    /// The options must be prepared.
    Files(const app::SceneOptions& options, Document& document, Notices& notices, Prompt& prompt)
        : document_(document),
          notices_(notices),
          prompt_(prompt),
          given_options_(options),
          options_(options) {}

    RecentFiles recent;
    /// Called when models have come into the document. `is_new_file` is false for a reload or an addition.
    std::function<void(bool is_new_file)> on_loaded = [](bool /*is_new_file*/) {};

    /// Files and folders, of which it shows the first. A panorama becomes the environment.
    void open(const std::vector<std::filesystem::path>& paths);
    /// A scene that comes with the program, and so is never saved over.
    void open_demo(const std::filesystem::path& file);
    /// 1 for the next file, and -1 for the previous one.
    void open_neighbour(int step);
    /// A panorama, to light the scene that is open.
    void open_environment(const std::filesystem::path& file);
    /// Adds a model, or the objects of a scene file, and selects it.
    void add(const std::filesystem::path& file);
    /// Keeps the view and the history. A bare model also keeps its edits, whereas a scene file replaces them.
    void reload();

    /// For a bare model: a scene file says it for each object.
    [[nodiscard]] std::optional<UpAxis> up_axis() const;
    void set_up_axis(UpAxis up);

    /// To the open scene file. It asks for a name if there is none, or if another program has changed it.
    /// What the prompt was waiting for then goes ahead.
    void save();
    /// The same, but it replaces `file`, so the caller asks first. Throws Error.
    void save_as(const std::filesystem::path& file);
    /// Lets what the prompt was waiting for go ahead.
    void proceed();
    /// Runs `action` now, or once the user has saved or given up the edits.
    void after_asking(std::function<void()> action);

    /// Takes in finished loads and notices changes on disk, both of which wait until it `may_change_scene`.
    /// Returns when to call again, if nothing happens.
    Time advance(bool may_change_scene);
    void cancel_loading() { loader_.cancel(); }
    [[nodiscard]] const Loader::Progress* loading() const { return loader_.progress(); }

    /// Empty until something has loaded.
    [[nodiscard]] const std::filesystem::path& file() const { return file_; }
    /// Whether that is a scene file of the user's.
    [[nodiscard]] bool has_scene_file() const;
    [[nodiscard]] bool was_changed_elsewhere() const { return FileWatch::stamp_of(file_) != stamp_; }
    /// Such as "2/5", among files that were opened together.
    [[nodiscard]] std::string place() const { return playlist_.current() == file_ ? playlist_.place() : ""; }
    /// Of all that the document was loaded from.
    [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

private:
    /// What a load keeps of the document.
    enum class Keep : std::uint8_t { nothing, view, edits, edits_and_view };

    void open_current(const Playlist& playlist);
    /// After a change on disk: only a change to the scene file itself replaces edits.
    void follow_disk();
    void revert(const std::string& question);
    void reload_assets();
    [[nodiscard]] app::SceneOptions options_to_reload() const;
    void load(const std::filesystem::path& file, const app::SceneOptions& options, Keep keep);
    void adopt(Loaded& loaded, Keep keep);
    /// Takes the bare model as it was loaded on another axis. That is an edit.
    void stand_as(const Scene& turned);
    void warn(const std::vector<std::string>& warnings);
    [[nodiscard]] app::SceneOptions options_without_settings() const;

    Document& document_;
    Notices& notices_;
    Prompt& prompt_;
    /// From the command line, and those that the open file was loaded with.
    app::SceneOptions given_options_, options_;
    Playlist playlist_;
    std::filesystem::path file_, demo_file_;
    /// Model::source, if the file is a bare model.
    std::filesystem::path bare_source_;
    /// From when the file was last read or written here.
    FileWatch::Stamp stamp_;
    std::optional<Camera> camera_in_file_;
    std::vector<std::string> warnings_;
    FileWatch watch_;
    Time next_poll_;
    Loader loader_;
};

}  // namespace tessera::view
