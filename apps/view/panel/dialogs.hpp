#pragma once

#include <array>

#include "view/session.hpp"

namespace tessera::view {

/// The key list, the file chooser, and the question about unsaved edits.
class Dialogs {
public:
    void run(Session& session);

private:
    struct Entry {
        bool is_file;
        std::string name;

        friend auto operator<=>(const Entry&, const Entry&) = default;
    };

    void start(const Session& session);
    void enter(const std::filesystem::path& folder);
    void type(const std::string& name);
    void run_chooser(Session& session);
    /// Returns whether a file was double-clicked.
    bool run_entries();
    void accept(Session& session, bool may_replace);

    Dialog shown_ = Dialog::none;
    std::filesystem::path folder_;
    std::vector<Entry> entries_;
    std::array<char, 4096> name_{};
    std::string problem_;
    bool asks_to_replace_ = false;
    bool wants_focus_ = false;
};

}  // namespace tessera::view
