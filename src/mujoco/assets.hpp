// A MuJoCo model's meshes, height fields and textures, each made ready to draw when it is first shown.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include <tessera/image/texture.hpp>

#include "mujoco/world.hpp"

namespace tessera::mujoco {

/// Each corner of a face has an index of its own into the positions, the normals and the UVs.
struct MeshSource {
    std::span<const glm::vec3> positions, normals;
    std::span<const glm::vec2> uvs;
    std::span<const glm::ivec3> faces, face_normals, face_uvs;
    std::span<const glm::ivec3> hull_faces;
};

struct HeightFieldSource {
    int rows = 0, columns = 0;
    /// Half its extent in x and in y, the height of an elevation of 1, and the depth of its base.
    glm::vec4 size{0};
    std::span<const float> elevations;
};

struct ModelTextureSource {
    enum class Kind : std::uint8_t { flat, cube, sky };

    Kind kind = Kind::flat;
    int width = 0, height = 0, channels = 3;
    bool is_srgb = false;
    /// A cube is one square for all faces, or six, one below the other.
    std::span<const std::uint8_t> bytes;
};

/// Views of the model's memory, which must outlive the assets.
struct ModelSource {
    std::vector<MeshSource> meshes;
    std::vector<HeightFieldSource> height_fields;
    std::vector<ModelTextureSource> textures;
};

struct ModelTexture {
    bool is_cube = false;
    /// One, or for a cube up to six: +X, -X, +Y, -Y, +Z and -Z.
    std::vector<Texture> faces;
};

/// Which assets have changed, by their ids in the model. If it names none, all have.
struct ChangedAssets {
    std::optional<int> texture, mesh, height_field;
};

class Assets {
public:
    explicit Assets(ModelSource source);

    /// Takes new views of the same model, and makes the changed assets again when they are next shown.
    /// Throws Error for an id that the model lacks.
    void reload(ModelSource source, const ChangedAssets& changed);

    /// Makes what the world shows. Throws Error if that is not in the model, or is damaged.
    void prepare(const World& world, bool with_textures);

    /// These are for what was prepared. Any number of threads may call them at once.
    [[nodiscard]] const Mesh& mesh(int data) const { return meshes_[data].value(); }
    [[nodiscard]] const Mesh& height_field(int index) const { return height_fields_[index].value(); }
    [[nodiscard]] const ModelTexture& texture(int index) const { return textures_[index].value(); }
    /// Null if the model has none.
    [[nodiscard]] const ModelTexture* sky() const { return sky_ ? &texture(*sky_) : nullptr; }

private:
    ModelSource source_;
    /// Each mesh is followed by its convex hull.
    std::vector<std::optional<Mesh>> meshes_;
    std::vector<std::optional<Mesh>> height_fields_;
    std::vector<std::optional<ModelTexture>> textures_;
    std::optional<int> sky_;
};

}  // namespace tessera::mujoco
