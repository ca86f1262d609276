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

/// As an option, a side to look from has to beat the place that the file gave.
Key<Camera> replacing_position(Key<Camera> line) {
    line.read = [name = line.names[0], read_value = line.read](const JsonValue& object, Camera& camera) {
        read_value(object, camera);
        const auto value = object.find(name);
        if (!value || value->is_null() || !camera.position) return;
        camera.position = camera.target = std::nullopt;
        camera.near = camera.far = std::nullopt;
        // The `up` of a pose tips with it.
        if (int(camera.up.x != 0) + int(camera.up.y != 0) + int(camera.up.z != 0) > 1)
            camera.up = Camera{}.up;
    };
    KeyNames places = {"position"};
    for (const PoseKey& pose : pose_keys) places.push_back(pose.name);
    return line.excluding(places);
}

/// Given outright, even the default angle replaces the lens of a model's camera.
Key<Camera> fov_key() {
    Key<Camera> line = alternative("fov_y", &Camera::lens, &Perspective::fov_y,
                                   {.low = 0, .high = 179, .excludes_low = true});
    line.read = [read_angle = line.read](const JsonValue& object, Camera& camera) {
        read_angle(object, camera);
        if (object.find("fov_y")) camera.overrides_lens = !camera.position && camera.lens == Lens{};
    };
    line.write = [write_angle = line.write](const Camera& camera, const Destination& destination,
                                            Members& out) {
        if (camera.position || camera.overrides_lens || camera.lens != Lens{})
            write_angle(camera, destination, out);
    };
    return line;
}

}  // namespace

const Table<Camera>& keys_of(Tag<Camera>) {
    static const KeyNames lenses = {"fov_y", "ortho_height", "intrinsics"};
    static const Table<Camera> table = {
        key("position", &Camera::position),
        key("target", &Camera::target),
        key("up", &Camera::up),
        camera_pose_keys(),
        replacing_position(key("view", &Camera::view)),
        replacing_position(key("azimuth", &Camera::azimuth)),
        replacing_position(key("elevation", &Camera::elevation, {.low = -90, .high = 90})),
        key("margin", &Camera::margin, {.low = 0, .high = 0.49}),
        fov_key().excluding(lenses),
        alternative("ortho_height", &Camera::lens, &Orthographic::height, positive).excluding(lenses),
        alternative<Intrinsics>("intrinsics", &Camera::lens),
        key("aspect", &Camera::aspect, positive),
        key("near", &Camera::near),
        key("far", &Camera::far),
    };
    return table;
}

Names<Side> names_of(Tag<Side>) {
    return {{"front", Side::front}, {"back", Side::back}, {"left", Side::left},
            {"right", Side::right}, {"top", Side::top},   {"bottom", Side::bottom}};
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
