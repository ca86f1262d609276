// How a resumed batch knows its own files. Each carries a stamp in an extended attribute, which leaves the
// file's bytes and its folder as they are. A frame without a valid stamp is drawn again and compared.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>

namespace tessera {

/// Nanoseconds since 1970, as file systems count them.
using FileTime = std::int64_t;

FileTime file_time_now();
/// When the file was last written, moved or linked; the end of time if it is missing.
FileTime last_change_of(const std::filesystem::path& file);

/// Records that `file` holds `bytes`, which `job` made from its inputs as they were at `started`.
/// Does nothing where files have no extended attributes.
void stamp_file(const std::filesystem::path& file, std::span<const std::byte> bytes, std::string_view job,
                FileTime started);

/// The `started` of the file's stamp, if it is that job's and the file still holds the same bytes.
std::optional<FileTime> stamped_time(const std::filesystem::path& file, std::string_view job);

/// False for a file without a stamp, which may be any job's.
bool is_of_another_job(const std::filesystem::path& file, std::string_view job);

}  // namespace tessera
