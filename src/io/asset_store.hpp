// The inside of an AssetCache.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include <tbb/collaborative_call_once.h>

#include <tessera/image/cube_map.hpp>
#include <tessera/io/load_options.hpp>

#include "io/folder_listings.hpp"

namespace tessera::detail {

/// A model or a texture that is loaded once, by whichever scene needs it first.
class SharedAsset {
public:
    struct Content {
        std::shared_ptr<const Model> model;
        std::shared_ptr<const Texture> texture;
    };
    /// The images of a cube map's six faces, or one panorama and nulls.
    using Faces = std::array<std::shared_ptr<const Texture>, 6>;

    /// Calls `load` unless an earlier call has succeeded. Either way, the callbacks of `options` receive the
    /// files that it read and its warnings. Threads that come during the load help with it.
    const Content& get(const LoadOptions& options, const std::function<Content(const LoadOptions&)>& load);

    /// For a texture that is the first of `faces`: their cube map, made once.
    std::shared_ptr<const CubeMap> cube_map(const Faces& faces);

    [[nodiscard]] bool has_changed_on_disk() const;
    /// An estimate, and 0 until it is loaded.
    [[nodiscard]] std::size_t bytes() const;

private:
    struct FileVersion {
        std::filesystem::path file;
        std::filesystem::file_time_type written;
        std::uintmax_t size = 0;

        static FileVersion of(const std::filesystem::path& file);
        friend bool operator==(const FileVersion&, const FileVersion&) = default;
    };

    tbb::collaborative_once_flag loading_, making_cube_map_;
    std::atomic<bool> is_loaded_ = false;
    std::atomic<std::size_t> bytes_ = 0;
    Content content_;
    std::set<const Texture*> textures_;
    std::vector<FileVersion> files_;
    std::vector<std::string> warnings_;
    Faces faces_;
    std::shared_ptr<const CubeMap> cube_map_;
};

std::shared_ptr<const CubeMap> make_cube_map(const SharedAsset::Faces& faces);

class AssetStore {
public:
    explicit AssetStore(std::size_t budget) : budget_(budget) {}

    /// The asset of that key, which may be still to load. It is not dropped while the caller holds it.
    std::shared_ptr<SharedAsset> claim(const std::string& key);
    /// Drops assets that nobody holds until the rest of those fit the budget.
    void trim();
    void clear();

    FolderListings listings;

private:
    struct Entry {
        std::string key;
        std::shared_ptr<SharedAsset> asset;
    };

    std::size_t budget_;
    std::mutex mutex_;
    /// The most recently claimed comes first.
    std::list<Entry> entries_;
    std::map<std::string, std::list<Entry>::iterator> by_key_;
};

}  // namespace tessera::detail
