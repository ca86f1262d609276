// Lets scenes share what they name, so that a model is loaded once however many scene files show it:
//
//     AssetCache cache;
//     for (const auto& file : files) use(load_scene(file, {.cache = &cache}));
#pragma once

#include <cstddef>
#include <memory>

#pragma GCC visibility push(default)
namespace tessera {

namespace detail {
class AssetStore;
}

/// Keeps the models, textures and environments that scene files name. One whose files have changed is loaded
/// again. Any number of threads may load through one cache, and scenes stay valid when it is gone.
class AssetCache {
public:
    static constexpr std::size_t default_budget = std::size_t{256} << 20;

    /// Before a scene loads, the assets that it does not name are dropped, least recently used first,
    /// until they take no more than about `budget` bytes.
    explicit AssetCache(std::size_t budget = default_budget);
    AssetCache(const AssetCache&) = delete;
    AssetCache& operator=(const AssetCache&) = delete;
    ~AssetCache();

    void clear();

    /// For the loaders.
    [[nodiscard]] detail::AssetStore& store() { return *store_; }

private:
    std::unique_ptr<detail::AssetStore> store_;
};

}  // namespace tessera
#pragma GCC visibility pop
