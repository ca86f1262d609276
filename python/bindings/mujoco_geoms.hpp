// Reads the geoms of an MjvScene, with the skins and flexes that they stand for.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "mujoco/world.hpp"
#include "mujoco_arrays.hpp"

namespace tessera::python {

/// Descriptions of what a scene holds that is not drawn.
using LeftOut = std::set<std::string>;

class GeomReader {
public:
    /// `fields` has a column for each field of mjvGeom. The model and the scene must outlive the reader.
    GeomReader(nb::handle module, nb::handle model, nb::handle scene, const nb::dict& fields);

    void read(mujoco::World& world, LeftOut& left_out) const;

private:
    [[nodiscard]] mujoco::Geom geom_at(int index) const;
    void add_skin(mujoco::Geom geom, mujoco::World& world) const;
    void add_flex(mujoco::Geom geom, mujoco::World& world) const;

    nb::handle model_, scene_;
    MujocoField<int> type_, data_, object_id_, object_type_, category_, material_, has_uvs_, segment_;
    MujocoField<glm::vec3> size_, position_;
    MujocoField<glm::mat3> rotation_;
    MujocoField<glm::vec4> color_;
    MujocoField<float> emission_, specular_, shininess_, reflectance_, radius_;
    MujocoField<std::uint8_t> label_start_;
    struct TextureFields {
        MujocoField<int> texture, is_uniform;
        MujocoField<glm::vec2> repeat;
    };
    /// In newer versions of MuJoCo a geom has these, and they come before its material's.
    std::optional<TextureFields> own_textures_;

    MujocoArray<int> material_textures_;
    MujocoArray<glm::vec2> material_repeats_;
    MujocoArray<std::uint8_t> material_is_uniform_;

    /// MuJoCo's numbers for things.
    std::vector<std::pair<int, mujoco::Shape>> shapes_;
    int skin_, flex_, label_, none_, decor_, color_role_, role_count_;
};

}  // namespace tessera::python
