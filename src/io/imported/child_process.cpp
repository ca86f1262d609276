#include "io/imported/child_process.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <tessera/error.hpp>

namespace tessera {
namespace {

/// Ends with a null, as exec wants it.
std::vector<char*> pointers_to(std::vector<std::string>& texts) {
    std::vector<char*> pointers;
    pointers.reserve(texts.size() + 1);
    for (std::string& text : texts) pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

/// The host's own may hold secrets, and the program needs only to find its libraries.
std::vector<std::string> child_environment() {
    // Huge pages make assimp's many large allocations much cheaper.
    std::vector<std::string> environment{"GLIBC_TUNABLES=glibc.malloc.hugetlb=1"};
    if (const char* folders = ::secure_getenv("LD_LIBRARY_PATH"))
        environment.push_back(std::string("LD_LIBRARY_PATH=") + folders);
    return environment;
}

/// Returns 0, or an errno.
int spawn_on_socket(pid_t& process, std::vector<std::string> command, int socket) {
    std::vector<std::string> environment = child_environment();
    const std::vector<char*> words = pointers_to(command);
    const std::vector<char*> variables = pointers_to(environment);

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    // A signal that this thread blocks or ignores must still end the program at its time limit.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGXCPU);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    const int failure =
        ::posix_spawn(&process, words[0], &actions, &attributes, words.data(), variables.data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

std::optional<int> wait_for_exit(pid_t process) {
    int status = 0;
    while (::waitpid(process, &status, 0) < 0) {
        if (errno != EINTR) return std::nullopt;
    }
    return status;
}

}  // namespace

ChildProcess::ChildProcess(const std::filesystem::path& program, std::vector<std::string> arguments,
                           std::function<void()> while_waiting)
    : while_waiting_(std::move(while_waiting)) {
    arguments.insert(arguments.begin(), program.string());
    std::array<int, 2> ends{};
    int failure = ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? 0 : errno;
    if (failure == 0) {
        socket_ = ends[0];
        failure = spawn_on_socket(process_, std::move(arguments), ends[1]);
        ::close(ends[1]);
        if (failure == 0) return;
        ::close(socket_);
    }
    throw Error(failure == ENOMEM ? ErrorKind::memory : ErrorKind::bad_file,
                "cannot start " + program.string() + ": " + std::generic_category().message(failure));
}

ChildProcess::~ChildProcess() {
    // Only a child that has not been waited for is sure to have its number still.
    if (process_ != 0 && ::waitpid(process_, nullptr, WNOHANG) == 0) {
        ::kill(process_, SIGKILL);
        wait_for_exit(process_);
    }
    ::close(socket_);
}

void ChildProcess::send(std::span<const std::byte> bytes) {
    while (!bytes.empty())
        bytes = bytes.subspan(
            settle(::send(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT | MSG_NOSIGNAL), POLLOUT));
}

void ChildProcess::receive(std::span<std::byte> bytes) {
    while (!bytes.empty())
        bytes = bytes.subspan(settle(::recv(socket_, bytes.data(), bytes.size(), MSG_DONTWAIT), POLLIN));
}

std::size_t ChildProcess::settle(ssize_t result, short event) {
    if (result > 0) return std::size_t(result);
    const bool is_open = result < 0 && (errno == EAGAIN || errno == EINTR);
    constexpr int patience_ms = 100;
    pollfd ready{socket_, event, 0};
    if (is_open && ::poll(&ready, 1, patience_ms) > 0) return 0;

    if (int status = 0; !is_open) {
        if (const pid_t ended = ::waitpid(process_, &status, WNOHANG); ended != 0) {
            process_ = 0;
            throw Ended{ended > 0 ? std::optional(status) : std::nullopt};
        }
        ::poll(nullptr, 0, 1);  // The socket closes a moment before the process has ended.
    }
    while_waiting_();
    return 0;
}

}  // namespace tessera
