#include "render/lens/pinhole_faces.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>

#include <tessera/scene/camera_pose.hpp>

#include "loops.hpp"
#include "render/line_width.hpp"

namespace tessera::detail {
namespace {

/// With this many of a face's pixels across one of the picture's, bilinear resampling blurs about as little
/// as drawing the picture directly would.
constexpr double face_oversampling = 1.5;

/// The camera keeps its `up`, which also says what the scene's ground is level to. So a face may be rolled.
Camera turned_to_face(Camera camera, int face) {
    camera.distortion.reset();
    if (face == RayGrid::front_face) return camera;
    const glm::dvec3 axis = camera_to_world(camera, CameraAxes::opencv)[face % 3];
    const double sight = glm::distance(camera.position.value(), camera.target.value());
    camera.target = *camera.position + axis * (face < 3 ? sight : -sight);
    return camera;
}

/// A face's pixels in one unit of slope. Odd coefficients could ask for far more than the picture can show.
double density_for(const glm::dvec2& extent, const RayGrid& grid) {
    const double most_pixels = 16.0 * std::max(grid.size().x * grid.size().y, 64 * 64);
    const double longest_side = max_image_size - 2 * face_margin - 2;
    return std::min({face_oversampling * std::max(grid.intrinsics().fx, grid.intrinsics().fy),
                     std::sqrt(most_pixels / (extent.x * extent.y)),
                     longest_side / std::max(extent.x, extent.y)});
}

void crop_face(PinholeFace& face, const Bounds& slopes, const RayGrid& grid) {
    const auto density = float(density_for(glm::dvec3(slopes.size()), grid));
    const glm::vec2 corner = glm::floor(glm::vec2(slopes.min) * density) - float(face_margin);
    face.size = glm::ivec2(glm::ceil(glm::vec2(slopes.max) * density) - corner) + face_margin;
    face.camera.lens = Intrinsics{density, density, -corner.x - 0.5f, -corner.y - 0.5f};
    face.from_ray = glm::mat3({density, 0, 0}, {0, density, 0}, {-corner, 1}) * face.from_ray;
    const float oversampling = density / std::max(grid.intrinsics().fx, grid.intrinsics().fy);
    face.point_scale = oversampling * line_width_for(grid.size()) / line_width_for(face.size);
}

}  // namespace

PinholeFaces plan_faces(const RayView& view, const TileList& tiles) {
    PinholeFaces faces;
    for (int i = 0; i < std::ssize(faces); ++i) {
        faces[i].camera = turned_to_face(view.camera, i);
        faces[i].from_ray = glm::dmat3(world_to_camera(faces[i].camera, CameraAxes::opencv)) *
                            glm::dmat3(camera_to_world(view.camera, CameraAxes::opencv));
    }
    std::vector<std::array<Bounds, 6>> slopes(tiles.size());
    loops::parallel_for(std::size_t{0}, tiles.size(), [&](std::size_t tile) {
        tiles[tile]->for_each_pixel([&](glm::ivec2, int, const glm::vec3& ray) {
            if (ray == glm::vec3(0)) return;
            const int face = view.grid.face_of(ray);
            slopes[tile][face].add(glm::vec3(faces[face].place_of(ray), 0));
        });
    });
    for (std::size_t face = 0; face < faces.size(); ++face) {
        Bounds all;
        for (const auto& of_tile : slopes) all.add(of_tile[face]);
        if (!all.empty()) crop_face(faces[face], all, view.grid);
    }
    return faces;
}

}  // namespace tessera::detail
