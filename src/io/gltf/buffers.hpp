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
    /// Reads what the views hold, except images. Throws Error if a buffer is missing or short, or a view lies
    /// outside it.
    Buffers(const Document& document, Budget& budget, LoadContext& context);

    /// Decompressed, if need be. Thread-safe.
    std::span<const std::byte> view(int index);
    /// Where a view's bytes are, without reading them.
    [[nodiscard]] FilePiece piece_of(int view) const;

private:
    FilePiece open_buffer(std::size_t index, LoadContext& context);
    void read_views();

    const Document& document_;
    Budget& budget_;
    std::map<std::filesystem::path, FilePiece> files_;
    /// Only those that a view uses.
    std::vector<std::optional<FilePiece>> buffers_;
    std::vector<SharedBytes> read_;
    /// For each view that has been read, its bytes as the file has them.
    std::vector<std::optional<std::span<const std::byte>>> stored_;
    std::vector<LazyBytes> made_;
};

}  // namespace tessera::gltf
