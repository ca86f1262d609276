// Reads the CPU quota of a Linux container.
#pragma once

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <optional>
#include <string>

namespace tessera {

inline constexpr double no_quota = 1e6;

/// In cores. Version 2 keeps the quota and its period in one file, and version 1 in two.
/// Without a quota, version 2 writes "max" and version 1 writes -1.
inline double quota_of_group(const std::filesystem::path& folder) {
    double quota = 0;
    double period = 0;
    std::ifstream(folder / "cpu.max") >> quota >> period;
    std::ifstream(folder / "cpu.cfs_quota_us") >> quota;
    std::ifstream(folder / "cpu.cfs_period_us") >> period;
    return quota > 0 && period > 0 ? quota / period : no_quota;
}

/// The cores' worth of time that this process's control groups (v1 or v2) allow, rounded up; nothing if they
/// set no quota. `root` is where /proc and /sys are found.
inline std::optional<int> read_cpu_quota(const std::filesystem::path& root = "/") {
    double cores = no_quota;
    std::ifstream groups(root / "proc/self/cgroup");
    // Each line is "number:controllers:path". Version 2 names no controllers.
    for (std::string number, controllers, path; std::getline(groups, number, ':') &&
                                                std::getline(groups, controllers, ':') &&
                                                std::getline(groups, path);) {
        if (!controllers.empty() && (',' + controllers + ',').find(",cpu,") == std::string::npos) continue;
        // The quota of every enclosing group holds too. A container may see only its own group, at the top.
        std::filesystem::path folder = root / "sys/fs/cgroup" / (controllers.empty() ? "" : "cpu");
        cores = std::min(cores, quota_of_group(folder));
        for (const std::filesystem::path& step : std::filesystem::path(path).relative_path())
            cores = std::min(cores, quota_of_group(folder /= step));
    }
    return cores < no_quota ? std::optional(int(std::ceil(cores))) : std::nullopt;
}

}  // namespace tessera
