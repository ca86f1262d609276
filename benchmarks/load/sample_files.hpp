#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

namespace tessera::bench {

struct SampleFile {
    std::string label;
    std::filesystem::path path;
};

/// Writes one knobbly torus of about so many triangles into `folder`, in each format that Tessera reads.
std::vector<SampleFile> write_sample_files(const std::filesystem::path& folder, std::size_t triangles);

}  // namespace tessera::bench
