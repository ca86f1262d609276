// Keeps a slip in an output's name, such as `--id-table model.obj`, from destroying a file.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

#pragma GCC visibility push(default)
namespace tessera {

/// What an output file holds.
enum class OutputKind : std::uint8_t {
    png,
    exr,
    npy,
    camera,
    id_table,
    junit_report,
    html_report,
    jpeg,
    webp,
    gif,
    coco,
    nerf,
    /// One of the JSON files of a BOP scene.
    bop,
    bop_models,
    bop_model,
    /// What a data set notes about one frame.
    record
};

/// The extension that chooses an output's format, in lower case. It is empty if the name has none, or ends in
/// the random letters of a temporary file, as ".thumbnail.Ab12Cd" does.
[[nodiscard]] std::string format_extension(const std::filesystem::path& file);

/// Throws Error if write_file would fail, or would replace a file that holds another kind of thing.
void check_output(const std::filesystem::path& file, OutputKind kind);

}  // namespace tessera
#pragma GCC visibility pop
