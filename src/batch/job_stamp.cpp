#include "batch/job_stamp.hpp"

#include <ctime>
#include <functional>
#include <limits>

#include <sys/stat.h>
#include <sys/xattr.h>

#include "io/files.hpp"

namespace tessera {
namespace {

constexpr const char* stamp_attribute = "user.tessera.job";

/// Another build may hash differently. That costs it time, and never keeps a wrong file.
struct JobStamp {
    std::uint64_t job_hash = 0;
    std::uint64_t content_hash = 0;
    FileTime started = 0;
};

std::uint64_t stamp_hash(std::string_view text) { return std::hash<std::string_view>()(text); }

std::optional<JobStamp> stamp_of(const std::filesystem::path& file) {
    JobStamp stamp;
    const bool is_there = ::getxattr(file.c_str(), stamp_attribute, &stamp, sizeof stamp) == sizeof stamp;
    return is_there ? std::optional(stamp) : std::nullopt;
}

FileTime file_time_of(const timespec& time) { return FileTime{time.tv_sec} * 1'000'000'000 + time.tv_nsec; }

}  // namespace

FileTime file_time_now() {
    timespec now{};
    ::clock_gettime(CLOCK_REALTIME, &now);
    return file_time_of(now);
}

FileTime last_change_of(const std::filesystem::path& file) {
    struct stat status {};
    return ::stat(file.c_str(), &status) == 0 ? file_time_of(status.st_ctim)
                                              : std::numeric_limits<FileTime>::max();
}

void stamp_file(const std::filesystem::path& file, std::span<const std::byte> bytes, std::string_view job,
                FileTime started) {
    const JobStamp stamp{stamp_hash(job), stamp_hash(as_text(bytes)), started};
    ::setxattr(file.c_str(), stamp_attribute, &stamp, sizeof stamp, 0);
}

std::optional<FileTime> stamped_time(const std::filesystem::path& file, std::string_view job) {
    const std::optional<JobStamp> stamp = stamp_of(file);
    const bool holds = stamp && stamp->job_hash == stamp_hash(job) &&
                       stamp->content_hash == stamp_hash(as_text(read_file(file)));
    return holds ? std::optional(stamp->started) : std::nullopt;
}

bool is_of_another_job(const std::filesystem::path& file, std::string_view job) {
    const std::optional<JobStamp> stamp = stamp_of(file);
    return stamp && stamp->job_hash != stamp_hash(job);
}

}  // namespace tessera
