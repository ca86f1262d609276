// A scene as plain arrays, before anything is checked. 3MF files are parsed into it, and it is what the
// program tessera-import sends to the library. Each struct lists its members for wire.hpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include <glm/ext/vector_uint4_sized.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

namespace tessera {

/// In place of an index.
inline constexpr std::uint32_t imported_none = UINT32_MAX;

struct ImportedBone {
    struct Influence {
        std::uint32_t vertex;
        float weight;
    };

    std::uint32_t node = 0;
    glm::mat4 inverse_bind{1};
    std::vector<Influence> influences;

    auto members() { return std::tie(node, inverse_bind, influences); }
};

/// What a weight of 1 adds to each vertex.
struct ImportedMorph {
    std::vector<glm::vec3> positions, normals;

    auto members() { return std::tie(positions, normals); }
};

/// Faces of one material. Each attribute is empty, or as long as `positions`. Vertices may repeat.
struct ImportedMesh {
    std::uint32_t material = 0;
    std::vector<glm::vec3> positions, normals;
    /// With V pointing up.
    std::vector<glm::vec2> uvs, second_uvs;
    /// sRGB.
    std::vector<glm::u8vec4> colors;
    std::vector<std::uint32_t> corners;
    /// How many corners each face has: a point has one and a line two.
    std::vector<std::uint32_t> face_sizes;
    std::vector<ImportedBone> bones;
    std::vector<ImportedMorph> morphs;

    auto members() {
        return std::tie(material, positions, normals, uvs, second_uvs, colors, corners, face_sizes, bones,
                        morphs);
    }
};

enum class ImportedWrap : std::uint8_t { repeat, clamp, mirror };

struct ImportedMap {
    /// Empty if there is no map.
    std::string file;
    /// An index into ImportedScene::images, if the model holds the file itself.
    std::uint32_t image = imported_none;
    glm::vec2 scale{1};
    glm::vec2 offset{0};
    ImportedWrap wrap_u = ImportedWrap::repeat;
    ImportedWrap wrap_v = ImportedWrap::repeat;
    std::uint32_t uv_set = 0;

    auto members() { return std::tie(file, image, scale, offset, wrap_u, wrap_v, uv_set); }
};

/// Colours are linear, and mean what an MTL file's do.
struct ImportedMaterial {
    std::string name;
    std::optional<glm::vec3> diffuse, specular, emission;
    std::optional<float> shininess, opacity, roughness, metallic;
    ImportedMap diffuse_map, specular_map, emission_map, opacity_map, normal_map, shininess_map,
        roughness_map, metallic_map, occlusion_map;
    bool is_unlit = false;

    auto members() {
        return std::tie(name, diffuse, specular, emission, shininess, opacity, roughness, metallic,
                        diffuse_map, specular_map, emission_map, opacity_map, normal_map, shininess_map,
                        roughness_map, metallic_map, occlusion_map, is_unlit);
    }
};

/// As Node is.
struct ImportedNode {
    std::string name;
    std::uint32_t parent = imported_none;
    glm::dmat4 matrix{1};
    glm::vec3 translation{0};
    /// A quaternion's x, y, z and w.
    glm::vec4 rotation{0, 0, 0, 1};
    glm::vec3 scale{1};
    std::vector<std::uint32_t> meshes;

    auto members() { return std::tie(name, parent, matrix, translation, rotation, scale, meshes); }
};

/// As NodeProperty is.
enum class ImportedProperty : std::uint8_t { translation, rotation, scale, morph_weights };

/// As Channel is, with linear keys.
struct ImportedChannel {
    std::uint32_t node = 0;
    ImportedProperty property = ImportedProperty::translation;
    std::vector<float> times, values;

    auto members() { return std::tie(node, property, times, values); }
};

struct ImportedClip {
    std::string name;
    std::vector<ImportedChannel> channels;

    auto members() { return std::tie(name, channels); }
};

/// In metres with +Y up, where the file tells enough for that.
struct ImportedScene {
    std::vector<ImportedMesh> meshes;
    std::vector<ImportedMaterial> materials;
    /// Whole image files.
    std::vector<std::vector<std::byte>> images;
    /// Parents come before their children.
    std::vector<ImportedNode> nodes;
    std::vector<ImportedClip> clips;
    /// Whether all faces are shaded flat, and so have no normals.
    bool is_faceted = false;
    /// Blender puts roughness where a shininess map belongs.
    bool is_from_blender = false;

    auto members() { return std::tie(meshes, materials, images, nodes, clips, is_faceted, is_from_blender); }
};

}  // namespace tessera
