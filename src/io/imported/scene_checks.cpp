#include "io/imported/scene_checks.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <string>

#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "io/checks.hpp"
#include "io/limits.hpp"
#include "io/text.hpp"

namespace tessera {
namespace {

void require_sound(bool is_sound, const char* fault) {
    if (!is_sound) throw Error(std::string("is damaged: ") + fault);
}

template <class Number>
bool all_fit_floats(std::span<const Number> numbers) {
    return std::ranges::all_of(
        numbers, [](Number number) { return std::abs(number) <= std::numeric_limits<float>::max(); });
}

/// For glm's vectors and matrices.
template <class Value>
bool fits_floats(const Value& value) {
    return all_fit_floats(
        std::span(glm::value_ptr(value), sizeof value / sizeof(typename Value::value_type)));
}

bool is_rotation(const glm::vec4& quaternion) { return std::isnormal(glm::dot(quaternion, quaternion)); }

void check_imported_mesh(const ImportedMesh& mesh, const ImportedScene& scene) {
    const std::size_t vertices = mesh.positions.size();
    const auto check_lengths = [&](const auto&... arrays) {
        require_sound(((arrays.empty() || arrays.size() == vertices) && ...),
                      "a mesh's attributes differ in length");
    };
    check_lengths(mesh.normals, mesh.uvs, mesh.second_uvs, mesh.colors);
    for (const ImportedMorph& morph : mesh.morphs) check_lengths(morph.positions, morph.normals);
    check_index_range(mesh.material, scene.materials.size(), "material");

    std::uint64_t corners = 0;
    for (const std::uint32_t size : mesh.face_sizes) {
        check_limit(size, limits::polygon_corners, "corners of one face");
        corners += size;
    }
    require_sound(corners == mesh.corners.size(), "a mesh's faces do not match its corners");
    if (corners > 0) check_index_range(std::ranges::max(mesh.corners), vertices, "vertex");

    for (const ImportedBone& bone : mesh.bones) {
        check_index_range(bone.node, scene.nodes.size(), "node");
        require_sound(fits_floats(bone.inverse_bind), "a bone's matrix is NaN or infinite");
        for (const ImportedBone::Influence& influence : bone.influences)
            check_index_range(influence.vertex, vertices, "vertex");
    }
}

void check_imported_meshes(const ImportedScene& scene) {
    std::uint64_t vertices = 0;
    std::uint64_t faces = 0;
    std::uint64_t corners = 0;
    for (const ImportedMesh& mesh : scene.meshes) {
        // Most of assimp's readers give each corner a vertex of its own.
        check_limit(vertices += mesh.positions.size(), limits::corners, "corners of faces");
        check_limit(corners += mesh.corners.size(), limits::corners, "corners of faces");
        check_limit(faces += mesh.face_sizes.size(), limits::elements, "faces");
        check_imported_mesh(mesh, scene);
    }
}

void check_imported_nodes(const ImportedScene& scene) {
    check_limit(scene.nodes.size(), limits::nodes, "nodes");
    for (std::size_t index = 0; index < scene.nodes.size(); ++index) {
        const ImportedNode& node = scene.nodes[index];
        if (node.parent != imported_none) check_index_range(node.parent, index, "parent node");
        for (const std::uint32_t mesh : node.meshes) check_index_range(mesh, scene.meshes.size(), "mesh");
        if (!fits_floats(node.matrix) || !fits_floats(node.translation) || !fits_floats(node.scale) ||
            !is_rotation(node.rotation))
            throw Error("the transform of the node " + in_quotes(node.name) + " is NaN or infinite");
    }
}

void check_imported_channel(const ImportedChannel& channel, const ImportedScene& scene) {
    check_index_range(channel.node, scene.nodes.size(), "node");
    const std::size_t keys = channel.times.size();
    require_sound(keys > 0 && channel.property <= ImportedProperty::morph_weights,
                  "an animation has an empty channel");
    const bool turns = channel.property == ImportedProperty::rotation;
    const std::size_t width = channel.property == ImportedProperty::morph_weights
                                  ? channel.values.size() / keys
                              : turns ? 4
                                      : 3;
    require_sound(width > 0 && channel.values.size() == keys * width,
                  "an animation's values do not match its keys");
    require_sound(all_fit_floats<float>(channel.times) && all_fit_floats<float>(channel.values),
                  "an animation's key is NaN or infinite");
    require_sound(std::ranges::is_sorted(channel.times), "an animation's keys are out of order");
    for (std::size_t key = 0; turns && key < keys; ++key)
        require_sound(is_rotation(glm::make_vec4(&channel.values[4 * key])),
                      "an animation's rotation is zero");
}

}  // namespace

void check_imported_scene(const ImportedScene& scene) {
    check_limit(scene.materials.size(), limits::materials, "materials");
    check_imported_meshes(scene);
    check_imported_nodes(scene);
    for (const ImportedClip& clip : scene.clips) {
        for (const ImportedChannel& channel : clip.channels) check_imported_channel(channel, scene);
    }
}

}  // namespace tessera
