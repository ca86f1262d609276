#pragma once

#include <atomic>
#include <cstddef>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "io/gltf/document.hpp"

namespace tessera::gltf {

/// A value that is worked out once, by whichever thread first asks for it.
template <class T>
class Lazy {
public:
    template <class Make>
    const T& get(const Make& make) {
        const std::lock_guard lock(mutex_);
        if (!value_) value_ = make();
        return *value_;
    }

private:
    std::mutex mutex_;
    std::optional<T> value_;
};

using LazyBytes = Lazy<std::vector<std::byte>>;

/// The bytes behind a file's buffer views.
class Buffers {
public:
    /// Reads what the views hold, except images and large arrays. Throws Error if a buffer is missing or
    /// short, or a view lies outside it.
    Buffers(const Document& document, Budget& budget, LoadContext& context);

    /// Decompressed, if need be. Thread-safe.
    SharedBytes view(int index);
    /// Where a view's bytes are, without reading them.
    [[nodiscard]] FilePiece piece_of(int view) const;

private:
    FilePiece open_buffer(std::size_t index, LoadContext& context);
    [[nodiscard]] std::vector<bool> views_read_later() const;
    void read_views();

    const Document& document_;
    Budget& budget_;
    std::map<std::filesystem::path, FilePiece> files_;
    /// Only those that a view uses.
    std::vector<std::optional<FilePiece>> buffers_;
    std::vector<SharedBytes> read_;
    /// For each view that has been read, its bytes as the file has them.
    std::vector<std::optional<std::span<const std::byte>>> stored_;
    /// Of the other views: whether each has been read, and the bytes of one that was asked for again.
    std::vector<std::atomic<bool>> was_read_;
    std::vector<Lazy<SharedBytes>> kept_;
    std::vector<LazyBytes> decompressed_;
};

}  // namespace tessera::gltf
