#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "io/gltf/document.hpp"

namespace tessera::gltf {

/// Bytes that are worked out once, by whichever thread first asks for them.
class LazyBytes {
public:
    template <class Make>
    std::span<const std::byte> get(const Make& make) {
        const std::lock_guard lock(mutex_);
        if (!bytes_) bytes_ = make();
        return *bytes_;
    }

private:
    std::mutex mutex_;
    std::optional<std::vector<std::byte>> bytes_;
};

/// The bytes behind a file's buffer views.
class Buffers {
public:
    /// Reads the buffers that views use. Throws Error if one is missing or short, or a view lies outside it.
    Buffers(const Document& document, Budget& budget, LoadContext& context);

    /// Decompressed, if need be. Thread-safe.
    std::span<const std::byte> view(int index);

private:
    std::span<const std::byte> load_buffer(std::size_t index, LoadContext& context);

    const Document& document_;
    Budget& budget_;
    /// No more of any file is read. Several buffers may name one file.
    std::size_t longest_buffer_ = 0;
    std::map<std::filesystem::path, std::vector<std::byte>> files_;
    std::vector<std::vector<std::byte>> embedded_;
    /// For each view, its bytes as the file has them.
    std::vector<std::span<const std::byte>> stored_;
    std::vector<LazyBytes> decompressed_;
};

}  // namespace tessera::gltf
