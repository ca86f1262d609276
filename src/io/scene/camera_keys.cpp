#include <array>

#include <glm/matrix.hpp>

#include <tessera/scene/camera_pose.hpp>

#include "io/scene/scene_keys.hpp"

namespace tessera::scene_format {
namespace {

struct PoseKey {
    std::string_view name;
    CameraAxes axes;
    bool is_world_to_camera;
};

constexpr std::array<PoseKey, 4> pose_keys{{
    {"opencv_camera_to_world", CameraAxes::opencv, false},
    {"opencv_world_to_camera", CameraAxes::opencv, true},
    {"opengl_camera_to_world", CameraAxes::opengl, false},
    {"opengl_world_to_camera", CameraAxes::opengl, true},
}};

/// A pose becomes a position, a target and an up vector, and is written as those.
Key<Camera> camera_pose_keys() {
    KeyNames names;
    for (const PoseKey& pose : pose_keys) names.push_back(pose.name);
    const auto read_pose = [](const JsonValue& object, Camera& camera) {
        for (const PoseKey& pose : pose_keys) {
            const auto value = object.find(pose.name);
            if (!value) continue;
            glm::dmat4 matrix(1);
            read(*value, matrix);
            value->blame([&] {
                set_pose(camera, pose.is_world_to_camera ? glm::inverse(matrix) : matrix, pose.axes);
            });
        }
    };
    return Key<Camera>{names, read_pose, [](const Camera&, const Destination&, Members&) {}}
        .excluding(names)
        .excluding({"position", "target", "up"});
}

}  // namespace

const Table<Camera>& keys_of(Tag<Camera>) {
    static const KeyNames lenses = {"fov_y", "ortho_height", "intrinsics"};
    static const Table<Camera> table = {
        key("position", &Camera::position),
        key("target", &Camera::target),
        key("up", &Camera::up),
        camera_pose_keys(),
        alternative("fov_y", &Camera::lens, &Perspective::fov_y,
                    {.low = 0, .high = 179, .excludes_low = true})
            .excluding(lenses),
        alternative("ortho_height", &Camera::lens, &Orthographic::height, positive).excluding(lenses),
        alternative<Intrinsics>("intrinsics", &Camera::lens),
        key("near", &Camera::near),
        key("far", &Camera::far),
    };
    return table;
}

void check_camera(const Camera& camera) {
    if (camera.position && camera.position == camera.target) throw Error("position and target must differ");
    if (camera.up == glm::vec3(0)) throw Error("up must not be zero");
    const bool is_orthographic = std::holds_alternative<Orthographic>(camera.lens);
    if (!is_orthographic && (camera.near.value_or(1) <= 0 || camera.far.value_or(1) <= 0))
        throw Error("near and far must be above 0");
    if (camera.near && camera.far && *camera.near >= *camera.far) throw Error("far must be beyond near");
}

const Table<Intrinsics>& keys_of(Tag<Intrinsics>) {
    static const Table<Intrinsics> table = {
        required_key("fx", &Intrinsics::fx, positive),
        required_key("fy", &Intrinsics::fy, positive),
        required_key("cx", &Intrinsics::cx),
        required_key("cy", &Intrinsics::cy),
    };
    return table;
}

Members write_poses(const Camera& camera) {
    Members members;
    for (const PoseKey& pose : pose_keys) {
        const glm::dmat4 matrix =
            pose.is_world_to_camera ? world_to_camera(camera, pose.axes) : camera_to_world(camera, pose.axes);
        members.push_back(json_member(pose.name, write(matrix + 0.0, Destination{})));  // No -0.
    }
    return members;
}

}  // namespace tessera::scene_format
