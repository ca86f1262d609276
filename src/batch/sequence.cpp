#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <tessera/batch/sequence.hpp>
#include <tessera/error.hpp>
#include <tessera/scene/framing.hpp>

#include "batch/motion.hpp"
#include "batch/placed_camera.hpp"
#include "io/parallel.hpp"
#include "out_of_memory.hpp"
#include "scene/automatic_view.hpp"
#include "scene/recentred_files.hpp"

namespace tessera {
namespace {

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

/// A camera, and the axis that a turntable takes it around.
struct Orbit {
    Camera camera;
    glm::dvec3 pivot{0};
    glm::dvec3 up{0, 1, 0};

    [[nodiscard]] Camera after(float degrees) const {
        if (degrees == 0) return camera;
        const glm::dmat3 level = level_axes(up);
        const glm::dmat3 turn = level * axes_at({degrees, 0}) * glm::transpose(level);
        Camera turned = camera;
        turned.position = pivot + turn * (camera.position.value() - pivot);
        turned.target = pivot + turn * (camera.target.value() - pivot);
        turned.up = turn * glm::dvec3(camera.up);
        return turned;
    }
};

/// Places a camera that has no position where it keeps the whole motion in the picture.
Orbit framed_orbit(const Scene& scene, const Camera& camera, const Motion& motion) {
    const glm::dvec3 pivot = motion.target_for(scene, camera);
    std::optional<AutomaticView> view;
    motion.sample(scene, camera.up, Motion::frames_to_fit, [&](std::size_t frame, const Subject& subject) {
        if (!view) view.emplace(camera, framing_edges(camera, scene.width, scene.height), subject, pivot);
        const std::vector<GroundShadow> shadows = ground_shadows(scene, subject.stage());
        if (motion.moves_objects()) return view->include(subject, shadows, motion.degrees_at(frame));
        // Between these steps a corner swings out by at most 0.4%, which the margin takes up.
        for (int degrees = 0; degrees < 360; degrees += 10) view->include(subject, shadows, float(degrees));
    });
    return {view.value().camera(), pivot, glm::normalize(glm::dvec3(camera.up))};
}

/// Nothing if the scene's camera can stay as it is, as a model's may move with the animation.
std::optional<Orbit> orbit_for(const Scene& scene, const Motion& motion) {
    const Camera chosen = chosen_camera(scene, Stage(scene), scene.width, scene.height);
    if (!chosen.position) return framed_orbit(scene, chosen, motion);
    // An open target would follow the objects that a list of frames moves.
    if (!motion.orbits && (chosen.target || !motion.change)) return std::nullopt;
    const Camera camera = placed_camera(scene);
    return Orbit{camera, camera.target.value(), glm::dmat3(1)[int(resolve_up(scene))]};
}

/// Whether the cameras' `up` vectors, taken together, lean more towards this axis than towards +Y. One that
/// comes from a pose matrix tilts with its camera, and so does not tell alone which way is up in the world.
bool stand_on_axis(const std::vector<Camera>& cameras, UpAxis axis) {
    glm::dvec3 sum(0);
    for (const Camera& camera : cameras) sum += glm::normalize(glm::dvec3(camera.up));
    return sum[int(axis)] > std::abs(sum.y);
}

/// A frame for each camera. The automatic lights stand still, where the first camera would have them, and all
/// frames agree on which way is up for the ground and the environment.
FrameSetup play_cameras(const Sequence& sequence, const Scene& scene, const Motion& motion) {
    std::vector<Camera> cameras =
        sequence.cameras.empty() ? cameras_on_sphere(scene, sequence.sphere, motion) : sequence.cameras;
    if (!sequence.sizes.empty() && sequence.sizes.size() != cameras.size())
        throw Error("a sequence needs one size for each camera, or none");
    migrate_recentred_cameras(scene, cameras);
    const auto look_through = [cameras, sizes = sequence.sizes](std::size_t frame, Scene& posed) {
        posed.camera = cameras.at(frame);
        if (sizes.empty() || !sizes[frame]) return;
        posed.width = sizes[frame]->x;
        posed.height = sizes[frame]->y;
    };
    if (cameras.size() == 1 || scene.lighting_camera) return look_through;
    Scene first = scene;
    look_through(0, first);
    Camera lit_for = placed_camera(first);
    if (stand_on_axis(cameras, scene.up)) lit_for.up = glm::mat3(1)[int(scene.up)];
    return [look_through, lit_for](std::size_t frame, Scene& posed) {
        look_through(frame, posed);
        posed.lighting_camera = lit_for;
    };
}

}  // namespace

std::size_t Sequence::frame_count() const {
    if (turntable > 0 && !cameras.empty()) throw Error("give a turntable or a list of cameras, not both");
    if (sphere.count > 0 && (turntable > 0 || !cameras.empty()))
        throw Error("views on a sphere cannot go with a turntable or a list of cameras");
    const std::size_t views = std::max({turntable, cameras.size(), sphere.count});
    if (views > 0 && animation > 0 && views != animation) {
        throw Error("the camera has " + std::to_string(views) + " frames and the animation " +
                    std::to_string(animation) + "; they must agree");
    }
    const std::size_t others = std::max(views, animation);
    if (others > 0 && frames.count > 0 && others != frames.count) {
        throw Error("the list has " + std::to_string(frames.count) + " frames and the " +
                    (views > 0 ? "camera " : "animation ") + std::to_string(others) + "; they must agree");
    }
    return std::max({others, frames.count, std::size_t{1}});
}

std::optional<TimeRange> times_played(const Sequence& sequence, const Scene& scene) {
    if (sequence.animation == 0) return std::nullopt;
    return sequence.times ? *sequence.times : whole_animation(scene);
}

FrameSetup play(const Sequence& sequence, const Scene& scene) try {
    const FrameList& list = sequence.frames;
    if (list.count > 0 && !list.apply) throw Error("a list of frames needs a function to apply");
    Motion motion{sequence.frame_count(), sequence.turntable > 0, times_played(sequence, scene)};
    if (list.count > 0) motion.change = list.rehearse ? list.rehearse : list.apply;
    const bool has_cameras = !sequence.cameras.empty() || sequence.sphere.count > 0;
    if (!motion.orbits && !motion.moves_objects() && !has_cameras) return {};

    const FrameSetup cameras = has_cameras ? play_cameras(sequence, scene, motion) : FrameSetup();
    const std::optional<Orbit> orbit = cameras ? std::nullopt : orbit_for(scene, motion);
    const auto set_up = [=](const FrameList::Change& change, std::size_t frame, Scene& posed) {
        motion.set_time_of(frame, posed);
        if (cameras) cameras(frame, posed);
        if (orbit) posed.camera = orbit->after(motion.degrees_at(frame));
        if (motion.change) change(frame, posed);
    };
    run_jobs(list.rehearse ? list.count : 0, [&](std::size_t frame) {
        Scene posed = scene;
        set_up(list.rehearse, frame, posed);
    });
    return std::bind_front(set_up, list.apply);
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

void set_time(Scene& scene, float seconds) {
    scene.time = seconds;
    for (Object& object : scene.objects) object.time.reset();
}

}  // namespace tessera
