#include <array>

#include <glm/matrix.hpp>

#include <tessera/scene/camera_pose.hpp>
#include <tessera/scene/lens_model.hpp>

#include "io/scene/scene_keys.hpp"
#include "scene/camera_geometry.hpp"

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

/// A direction to look from, as --view gives it, replaces any position that the scene file gave.
Key<Camera> replacing_position(Key<Camera> line) {
    line.read = [name = line.names[0], read_value = line.read](const JsonValue& object, Camera& camera) {
        read_value(object, camera);
        const auto value = object.find(name);
        if (!value || value->is_null() || !camera.position) return;
        camera.position = camera.target = std::nullopt;
        camera.near = camera.far = std::nullopt;
        // An `up` that lies along no axis came from a pose matrix, and would tilt the new view.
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
                                   {.low = 0, .high = 360, .excludes_low = true});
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

Distortion distortion_of(const std::vector<double>& coefficients, bool is_fisheye) {
    if (!is_fisheye) return opencv_distortion(coefficients);
    if (coefficients.size() != 4)
        throw Error("OpenCV's fisheye has 4 coefficients, not " + std::to_string(coefficients.size()));
    const std::vector<double>& k = coefficients;
    return {.k1 = k[0], .k2 = k[1], .k3 = k[2], .k4 = k[3], .fisheye = true};
}

/// OpenCV gives its coefficients as a matrix of one row or one column.
std::vector<double> read_coefficients(const JsonValue& list) {
    std::vector<double> numbers;
    for (std::size_t i = 0; i < list.list_size(); ++i) {
        const JsonValue entry = list.element(i);
        if (!entry.is_list()) numbers.push_back(entry.number());
        for (std::size_t j = 0; entry.is_list() && j < entry.list_size(); ++j)
            numbers.push_back(entry.element(j).number());
    }
    return numbers;
}

/// A list in OpenCV's order, or an object with the coefficients by name. True is a lens with all of them 0.
Key<Camera> distortion_key(std::string_view name, bool is_fisheye) {
    const auto read_distortion = [=](const JsonValue& object, Camera& camera) {
        const auto value = object.find(name);
        if (!value) return;
        std::optional<Distortion>& out = camera.distortion;
        const bool has_this_kind = out && out->fisheye == is_fisheye;
        if (value->is_null() || (value->is_true_or_false() && !value->boolean())) {
            if (has_this_kind) out.reset();
            return;
        }
        if (!has_this_kind) out = Distortion{.fisheye = is_fisheye};
        if (value->is_object()) {
            read(*value, *out);
        } else if (!value->is_true_or_false()) {
            const std::vector<double> coefficients = read_coefficients(*value);
            value->blame([&] { out = distortion_of(coefficients, is_fisheye); });
        }
    };
    const auto write_distortion = [=](const Camera& camera, const Destination& destination, Members& out) {
        if (!camera.distortion || camera.distortion->fisheye != is_fisheye) return;
        const std::vector<double> list = opencv_coefficients(*camera.distortion);
        const bool fits_list = distortion_of(list, is_fisheye) == *camera.distortion;
        out.push_back(
            json_member(name, fits_list ? write(list, destination) : write(*camera.distortion, destination)));
    };
    return Key<Camera>{{name}, read_distortion, write_distortion}.excluding({"distortion", "fisheye"});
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
        distortion_key("distortion", false),
        distortion_key("fisheye", true),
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
    check_distortion(camera);
    const auto* angle = std::get_if<Perspective>(&camera.lens);
    if (angle != nullptr && angle->fov_y > 179 && !(camera.distortion && camera.distortion->fisheye))
        throw Error("fov_y must be at most 179, unless the camera is a fisheye");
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

void read(const JsonValue& value, Intrinsics& out) {
    if (!value.is_list()) return read_keys(value, keys_of(Tag<Intrinsics>{}), out);
    std::vector<glm::vec3> rows;
    if (value.list_size() == 3) read(value, rows);
    if (rows.empty() || rows[0].x <= 0 || rows[1].y <= 0 || rows[0].y != 0 || rows[1].x != 0 ||
        rows[2] != glm::vec3(0, 0, 1))
        value.fail("a camera matrix must be [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], with fx and fy above 0");
    out = {.fx = rows[0].x, .fy = rows[1].y, .cx = rows[0].z, .cy = rows[1].z};
}

const Table<Distortion>& keys_of(Tag<Distortion>) {
    static const Table<Distortion> table = {
        key("k1", &Distortion::k1),
        key("k2", &Distortion::k2),
        key("k3", &Distortion::k3),
        key("k4", &Distortion::k4),
        key("k5", &Distortion::k5),
        key("k6", &Distortion::k6),
        key("p1", &Distortion::p1),
        key("p2", &Distortion::p2),
        key("s1", &Distortion::s1),
        key("s2", &Distortion::s2),
        key("s3", &Distortion::s3),
        key("s4", &Distortion::s4),
        key("tau_x", &Distortion::tau_x),
        key("tau_y", &Distortion::tau_y),
        key("depth_along_rays", &Distortion::depth_along_rays),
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
