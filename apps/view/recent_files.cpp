#include "view/recent_files.hpp"

#include <fstream>
#include <span>
#include <string>

#include <SDL.h>

#include <tessera/error.hpp>
#include <tessera/io/write_file.hpp>

namespace tessera::view {
namespace {

constexpr std::size_t most_recent_files = 12;

/// Empty unless it is absolute, as the XDG Base Directory Specification asks.
std::filesystem::path folder_in_variable(const char* name) {
    const char* value = SDL_getenv(name);
    return value != nullptr && value[0] == '/' ? value : "";
}

}  // namespace

RecentFiles RecentFiles::of_user() {
    std::filesystem::path state = folder_in_variable("XDG_STATE_HOME");
    if (const std::filesystem::path home = folder_in_variable("HOME"); state.empty() && !home.empty())
        state = home / ".local/state";
    RecentFiles recent;
    if (!state.empty()) recent.store_ = state / "tessera/recent-files";
    recent.read();
    return recent;
}

void RecentFiles::read() {
    std::ifstream lines(store_);
    if (!lines) return;
    files_.clear();
    for (std::string line; files_.size() < most_recent_files && std::getline(lines, line);) {
        if (!line.empty()) files_.emplace_back(line);
    }
}

void RecentFiles::add(const std::filesystem::path& file) {
    std::error_code error;
    const std::filesystem::path whole = std::filesystem::absolute(file, error).lexically_normal();
    if (!is_regular_file(whole, error) || whole.string().find('\n') != std::string::npos) return;
    // Another window may have added to the list.
    read();
    std::erase(files_, whole);
    files_.insert(files_.begin(), whole);
    if (files_.size() > most_recent_files) files_.pop_back();
    if (store_.empty()) return;

    std::string text;
    for (const std::filesystem::path& each : files_) text += each.string() + '\n';
    try {
        write_file(store_, std::as_bytes(std::span(text)));
    } catch (const Error&) {
        store_.clear();
    }
}

}  // namespace tessera::view
