#include <tessera/io/camera_file.hpp>
#include <tessera/scene/camera_pose.hpp>

#include "io/cameras/calibrated_cameras.hpp"
#include "io/scene/json_file.hpp"
#include "io/scene/scene_keys.hpp"
#include "out_of_memory.hpp"

namespace tessera {
namespace {

using scene_format::JsonValue;

CameraList read_own_cameras(const JsonValue& root, std::optional<glm::ivec2> replacing_size) {
    CameraList list;
    const auto add = [&](const JsonValue& entry) {
        const JsonValue value = entry.find("camera").value_or(entry);
        read(value, list.cameras.emplace_back());
        list.sizes.emplace_back();
        if (const auto size = entry.find("size", {.low = 1, .high = max_image_size}))
            read(*size, list.sizes.back());
        if (replacing_size) list.sizes.back() = replacing_size;
        value.blame([&] { scene_format::check_camera(list.cameras.back()); });
    };
    if (!root.is_list()) add(root);
    if (root.is_list() && root.list_size() == 0) root.fail("the list of cameras is empty");
    for (std::size_t i = 0; root.is_list() && i < root.list_size(); ++i) add(root.element(i));
    return list;
}

}  // namespace

CameraList load_camera_list(const std::filesystem::path& file, std::optional<glm::ivec2> size) try {
    if (is_colmap_model(file)) return load_colmap_cameras(file, size);
    CameraList list;
    scene_format::read_json_file(file, [&](const JsonValue& root) {
        const bool is_nerf = root.is_object() && root.find("frames") && !root.find("camera");
        list = is_nerf ? read_nerf_cameras(root, file.parent_path(), size) : read_own_cameras(root, size);
    });
    list.files.push_back(file);
    return list;
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

std::vector<Camera> load_cameras(const std::filesystem::path& file) { return load_camera_list(file).cameras; }

std::string describe_camera(const Camera& camera, int width, int height) try {
    using scene_format::json_member;
    const scene_format::Destination nowhere;
    scene_format::Members members = {
        json_member("size", write(glm::ivec2(width, height), nowhere)),
        json_member("camera", write(camera, nowhere)),
        json_member("intrinsics", write(intrinsics_of(camera.lens, width, height), nowhere)),
    };
    std::ranges::move(scene_format::write_poses(camera), std::back_inserter(members));
    return scene_format::json_object(members) + '\n';
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

}  // namespace tessera
