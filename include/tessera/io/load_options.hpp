#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <tessera/scene/model.hpp>

#pragma GCC visibility push(default)
namespace tessera {

class AssetCache;

/// When the images of textures are decoded. The first two give the same pictures.
enum class ImageDecoding : std::uint8_t {
    /// During the load, whole. Frames never wait, and the files are not needed again.
    at_once,
    /// When a frame first samples them, keeping only what it needs (see Texture::on_demand). Far quicker and
    /// smaller for a few pictures of a heavy model. The files must stay in place.
    when_seen,
    /// For a scene that is only counted or measured. What the load would learn from pixels is left out: a
    /// panorama, and an OBJ material's cut-outs and combined maps.
    never,
};

/// Callbacks are called one at a time, from any thread. They may throw to stop the load.
struct LoadOptions {
    /// Receives each fault that did not stop the load, such as a missing texture. The text names the file.
    std::function<void(const std::string& warning)> on_warning;
    /// Receives the share of the work done, from 0 to 1.
    std::function<void(float done)> on_progress;
    /// Receives the path of each file, before it is read.
    std::function<void(const std::filesystem::path& file)> on_file;
    /// Throw Error in place of each warning.
    bool strict = false;
    /// The axis that points up in model files; it is turned to +Y. Without one nothing is turned,
    /// and load_scene stands a bare STL file on +Z by Scene::up.
    std::optional<UpAxis> up;
    /// Further folders that a model's references (materials, textures, buffers) may lead into.
    std::vector<std::filesystem::path> allowed_roots;
    /// Shading models of your own, which a scene file may then choose by name.
    std::vector<ShadingModel> models;
    /// If set, it stands in for the disk: it returns the bytes of a file, or nothing if there is no such
    /// file.
    std::function<std::optional<std::vector<std::byte>>(const std::filesystem::path& file)> read_file;
    /// If set, it gives the bytes of a model that is named "-" or /dev/stdin. They must outlive the load.
    std::function<std::span<const std::byte>()> standard_input;
    /// MeshUse::few_frames gives the first picture of a heavy model soonest, and in the least memory.
    MeshUse mesh_use = MeshUse::many_frames;
    /// Shares what scene files name between loads: see asset_cache.hpp. Files from `read_file` are not kept.
    AssetCache* cache = nullptr;
    ImageDecoding images = ImageDecoding::at_once;
    /// Receives a fault that shows only when an image is decoded after the load; that map is then blank.
    /// Models keep a copy of it, and may call it from several threads at once. A strict load finds such
    /// damage itself.
    std::function<void(const std::string& warning)> on_late_warning;
};

}  // namespace tessera
#pragma GCC visibility pop
