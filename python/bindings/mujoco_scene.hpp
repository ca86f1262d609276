// Copies an MjvScene, and the model's visual settings, into a World.
#pragma once

#include "mujoco_geoms.hpp"

namespace tessera::python {

class SceneReader {
public:
    /// Each dictionary has a column for each field of its struct: mjvGeom, mjvLight and mjvGLCamera.
    SceneReader(nb::handle module, nb::handle model, nb::handle scene, const nb::dict& geoms,
                const nb::dict& lights, const nb::dict& cameras);

    /// It needs the GIL.
    [[nodiscard]] mujoco::World read(int width, int height, LeftOut& left_out) const;

private:
    [[nodiscard]] mujoco::Eye eye(float aspect) const;
    [[nodiscard]] std::vector<mujoco::GlLight> lights(const mujoco::Eye& eye, LeftOut& left_out) const;
    [[nodiscard]] mujoco::Visual visual() const;

    /// These two keep alive the memory that the rest points to.
    nb::object model_, scene_;
    nb::object quality_, map_, global_, statistics_;
    MujocoArray<glm::vec3> fog_color_, haze_color_, frame_color_;
    GeomReader geoms_;

    struct LightFields {
        MujocoField<std::uint8_t> type, casts_shadow;
        MujocoField<glm::vec3> position, direction, ambient, diffuse, specular, attenuation;
        MujocoField<float> cutoff, exponent;
    } lights_;
    int spot_, directional_;

    struct CameraFields {
        MujocoField<glm::vec3> position, forward, up;
        MujocoField<float> center, half_width, bottom, top, near, far;
        MujocoField<int> is_orthographic;
    } cameras_;

    bool wraps_textures_, skips_point_lights_;
    MujocoArray<std::uint8_t> flags_;
    /// Each member of RenderFlags, with its index in the scene's `flags`.
    std::vector<std::pair<int, bool mujoco::RenderFlags::*>> flag_members_;
};

}  // namespace tessera::python
