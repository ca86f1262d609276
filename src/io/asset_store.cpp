#include "io/asset_store.hpp"

#include <algorithm>

#include <tessera/io/asset_cache.hpp>

#include "image/on_demand.hpp"

namespace tessera {
namespace {

std::size_t bytes_held_by(const Texture& texture) {
    if (const detail::OnDemandTexels* texels = texture.on_demand_texels()) return texels->bytes_held();
    const std::size_t top_level =
        std::size_t(texture.width()) * texture.height() * bytes_per_pixel(texture.format());
    return top_level + top_level / 2;
}

/// Without its textures.
std::size_t bytes_held_by(const Model& model) {
    std::size_t bytes = model.nodes.size() * sizeof(Node) + model.materials.size() * sizeof(Material);
    for (const Part& part : model.parts) {
        const Mesh& mesh = part.mesh;
        // Meshlets hold the indices and positions a second time.
        bytes += 2 * (mesh.indices().size_bytes() + mesh.positions().size_bytes()) +
                 mesh.stored_normals().size_bytes() + mesh.uvs().size_bytes() + mesh.tangents().size_bytes() +
                 mesh.stored_colors().size_bytes() + mesh.srgb_colors().size_bytes() +
                 mesh.vertex_count() * (part.morph_targets.size() * 2 * sizeof(glm::vec3) +
                                        part.joint_weights.size() * sizeof(JointWeights));
    }
    return bytes;
}

std::set<const Texture*> textures_of(const detail::SharedAsset::Content& content) {
    if (!content.model) return {content.texture.get()};
    std::set<const Texture*> textures;
    for (const Material& material : content.model->materials)
        for_each_map(material, material.model,
                     [&](const TextureMap& map) { textures.insert(map.texture.get()); });
    return textures;
}

}  // namespace

namespace detail {

std::shared_ptr<const CubeMap> make_cube_map(const SharedAsset::Faces& faces) {
    if (!faces[1]) return std::make_shared<const CubeMap>(CubeMap::from_panorama(*faces[0]));
    std::array<const Texture*, 6> images{};
    std::ranges::transform(faces, images.begin(), [](const auto& face) { return face.get(); });
    return std::make_shared<const CubeMap>(CubeMap::from_faces(images));
}

SharedAsset::FileVersion SharedAsset::FileVersion::of(const std::filesystem::path& file) {
    std::error_code missing;
    return {file, last_write_time(file, missing), file_size(file, missing)};
}

const SharedAsset::Content& SharedAsset::get(const LoadOptions& options,
                                             const std::function<Content(const LoadOptions&)>& load) {
    bool loads_here = false;
    tbb::collaborative_call_once(loading_, [&] {
        loads_here = true;
        files_.clear();
        warnings_.clear();
        LoadOptions noting = options;
        noting.on_warning = [&](const std::string& warning) { warnings_.push_back(warning); };
        noting.on_file = [&](const std::filesystem::path& file) {
            options.on_file(file);
            files_.push_back(FileVersion::of(file));
        };
        content_ = load(noting);
        // Even the smallest asset counts for something, so that the budget also bounds how many there are.
        constexpr std::size_t overhead = 64 << 10;
        textures_ = textures_of(content_);
        bytes_ = overhead + (content_.model ? bytes_held_by(*content_.model) : 0);
        is_loaded_ = true;
    });
    if (!loads_here) {
        for (const FileVersion& version : files_) options.on_file(version.file);
    }
    std::ranges::for_each(warnings_, std::cref(options.on_warning));
    options.on_progress(1);
    return content_;
}

std::shared_ptr<const CubeMap> SharedAsset::cube_map(const Faces& faces) {
    tbb::collaborative_call_once(making_cube_map_, [&] {
        cube_map_ = make_cube_map(faces);
        faces_ = faces;
        const std::size_t top_level = 6 * sizeof(CubeMap::Texel) * cube_map_->size() * cube_map_->size();
        bytes_ += 2 * top_level;
    });
    return faces == faces_ ? cube_map_ : make_cube_map(faces);
}

std::size_t SharedAsset::bytes() const {
    if (!is_loaded_) return 0;
    // Those that load on demand grow as they are seen.
    std::size_t bytes = bytes_;
    for (const Texture* texture : textures_) bytes += bytes_held_by(*texture);
    return bytes;
}

bool SharedAsset::has_changed_on_disk() const {
    const auto has_changed = [](const FileVersion& version) {
        return FileVersion::of(version.file) != version;
    };
    return is_loaded_ && std::ranges::any_of(files_, has_changed);
}

std::shared_ptr<SharedAsset> AssetStore::claim(const std::string& key) {
    const std::scoped_lock lock(mutex_);
    // Everything is allocated first, so that a lack of memory leaves the list and the map in step.
    std::list<Entry> claimed{{key, std::make_shared<SharedAsset>()}};
    const auto [known, is_new] = by_key_.try_emplace(key, claimed.begin());
    if (!is_new && known->second->asset->has_changed_on_disk()) known->second->asset = claimed.front().asset;
    entries_.splice(entries_.begin(), is_new ? claimed : entries_, known->second);
    return entries_.front().asset;
}

void AssetStore::trim() {
    const std::scoped_lock lock(mutex_);
    std::size_t idle_bytes = 0;
    entries_.remove_if([&](const Entry& entry) {
        if (entry.asset.use_count() > 1) return false;
        idle_bytes += entry.asset->bytes();
        const bool has_failed = entry.asset->bytes() == 0;
        if (idle_bytes <= budget_ && !has_failed) return false;
        by_key_.erase(entry.key);
        return true;
    });
}

void AssetStore::clear() {
    listings.clear();
    const std::scoped_lock lock(mutex_);
    by_key_.clear();
    entries_.clear();
}

}  // namespace detail

AssetCache::AssetCache(std::size_t budget) : store_(std::make_unique<detail::AssetStore>(budget)) {}

AssetCache::~AssetCache() = default;

void AssetCache::clear() { store_->clear(); }

}  // namespace tessera
