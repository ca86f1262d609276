#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <tessera/error.hpp>
#include <tessera/io/asset_cache.hpp>
#include <tessera/io/load_options.hpp>

#include "io/asset_store.hpp"
#include "io/scene/images_in_memory.hpp"
#include "io/scene/json_value.hpp"

namespace tessera::scene_format {

/// The models and textures that a scene file names.
///
/// A file is read twice. The first reading checks every key and notes each path, getting null in return;
/// load() then reads those files once each and side by side; the second reading gets the results.
class SceneAssets {
public:
    /// Relative paths start from `folder`. The options and the images must outlive this.
    SceneAssets(std::filesystem::path folder, const LoadOptions& options,
                const ImagesInMemory* images = nullptr);

    /// After load(), each throws Error at the key whose file could not be read.
    std::shared_ptr<const Model> model(const JsonValue& path, std::optional<UpAxis> up);
    /// Sets the map's texture and source.
    void set_texture(const JsonValue& path, TextureMap& map);
    /// The same for a photograph, which is turned upright if its file says how.
    void set_photograph(const JsonValue& path, TextureMap& map);

    /// The map of a panorama or of six faces, from textures that set_texture gave.
    std::shared_ptr<const CubeMap> cube_map(const detail::SharedAsset::Faces& faces);

    void load();
    /// Whether no file has been named.
    [[nodiscard]] bool empty() const { return assets_.empty(); }
    /// May be null.
    [[nodiscard]] const ImagesInMemory* images_in_memory() const { return images_; }
    /// All that have been asked for.
    [[nodiscard]] std::vector<std::filesystem::path> files() const;

    [[nodiscard]] bool decodes_images() const { return options_->images != ImageDecoding::never; }
    /// The models that a file may name, and the parameters of them all.
    [[nodiscard]] std::span<const ShadingModel> shading_models() const { return shading_models_; }
    [[nodiscard]] std::span<const Parameter> parameters() const { return parameters_; }

private:
    enum class Photograph { upright };
    /// How a model or an image is to be read.
    using Reading = std::variant<UpAxis, PixelFormat, Photograph>;

    struct Asset {
        std::filesystem::path file;
        Reading reading;
        std::shared_ptr<detail::SharedAsset> shared;
        detail::SharedAsset::Content content;
        std::vector<std::string> warnings;
        std::optional<Error> error;
    };

    void set_image(const JsonValue& path, Reading reading, TextureMap& map);
    const Asset& request(const JsonValue& path, Reading reading);
    [[nodiscard]] std::string cache_key(const std::filesystem::path& identity, Reading reading) const;
    static void load_asset(Asset& asset, const LoadOptions& options);

    std::filesystem::path folder_;
    const LoadOptions* options_;
    const ImagesInMemory* images_;
    /// Serves if the options have no cache, or stand in for the disk.
    AssetCache own_cache_;
    AssetCache* cache_;
    std::vector<ShadingModel> shading_models_;
    std::vector<Parameter> parameters_;
    std::vector<Asset> assets_;
    /// Indices into assets_: by each spelling of a path, and by the file that it leads to.
    std::map<std::pair<std::string, Reading>, std::size_t> by_spelling_, by_file_;
};

}  // namespace tessera::scene_format
