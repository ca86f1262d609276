#include "render/probe_camera.hpp"

#include <algorithm>
#include <string>

#include <glm/matrix.hpp>

#include <tessera/error.hpp>
#include <tessera/scene/framing.hpp>

#include "render/material_draws.hpp"
#include "render/reused_texture.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// A mirrored view, since the faces of a cube map are laid out as if seen from outside.
View face_view(const CubeFace& face, const glm::vec3& position, const Bounds& bounds) {
    const glm::mat3 rotation = glm::transpose(glm::mat3(face.right, -face.down, -face.forward));
    glm::mat4 world_to_view(rotation);
    world_to_view[3] = {-(rotation * position), 1};
    Bounds seen = bounds;
    seen.add(position);
    const auto diagonal = float(glm::length(glm::dvec3(seen.size())));
    const float far = diagonal > 0 ? 2 * diagonal : 1;
    // Reversed depth is precise however close the near plane is, and a huge floor must not push it out.
    return {world_to_view, frustum(-1, 1, -1, 1, far * 0x1p-28f, far)};
}

}  // namespace

void ProbeCamera::aim(const Probe& probe, const Scene& scene, const Stage& stage, const View& camera) {
    lights_on_stage(scene, stage, camera, lights_in_world_);
    for (Light& light : lights_in_world_) {
        light.position += stage.origin();
        // Shadows are drawn again for each face, which could not show more detail than this.
        if (light.shadow) light.shadow->size = std::min(light.shadow->size, std::max(4 * probe.size, 256));
    }
    scene_ = scene;
    scene_.ambient = resolve_ambient(scene, stage);
    scene_.lights = lights_in_world_;
    scene_.model_lights = false;
    scene_.section = stage.section();  // Hiding an object must not move the cut.
    for (const std::string& name : probe.hide) {
        if (std::ranges::find(scene.objects, name, &Object::name) == scene.objects.end())
            throw Error("a probe hides \"" + name + "\", but no object has that name");
        for (Object& object : scene_.objects) object.visible &= object.name != name;
    }
    stage_.set(scene_, stage.origin());
}

CubeMap ProbeCamera::draw(const Probe& probe, const Surroundings* surroundings, Pipeline& pipeline,
                          PassStats& stats) {
    std::array<const Texture*, 6> faces{};
    for (std::size_t face = 0; face < faces.size(); ++face) {
        const View view = face_view(cube_faces[face], stage_.from_world(probe.position), stage_.bounds());
        stats += lights_.prepare(scene_, stage_, view, view, pipeline, lighting_);
        lighting_.surroundings = surroundings;

        Texture& image = sized(images_[face], glm::ivec2(probe.size), PixelFormat::rgba32f);
        pass_.reset(
            {.targets = {Target{image.view(), scene_.background}}, .samples = scene_.samples, .view = view});
        // The environment lights the scene whether or not the camera shows it.
        const bool has_sky = surroundings != nullptr && surroundings->distant.map != nullptr;
        const Sky sky{has_sky ? &surroundings->distant : nullptr};
        stats += draw_view(pass_, {scene_, stage_, lighting_, sky}, glass_, pipeline);
        stats += pipeline.run(pass_);
        faces[face] = &image;
    }
    return CubeMap::from_faces(faces);
}

}  // namespace tessera::detail::inline TESSERA_ISA
