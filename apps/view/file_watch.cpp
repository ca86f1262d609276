#include "view/file_watch.hpp"

#include <algorithm>

namespace tessera::view {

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

}  // namespace tessera::view
