#include "io/files.hpp"

#include <algorithm>
#include <cerrno>
#include <string>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <tessera/error.hpp>
#include <tessera/io/messages.hpp>
#include <tessera/io/write_file.hpp>

#include "io/file_descriptor.hpp"
#include "io/input_file.hpp"
#include "io/naming.hpp"
#include "out_of_memory.hpp"

namespace tessera {
namespace {

namespace fs = std::filesystem;

void write_and_close(FileDescriptor file, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(file.get(), bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) throw_errno();
        if (count > 0) bytes = bytes.subspan(std::size_t(count));
    }
    file.close();
}

/// Names like /proc/self/fd/1, where /dev/stdout leads, stand for a stream and not for a file to replace.
bool names_a_stream(const fs::path& file) {
    const std::string folder = fs::weakly_canonical(fs::absolute(file).parent_path()).string();
    return folder.starts_with("/proc/") || folder == "/dev/fd";
}

/// Unlike fs::canonical, this also follows a link to a file that does not exist yet.
fs::path follow_links(fs::path file) {
    constexpr int max_links = 40;
    for (int links = 0; fs::is_symlink(file) && !names_a_stream(file); ++links) {
        if (links == max_links) throw std::system_error(ELOOP, std::generic_category());
        file = file.parent_path() / fs::read_symlink(file);
    }
    return file;
}

bool is_written_directly(const fs::path& file, const fs::file_status& earlier) {
    return fs::exists(earlier) && (!fs::is_regular_file(earlier) || names_a_stream(file));
}

void replace_file(const fs::path& file, const fs::file_status& earlier, std::span<const std::byte> bytes) {
    // Renaming would replace a read-only file, which its owner meant to prevent.
    if (fs::exists(earlier) && ::access(file.c_str(), W_OK) != 0) throw_errno();

    if (!fs::exists(earlier) && file.has_parent_path()) fs::create_directories(file.parent_path());

    fs::path temporary;
    int descriptor = -1;
    for (int attempt = 0; descriptor < 0; ++attempt) {
        temporary =
            file.parent_path() / (".tessera-" + std::to_string(::getpid()) + "-" + std::to_string(attempt));
        descriptor = ::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor < 0 && errno != EEXIST) throw_errno();
    }
    FileDescriptor out(descriptor);
    std::error_code ignored;  // Some file systems have no permissions to set.
    try {
        if (fs::exists(earlier)) fs::permissions(temporary, earlier.permissions() & fs::perms::all, ignored);
        write_and_close(std::move(out), bytes);
        fs::rename(temporary, file);
    } catch (...) {
        fs::remove(temporary, ignored);
        throw;
    }
}

}  // namespace

std::vector<std::byte> read_file(const fs::path& file) {
    return reading(file.string(), [&] { return InputFile(file).read_all(); });
}

void write_file(const fs::path& file, std::span<const std::byte> bytes) try {
    const fs::path target = follow_links(file);
    const fs::file_status earlier = fs::status(target);
    if (is_written_directly(target, earlier)) {
        write_and_close(FileDescriptor(::open(target.c_str(), O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC)),
                        bytes);
    } else {
        replace_file(target, earlier, bytes);
    }
} catch (const std::system_error& failure) {
    throw file_error(ErrorKind::output, file, "cannot write: " + failure.code().message());
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

void check_writable(const fs::path& file) try {
    const fs::path target = follow_links(file);
    const fs::file_status earlier = fs::status(target);
    if (fs::is_directory(earlier)) throw std::system_error(EISDIR, std::generic_category());
    if (fs::exists(earlier) && ::access(target.c_str(), W_OK) != 0) throw_errno();
    if (is_written_directly(target, earlier)) return;
    fs::path folder = fs::absolute(target).parent_path();
    while (!fs::exists(fs::symlink_status(folder))) folder = folder.parent_path();  // write_file creates it.
    if (::access((folder / ".").c_str(), W_OK | X_OK) != 0) throw_errno();
} catch (const std::system_error& failure) {
    throw file_error(ErrorKind::output, file, "cannot write: " + failure.code().message());
}

std::vector<std::byte> read_file_start(const fs::path& file, std::size_t count) {
    return reading(file.string(), [&] {
        const InputFile input(file);
        std::vector<std::byte> bytes(std::min<std::uint64_t>(count, input.size()));
        input.read_from_disk(0, bytes);
        return bytes;
    });
}

bool would_be_replaced(const fs::path& file) {
    return identity_of(file) && !names_a_stream(follow_links(file));
}

std::optional<FileIdentity> identity_of(const fs::path& file) {
    struct stat status {};
    if (::stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    return FileIdentity{status.st_dev, status.st_ino};
}

Error file_error(ErrorKind kind, const fs::path& file, const std::string& cause) {
    return {kind, as_message(file.string() + ": " + cause)};
}

}  // namespace tessera
