#include <algorithm>

#include <glm/geometric.hpp>

#include <tessera/batch/sequence.hpp>
#include <tessera/error.hpp>
#include <tessera/geometry/transform.hpp>
#include <tessera/scene/camera_pose.hpp>
#include <tessera/scene/framing.hpp>

#include "batch/placed_camera.hpp"

namespace tessera {
namespace {

float time_at(const TimeRange& times, std::size_t frame, std::size_t frames) {
    return float(times.start + (times.end - times.start) * double(frame) / double(frames));
}

TimeRange whole_animation(const Scene& scene) {
    float longest = 0;
    for (const Object& object : scene.objects) {
        const std::size_t clip = object.clip.value_or(0);
        if (object.model && clip < object.model->clips.size()) {
            longest = std::max(longest, object.model->clips[clip].duration());
        }
    }
    if (longest == 0) throw Error("there is no animation to play");
    return {0, longest};
}

WorldBounds bounds_in_motion(Scene scene, const TimeRange& times, std::size_t frames) {
    const std::size_t moments = std::min<std::size_t>(frames, 64);
    WorldBounds bounds;
    for (std::size_t i = 0; i < moments; ++i) {
        set_time(scene, time_at(times, i * (frames - 1) / std::max<std::size_t>(moments - 1, 1), frames));
        bounds.add(scene_bounds(scene));
    }
    return bounds;
}

bool has_automatic_camera(const Scene& scene) {
    return scene.camera ? !scene.camera->position : !Stage(scene).camera();
}

/// An automatic view depends only on the bounds, so two of their corners can stand in for the scene.
Camera camera_for_bounds(const Scene& scene, const WorldBounds& bounds) {
    Mesh corners({.positions = {-bounds.size() / 2.0, bounds.size() / 2.0}, .topology = Topology::points});
    return placed_camera(
        {.objects = {{.model = make_model(std::move(corners)), .transform = make_transform(bounds.center())}},
         .camera = scene.camera,
         .width = scene.width,
         .height = scene.height});
}

Camera orbited(Camera camera, float degrees) {
    if (degrees == 0) return camera;
    const glm::dmat3 turn(make_transform(glm::vec3(0), {0, degrees, 0}));
    const glm::dvec3 target = camera.target.value();
    camera.position = target + turn * (camera.position.value() - target);
    camera.up = turn * glm::dvec3(camera.up);
    return camera;
}

/// Moves the camera back until the bounds are in view from every side.
void make_room_to_orbit(Camera& camera, const WorldBounds& bounds, int width, int height) {
    const std::optional<Intrinsics> lens = intrinsics_of(camera.lens, width, height);
    if (!lens) return;
    constexpr float margin = 1.04f;
    const glm::dvec2 distance_per_offset =
        2 * margin * glm::vec2(lens->fx / float(width), lens->fy / float(height));
    double retreat = 0;
    for (int degrees = 0; degrees < 360; degrees += 2) {
        const glm::dmat4 view = world_to_camera(orbited(camera, float(degrees)), CameraAxes::opencv);
        for (int corner = 0; corner < 8; ++corner) {
            const glm::dvec4 point = view * glm::dvec4(bounds.corner(corner), 1);
            const glm::dvec2 needed = glm::abs(glm::dvec2(point)) * distance_per_offset;
            retreat = std::max({retreat, needed.x - point.z, needed.y - point.z});
        }
    }
    const glm::dvec3 position = camera.position.value();
    camera.position = position + glm::normalize(position - camera.target.value()) * retreat;
}

}  // namespace

std::size_t Sequence::frame_count() const {
    if (turntable > 0 && !cameras.empty()) throw Error("give a turntable or a list of cameras, not both");
    const std::size_t views = std::max(turntable, cameras.size());
    if (views > 0 && animation > 0 && views != animation) {
        throw Error("the camera has " + std::to_string(views) + " frames and the animation " +
                    std::to_string(animation) + "; they must agree");
    }
    return std::max({views, animation, std::size_t{1}});
}

FrameSetup play(const Sequence& sequence, const Scene& scene) {
    const std::size_t frames = sequence.frame_count();
    const bool orbits = sequence.turntable > 0;
    std::optional<TimeRange> times;
    if (sequence.animation > 0) times = sequence.times ? *sequence.times : whole_animation(scene);
    if (!orbits && !times && sequence.cameras.empty()) return {};

    std::optional<Camera> camera;
    if (sequence.cameras.empty() && has_automatic_camera(scene)) {
        const WorldBounds bounds = times ? bounds_in_motion(scene, *times, frames) : scene_bounds(scene);
        if (!bounds.empty()) {
            camera = camera_for_bounds(scene, bounds);
            if (orbits) make_room_to_orbit(*camera, bounds, scene.width, scene.height);
        }
    }
    if (orbits && !camera) camera = placed_camera(scene);

    return [=, cameras = sequence.cameras](std::size_t frame, Scene& posed) {
        if (times) set_time(posed, time_at(*times, frame, frames));
        if (!cameras.empty()) posed.camera = cameras.at(frame);
        if (camera)
            posed.camera = orbited(*camera, orbits ? float(360.0 * double(frame) / double(frames)) : 0);
    };
}

void set_time(Scene& scene, float seconds) {
    scene.time = seconds;
    for (Object& object : scene.objects) object.time.reset();
}

}  // namespace tessera
