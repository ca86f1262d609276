#pragma once

#include <cerrno>
#include <system_error>
#include <utility>

#include <unistd.h>

namespace tessera {

[[noreturn]] inline void throw_errno() { throw std::system_error(errno, std::generic_category()); }

/// Owns an open file, or nothing. Failures throw std::system_error.
class FileDescriptor {
public:
    FileDescriptor() = default;
    /// Takes what open() returned.
    explicit FileDescriptor(int number) : number_(number) {
        if (number < 0) throw_errno();
    }
    FileDescriptor(FileDescriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
    FileDescriptor& operator=(FileDescriptor other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }
    ~FileDescriptor() {
        if (number_ >= 0) ::close(number_);
    }

    explicit operator bool() const { return number_ >= 0; }
    [[nodiscard]] int get() const { return number_; }

    /// For a file that was written, since network file systems report a full disk only here.
    void close() {
        if (::close(std::exchange(number_, -1)) != 0) throw_errno();
    }

private:
    int number_ = -1;
};

}  // namespace tessera
