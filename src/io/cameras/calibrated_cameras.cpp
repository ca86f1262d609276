#include "io/cameras/calibrated_cameras.hpp"

#include "io/limits.hpp"
#include "scene/camera_geometry.hpp"

namespace tessera {

void add_calibrated_camera(CameraList& list, const Calibration& lens, const glm::dmat4& camera_to_world,
                           CameraAxes axes, std::optional<glm::ivec2> size) {
    check_limit(list.cameras.size() + 1, limits::cameras, "cameras");
    const glm::ivec2 drawn = size.value_or(lens.size);
    check_image_size(drawn.x, drawn.y);
    const glm::dvec2 scale = glm::dvec2(drawn) / glm::dvec2(lens.size);
    const glm::dvec2 focal_length = lens.focal_length * scale, center = lens.center * scale - 0.5;
    constexpr double most_pixels = 1e12;
    for (int axis = 0; axis < 2; ++axis) {
        if (!(focal_length[axis] > 1 / most_pixels && focal_length[axis] < most_pixels))
            throw Error("a focal length must be a positive number");
        if (!(std::abs(center[axis]) < most_pixels)) throw Error("the principal point must be finite");
    }
    Camera camera{
        .lens = Intrinsics{float(focal_length.x), float(focal_length.y), float(center.x), float(center.y)}};
    if (lens.distortion != Distortion{}) camera.distortion = lens.distortion;
    check_distortion(camera);
    set_pose(camera, camera_to_world, axes);
    list.cameras.push_back(camera);
    list.sizes.emplace_back(drawn);
}

}  // namespace tessera
