#include <tessera/io/camera_file.hpp>
#include <tessera/scene/camera_pose.hpp>

#include "io/scene/json_file.hpp"
#include "io/scene/scene_keys.hpp"
#include "out_of_memory.hpp"

namespace tessera {

std::vector<Camera> load_cameras(const std::filesystem::path& file) {
    std::vector<std::optional<glm::ivec2>> sizes;
    return load_cameras(file, sizes);
}

std::vector<Camera> load_cameras(const std::filesystem::path& file,
                                 std::vector<std::optional<glm::ivec2>>& sizes) try {
    sizes.clear();
    using scene_format::JsonValue;
    std::vector<Camera> cameras;
    const auto add = [&](const JsonValue& entry) {
        const JsonValue value = entry.find("camera").value_or(entry);
        read(value, cameras.emplace_back());
        sizes.emplace_back();
        if (const auto size = entry.find("size", {.low = 1, .high = max_image_size}))
            read(*size, sizes.back());
        value.blame([&] { scene_format::check_camera(cameras.back()); });
    };
    scene_format::read_json_file(file, [&](const JsonValue& root) {
        if (!root.is_list()) return add(root);
        if (root.list_size() == 0) root.fail("the list of cameras is empty");
        for (std::size_t i = 0; i < root.list_size(); ++i) add(root.element(i));
    });
    return cameras;
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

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
