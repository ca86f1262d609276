#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#pragma GCC visibility push(default)
namespace tessera {

/// Why a call failed, so that a caller can decide what to do without reading the message.
enum class ErrorKind : std::uint8_t {
    /// An input is missing, unreadable, damaged or in a format that is not read.
    bad_file,
    /// The input may be sound, but it is past one of the documented limits.
    limit,
    /// There is not enough memory. The same call may succeed later, or with less to do.
    memory,
    /// A result could not be written, or writing it would have destroyed another file.
    output,
    /// The caller passed a value that is not valid.
    misuse,
};

/// What the library throws. The message names the cause, and any file involved.
class Error : public std::runtime_error {
public:
    Error(ErrorKind kind, const std::string& message) : runtime_error(message), kind_(kind) {}
    /// An error of the kind `misuse`. The loaders turn that into `bad_file` if the value came from a file.
    explicit Error(const std::string& message) : Error(ErrorKind::misuse, message) {}
    Error(const Error&) = default;
    Error& operator=(const Error&) = default;
    ~Error() override;

    [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }

    /// The same error with `place`, such as a file's name, before its message, unless `place` is empty.
    [[nodiscard]] Error within(const std::string& place) const;

private:
    ErrorKind kind_;
};

}  // namespace tessera
#pragma GCC visibility pop
