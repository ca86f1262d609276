// transforms.json, as the original NeRF, Instant NGP and Nerfstudio write it. Their many other keys are
// ignored.
#include <algorithm>
#include <array>
#include <numbers>

#include <glm/geometric.hpp>

#include <tessera/simd/portable_math.hpp>

#include "io/cameras/calibrated_cameras.hpp"
#include "io/files.hpp"
#include "io/lazy_image.hpp"
#include "io/scene/values.hpp"

namespace tessera {
namespace {

using scene_format::JsonValue;

/// A frame's own keys, and behind them the file's.
struct NerfKeys {
    const JsonValue& frame;
    const JsonValue& root;

    [[nodiscard]] std::optional<JsonValue> find(std::string_view key, const Rule& rule = {}) const {
        for (const JsonValue* object : {&frame, &root}) {
            if (const auto value = object->find(key, rule); value && !value->is_null()) return value;
        }
        return std::nullopt;
    }
    [[nodiscard]] std::optional<double> number(std::string_view key, const Rule& rule = {}) const {
        const auto value = find(key, rule);
        return value ? std::optional(value->number()) : std::nullopt;
    }
};

/// The original NeRF's paths leave out the extension.
std::optional<glm::ivec2> size_of_picture(const JsonValue& frame, const std::filesystem::path& folder) {
    const auto path = frame.find("file_path");
    if (!path) return std::nullopt;
    std::string name = path->text();
    std::ranges::replace(name, '\\', '/');
    for (const std::filesystem::path& file : {folder / name, folder / (name + ".png")}) {
        if (!identity_of(file)) continue;
        const LazyImage picture(FilePiece(InputFile(file)), file.string());
        return glm::ivec2(picture.header().width, picture.header().height);
    }
    return std::nullopt;
}

/// The size that the lens's numbers are for.
glm::ivec2 calibrated_size(const NerfKeys& keys, const std::filesystem::path& folder,
                           std::optional<glm::ivec2> wanted) {
    constexpr double most = 1 << 24;
    const auto width = keys.find("w"), height = keys.find("h");
    if (width && height) return {width->whole_number(1, most), height->whole_number(1, most)};
    const bool is_in_pixels = keys.find("fl_x") || keys.find("fl_y") || keys.find("cx") || keys.find("cy");
    if (wanted && !is_in_pixels) return *wanted;
    if (const std::optional<glm::ivec2> found = size_of_picture(keys.frame, folder)) return *found;
    if (is_in_pixels)
        keys.frame.fail(R"(the lens is in pixels, but there is no "w" and "h", and no picture to measure)");
    constexpr int side_of_original_pictures = 800;
    return glm::ivec2(side_of_original_pictures);
}

/// In pixels. Instant NGP also takes `x_fov` in degrees, where `camera_angle_x` is in radians.
std::optional<double> focal_length_in(const NerfKeys& keys, const std::string& axis, int pixels) {
    if (const auto given = keys.number("fl_" + axis, rule::positive)) return given;
    std::optional<double> degrees =
        keys.number(axis + "_fov", {.low = 0, .high = 179.9, .excludes_low = true});
    if (const auto radians =
            keys.number("camera_angle_" + axis, {.low = 0, .high = 3.14, .excludes_low = true}))
        degrees = *radians * 180 / std::numbers::pi;
    if (!degrees) return std::nullopt;
    return pixels / 2.0 / double(portable::tan_degrees(float(*degrees / 2)));
}

/// A frame's own angle beats the file's focal length, although each has another key.
std::optional<double> focal_length_along(const NerfKeys& keys, const std::string& axis, int pixels) {
    const std::optional<double> own = focal_length_in({keys.frame, keys.frame}, axis, pixels);
    return own ? own : focal_length_in(keys, axis, pixels);
}

/// Instant NGP marks these lenses by keys of their own, and not by `camera_model`.
void refuse_other_projections(const NerfKeys& keys) {
    for (const std::string_view key : {"latlong", "equirectangular", "orthographic", "ftheta_p0"}) {
        const auto value = keys.find(key);
        if (value && (!value->is_true_or_false() || value->boolean()))
            value->fail("this kind of lens is not supported");
    }
}

/// Blender's exporters write a camera's whole transform. Its scale changes no ray, so NeRF tools ignore it.
glm::dmat4 without_scale(glm::dmat4 pose) {
    for (int axis = 0; axis < 3; ++axis) pose[axis] = glm::normalize(pose[axis]);
    return pose;
}

Distortion nerf_distortion(const NerfKeys& keys) {
    constexpr auto models = std::to_array<std::string_view>(
        {"OPENCV_FISHEYE", "OPENCV", "PINHOLE", "SIMPLE_PINHOLE", "RADIAL", "SIMPLE_RADIAL"});
    Distortion distortion;
    if (const auto model = keys.find("camera_model")) distortion.fisheye = model->choice(models) == 0;
    if (const auto is_fisheye = keys.find("is_fisheye")) distortion.fisheye |= is_fisheye->boolean();

    constexpr std::array<std::pair<std::string_view, double Distortion::*>, 6> coefficients{
        {{"k1", &Distortion::k1},
         {"k2", &Distortion::k2},
         {"k3", &Distortion::k3},
         {"k4", &Distortion::k4},
         {"p1", &Distortion::p1},
         {"p2", &Distortion::p2}}};
    const auto list = keys.find("distortion_params");
    if (list) list->expect_numbers(coefficients.size());
    for (std::size_t i = 0; i < coefficients.size(); ++i) {
        const auto [name, member] = coefficients[i];
        distortion.*member = list ? list->element(i).number() : keys.number(name).value_or(0);
    }
    if (distortion.k4 != 0 && !distortion.fisheye)
        keys.frame.fail(
            "k4 must be 0 except in a fisheye, since NeRF tools and OpenCV mean different terms by it");
    return distortion;
}

Calibration nerf_calibration(const NerfKeys& keys, glm::ivec2 size) {
    const std::optional<double> x = focal_length_along(keys, "x", size.x),
                                y = focal_length_along(keys, "y", size.y);
    if (!x && !y)
        keys.frame.fail(R"(there is no "camera_angle_x" and no "fl_x", here or at the top of the file)");
    return {size,
            {x ? *x : *y, y ? *y : *x},
            {keys.number("cx").value_or(size.x / 2.0), keys.number("cy").value_or(size.y / 2.0)},
            nerf_distortion(keys)};
}

}  // namespace

CameraList read_nerf_cameras(const JsonValue& root, const std::filesystem::path& folder,
                             std::optional<glm::ivec2> size) {
    const JsonValue frames = root.require("frames");
    if (frames.list_size() == 0) frames.fail("the list is empty");
    CameraList list;
    for (std::size_t i = 0; i < frames.list_size(); ++i) {
        const JsonValue frame = frames.element(i);
        const NerfKeys keys{frame, root};
        glm::dmat4 pose(1);
        read(frame.require("transform_matrix"), pose);
        refuse_other_projections(keys);
        const Calibration lens = nerf_calibration(keys, calibrated_size(keys, folder, size));
        frame.blame(
            [&] { add_calibrated_camera(list, lens, without_scale(pose), CameraAxes::opengl, size); });
    }
    return list;
}

}  // namespace tessera
