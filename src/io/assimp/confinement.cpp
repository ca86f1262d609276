#include "io/assimp/confinement.hpp"

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <fstream>
#include <system_error>
#include <vector>

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace tessera {
namespace {

#ifdef __x86_64__
constexpr std::uint32_t own_architecture = AUDIT_ARCH_X86_64;
#else
constexpr std::uint32_t own_architecture = AUDIT_ARCH_AARCH64;
#endif

template <class Resource>
void lower_limit(Resource resource, rlim_t soft, rlim_t hard) {
    rlimit limit{};
    ::getrlimit(resource, &limit);
    limit = {std::min(soft, limit.rlim_cur), std::min(hard, limit.rlim_max)};
    if (::setrlimit(resource, &limit) != 0) throw std::system_error(errno, std::generic_category());
}

/// Any other call fails with EPERM. Under an emulator, which has no such filters, the limits alone remain.
void allow_only_streams_and_memory() {
    const auto load = [](std::uint32_t offset) {
        return sock_filter{BPF_LD | BPF_W | BPF_ABS, 0, 0, offset};
    };
    const auto answer = [](std::uint32_t verdict) { return sock_filter{BPF_RET | BPF_K, 0, 0, verdict}; };
    const auto skip_next_if = [](std::uint32_t value) {
        return sock_filter{BPF_JMP | BPF_JEQ | BPF_K, 1, 0, value};
    };
    const auto skip_next_unless = [](std::uint32_t value) {
        return sock_filter{BPF_JMP | BPF_JEQ | BPF_K, 0, 1, value};
    };

    std::vector<sock_filter> filter{load(offsetof(seccomp_data, arch)), skip_next_if(own_architecture),
                                    answer(SECCOMP_RET_KILL_PROCESS), load(offsetof(seccomp_data, nr))};
    for (const std::uint32_t call :
         {SYS_read, SYS_write, SYS_brk, SYS_mmap, SYS_mremap, SYS_munmap, SYS_madvise, SYS_futex,
          SYS_clock_gettime, SYS_getrandom, SYS_exit_group}) {
        filter.push_back(skip_next_unless(call));
        filter.push_back(answer(SECCOMP_RET_ALLOW));
    }
    filter.push_back(answer(SECCOMP_RET_ERRNO | EPERM));
    const sock_fprog program{std::uint16_t(filter.size()), filter.data()};
    ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    ::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program);
}

}  // namespace

void confine_this_process(std::uint64_t bytes, std::uint64_t seconds) {
    // If a container runs out of memory, this process goes, and not the one that started it.
    std::ofstream("/proc/self/oom_score_adj") << 1000;
    ::prctl(PR_SET_DUMPABLE, 0, 0, 0, 0);
    ::closefrom(STDERR_FILENO + 1);
    lower_limit(RLIMIT_NOFILE, 0, 0);
    lower_limit(RLIMIT_AS, bytes, bytes);
    // The first sends SIGXCPU, which tells the library why the process ended.
    lower_limit(RLIMIT_CPU, seconds, seconds + 1);
    allow_only_streams_and_memory();
}

}  // namespace tessera
