#include "io/input_file.hpp"

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/files.hpp"
#include "io/limits.hpp"

namespace tessera {
namespace {

[[noreturn]] void throw_read_failure() {
    throw Error(ErrorKind::bad_file, "cannot read: " + std::generic_category().message(errno));
}

void check_file_size(std::uint64_t size) {
    if (size > limits::file_bytes)
        throw LimitError("is over the limit of " + std::to_string(limits::file_bytes) + " bytes");
}

FileDescriptor open_to_read(const std::filesystem::path& file, int flags) {
    const int number = ::open(file.c_str(), O_RDONLY | O_NOCTTY | O_CLOEXEC | flags);
    if (number < 0) throw_read_failure();
    return FileDescriptor(number);
}

}  // namespace

InputFile::InputFile(const std::filesystem::path& file)
    // Without O_NONBLOCK, opening a pipe would wait for a writer.
    : descriptor_(open_to_read(file, O_NONBLOCK)) {
    struct stat status {};
    if (::fstat(descriptor_.get(), &status) != 0) throw_read_failure();
    if (S_ISDIR(status.st_mode)) throw Error(ErrorKind::bad_file, "is a folder, not a file");
    if (!S_ISREG(status.st_mode)) throw Error(ErrorKind::bad_file, "is not a regular file");
    std::error_code no_current_folder;
    path_ = std::filesystem::absolute(file, no_current_folder);
    if (no_current_folder) path_ = file;
    size_ = std::uint64_t(status.st_size);
    check_file_size(size_);
}

InputFile::InputFile(std::vector<std::byte> bytes)
    : owned_(std::move(bytes)), memory_(owned_), size_(owned_.size()) {}

std::string_view InputFile::read(std::uint64_t offset, std::size_t length, std::string& buffer) const {
    offset = std::min(offset, size_);
    length = std::min<std::uint64_t>(length, size_ - offset);
    if (!descriptor_) return as_text(memory_.subspan(offset, length));
    if (buffer.size() < length) buffer.resize(length);
    read_from_disk(offset, std::as_writable_bytes(std::span(buffer.data(), length)));
    return {buffer.data(), length};
}

std::vector<std::byte> InputFile::read_all() && {
    if (!owned_.empty()) return std::move(owned_);
    if (!descriptor_) return {memory_.begin(), memory_.end()};
    std::vector<std::byte> bytes(size_);
    read_from_disk(0, bytes);
    return bytes;
}

void InputFile::read_from_disk(std::uint64_t offset, std::span<std::byte> bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = ::pread(descriptor_.get(), bytes.data(), bytes.size(), off_t(offset));
        if (count == 0) throw Error(ErrorKind::bad_file, "was truncated while it was being read");
        if (count < 0 && errno != EINTR) throw_read_failure();
        if (count < 0) continue;
        bytes = bytes.subspan(std::size_t(count));
        offset += std::uint64_t(count);
    }
}

bool names_a_descriptor(const std::filesystem::path& file) {
    return file == "/dev/stdin" || file.parent_path() == "/dev/fd" || file.parent_path() == "/proc/self/fd";
}

InputFile read_descriptor(const std::filesystem::path& file) {
    const FileDescriptor stream = open_to_read(file, 0);
    if (::isatty(stream.get()) != 0) throw Error(ErrorKind::bad_file, "is a terminal; pipe a file into it");
    std::vector<std::byte> bytes;
    std::vector<std::byte> piece(1 << 16);
    while (const ssize_t count = ::read(stream.get(), piece.data(), piece.size())) {
        if (count < 0 && errno != EINTR) throw_read_failure();
        if (count < 0) continue;
        check_file_size(bytes.size() + std::size_t(count));
        bytes.insert(bytes.end(), piece.begin(), piece.begin() + count);
    }
    return InputFile(std::move(bytes));
}

}  // namespace tessera
