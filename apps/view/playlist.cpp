#include "view/playlist.hpp"

#include <algorithm>

#include <tessera/error.hpp>
#include <tessera/io/model_file.hpp>
#include <tessera/io/scene_file.hpp>

namespace tessera::view {
namespace {

std::vector<std::filesystem::path> files_to_view(const std::filesystem::path& folder) {
    std::vector<std::filesystem::path> files;
    std::error_code error;
    for (std::filesystem::directory_iterator next(folder.empty() ? "." : folder, error), end; next != end;
         next.increment(error)) {
        const std::filesystem::path name = next->path().filename();
        std::error_code broken_link;
        if (!name.string().starts_with('.') && (is_model_file(name) || is_scene_file(name)) &&
            next->is_regular_file(broken_link))
            files.push_back(folder / name);
    }
    std::ranges::sort(files);
    return files;
}

}  // namespace

Playlist::Playlist(std::span<const std::filesystem::path> paths) {
    for (const std::filesystem::path& path : paths) {
        std::error_code unreadable;  // Loading reports it.
        const std::vector files = is_directory(path, unreadable) ? files_to_view(path) : std::vector{path};
        files_.insert(files_.end(), files.begin(), files.end());
    }
    if (files_.empty() && !paths.empty())
        throw Error(paths.front().string() + ": the folder holds no model or scene file");
}

Playlist Playlist::stepped(int step) const {
    if (files_.empty()) return *this;
    const auto wrapped = [step](std::size_t index, std::size_t count) {
        return (index + count + step) % count;
    };
    Playlist result = *this;
    if (files_.size() > 1) {
        result.position_ = wrapped(position_, files_.size());
        return result;
    }
    // The folder is read each time, since files come and go. This one need not be in it any more.
    std::vector<std::filesystem::path> neighbours = files_to_view(current().parent_path());
    auto here = std::ranges::lower_bound(neighbours, current());
    if (here == neighbours.end() || *here != current()) here = neighbours.insert(here, current());
    result.files_ = {neighbours[wrapped(here - neighbours.begin(), neighbours.size())]};
    return result;
}

std::string Playlist::place() const {
    return files_.size() < 2 ? "" : std::to_string(position_ + 1) + '/' + std::to_string(files_.size());
}

}  // namespace tessera::view
