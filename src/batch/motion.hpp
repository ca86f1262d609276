// What a sequence does to a scene, as far as placing its cameras needs to know.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include <tessera/batch/sequence.hpp>
#include <tessera/scene/stage.hpp>

#include "scene/automatic_view.hpp"

namespace tessera {

struct Motion {
    /// A camera's distance is fitted to this many frames at most. Finding its target needs fewer.
    static constexpr std::size_t frames_to_fit = 128, frames_to_center = 8;

    std::size_t frames = 1;
    bool orbits = false;
    std::optional<TimeRange> times;
    /// May be empty.
    FrameList::Change change;

    [[nodiscard]] bool moves_objects() const { return times || change; }
    [[nodiscard]] float degrees_at(std::size_t frame) const {
        return orbits ? float(360.0 * double(frame) / double(frames)) : 0;
    }

    void set_time_of(std::size_t frame, Scene& scene) const {
        if (!times) return;
        set_time(scene, float(times->start + (times->end - times->start) * double(frame) / double(frames)));
    }

    /// Calls visit(frame, subject) for up to `most` frames, spread from the first to the last. For a still
    /// scene it is called once.
    template <class Visit>
    void sample(const Scene& scene, const glm::vec3& up, std::size_t most, Visit visit) const {
        const std::size_t moments = moves_objects() ? std::min(frames, most) : 1;
        Scene posed;
        Stage stage;
        for (std::size_t i = 0; i < moments; ++i) {
            const std::size_t frame = i * (frames - 1) / std::max<std::size_t>(moments - 1, 1);
            posed = scene;
            set_time_of(frame, posed);
            if (change) change(frame, posed);
            stage.set(posed);
            visit(frame, Subject(stage, up));
        }
    }

    /// The camera's own target, or else the middle of the box around the whole motion.
    [[nodiscard]] glm::dvec3 target_for(const Scene& scene, const Camera& camera) const {
        if (camera.target) return *camera.target;
        WorldBounds bounds;
        sample(scene, camera.up, frames_to_center,
               [&](std::size_t, const Subject& subject) { bounds.add(bounds_of(subject)); });
        return bounds.empty() ? glm::dvec3(0) : bounds.center();
    }
};

/// As the public function, at a distance from which the whole motion fits.
std::vector<Camera> cameras_on_sphere(const Scene& scene, const SphereViews& views, const Motion& motion);

}  // namespace tessera
