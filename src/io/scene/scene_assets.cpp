#include "io/scene/scene_assets.hpp"

#include <algorithm>
#include <mutex>

#include <tessera/error.hpp>
#include <tessera/io/image_file.hpp>

#include "io/lazy_image.hpp"
#include "io/load_context.hpp"
#include "io/model_input.hpp"
#include "io/naming.hpp"
#include "io/parallel.hpp"
#include "io/scene/upright_photograph.hpp"
#include "out_of_memory.hpp"

namespace tessera::scene_format {

SceneAssets::SceneAssets(std::filesystem::path folder, const LoadOptions& options,
                         const ImagesInMemory* images)
    : folder_(std::move(folder)),
      options_(&options),
      images_(images),
      cache_(options.cache != nullptr && !options.read_file ? options.cache : &own_cache_) {
    shading_models_ = named_models(options.models);
    for (const ShadingModel& model : shading_models_)
        std::ranges::copy(model.parameters(), std::back_inserter(parameters_));
}

std::shared_ptr<const Model> SceneAssets::model(const JsonValue& path, std::optional<UpAxis> up) {
    return request(path, up.value_or(options_->up.value_or(UpAxis::y))).content.model;
}

void SceneAssets::set_texture(const JsonValue& path, TextureMap& map) {
    set_image(path, path.rule().texture_format, map);
}

void SceneAssets::set_photograph(const JsonValue& path, TextureMap& map) {
    set_image(path, Photograph::upright, map);
}

void SceneAssets::set_image(const JsonValue& path, Reading reading, TextureMap& map) {
    if (images_ != nullptr && images_->find(path.text(), path.rule().texture_format, map)) return;
    const Asset& asset = request(path, reading);
    map.texture = asset.content.texture;
    map.source = std::filesystem::absolute(asset.file);
}

const SceneAssets::Asset& SceneAssets::request(const JsonValue& path, Reading reading) {
    std::string text = path.text();
    if (text.empty() || text.find('\0') != std::string::npos) path.fail_expecting("a file's path");
    std::ranges::replace(text, '\\', '/');

    const auto [spelling, is_new_spelling] = by_spelling_.try_emplace({text, reading});
    if (is_new_spelling) {
        const std::filesystem::path file = folder_ / text;
        std::error_code missing;  // Loading reports it.
        const auto real_folder = std::filesystem::canonical("." / file.parent_path(), missing);
        const auto identity = missing ? file : real_folder / file.filename();
        const auto [known, is_new_file] = by_file_.try_emplace({identity.string(), reading}, assets_.size());
        if (is_new_file)
            assets_.push_back({file, reading, cache_->store().claim(cache_key(identity, reading))});
        spelling->second = known->second;
    }
    const Asset& asset = assets_[spelling->second];
    if (asset.error) path.blame([&] { throw Error(*asset.error); });
    return asset;
}

std::shared_ptr<const CubeMap> SceneAssets::cube_map(const detail::SharedAsset::Faces& faces) {
    const auto is_first_face = [&](const Asset& asset) { return asset.content.texture == faces[0]; };
    const auto first = std::ranges::find_if(assets_, is_first_face);
    return first != assets_.end() ? first->shared->cube_map(faces) : detail::make_cube_map(faces);
}

/// All that decides what a file loads as, or whether it may.
std::string SceneAssets::cache_key(const std::filesystem::path& identity, Reading reading) const {
    const int choice = std::visit([](auto value) { return int(value); }, reading);
    std::string key = std::to_string(reading.index()) + std::to_string(choice) +
                      std::to_string(int(options_->images)) + (options_->strict ? "!" : " ");
    for (const std::filesystem::path& root : options_->allowed_roots) key += root.string() + '\0';
    return key + identity.string();
}

void SceneAssets::load_asset(Asset& asset, const LoadOptions& options) try {
    asset.content = asset.shared->get(options, [&](LoadOptions loading) -> detail::SharedAsset::Content {
        if (const auto* up = std::get_if<UpAxis>(&asset.reading)) {
            loading.up = *up;
            return {.model = reporting_memory([&] { return load_file(asset.file, loading).model; })};
        }
        const FilePiece file(open_input(asset.file, loading));
        const LazyImage image(file, asset.file.string());
        image.check(loading);
        const auto* format = std::get_if<PixelFormat>(&asset.reading);
        const TextureSource source = format != nullptr
                                         ? image.texture_source(*format)
                                         : upright_photograph(image.texture_source(PixelFormat::srgb8), file);
        return {.texture = std::make_shared<const Texture>(texture_from(source, loading))};
    });
} catch (const Error& error) {
    asset.error = error;
}

std::vector<std::filesystem::path> SceneAssets::files() const {
    std::vector<std::filesystem::path> files(assets_.size());
    std::ranges::transform(assets_, files.begin(), &Asset::file);
    return files;
}

void SceneAssets::load() {
    if (!assets_.empty()) cache_->store().trim();
    std::mutex callbacks;
    double done = 0;
    run_jobs(assets_.size(), [&](std::size_t index) {
        Asset& asset = assets_[index];
        float asset_done = 0;
        LoadOptions options = *options_;
        options.cache = cache_;
        // Warnings and errors are kept for later, so that they come in the file's order on every run.
        options.on_warning = [&](const std::string& warning) { asset.warnings.push_back(warning); };
        options.on_file = [&](const std::filesystem::path& file) {
            const std::scoped_lock lock(callbacks);
            if (options_->on_file) options_->on_file(file);
        };
        if (options_->read_file) {
            options.read_file = [&](const std::filesystem::path& file) {
                const std::scoped_lock lock(callbacks);
                return options_->read_file(file);
            };
        }
        options.on_progress = [&](float share) {
            const std::scoped_lock lock(callbacks);
            done += double(share) - double(std::exchange(asset_done, share));
            if (options_->on_progress) options_->on_progress(float(done / double(assets_.size())));
        };
        load_asset(asset, options);
    });
    if (!options_->on_warning) return;
    for (const Asset& asset : assets_) std::ranges::for_each(asset.warnings, std::ref(options_->on_warning));
}

}  // namespace tessera::scene_format
