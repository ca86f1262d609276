#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <sys/types.h>

namespace tessera {

/// A program whose standard input is a socket to this one, and whose output goes nowhere. It is safe to start
/// from any thread: it uses no fork() and no signal handler, and raises no SIGPIPE.
class ChildProcess {
public:
    /// What send() and receive() throw if the program has gone.
    struct Ended {
        /// As waitpid gives it; nothing if the host ignores SIGCHLD, or has collected the status itself.
        std::optional<int> status;
    };

    /// `while_waiting` is called a few times a second while the program is silent, and may throw.
    /// Throws Error if the program cannot be started.
    ChildProcess(const std::filesystem::path& program, std::vector<std::string> arguments,
                 std::function<void()> while_waiting);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    /// Ends the program if it still runs.
    ~ChildProcess();

    void send(std::span<const std::byte> bytes);
    void receive(std::span<std::byte> bytes);

private:
    /// Returns how many bytes a call moved, after waiting for `event` if it moved none.
    std::size_t settle(ssize_t result, short event);

    std::function<void()> while_waiting_;
    int socket_ = -1;
    /// 0 once it has been waited for.
    pid_t process_ = 0;
};

}  // namespace tessera
