// Keyframes, skins and morph targets, as plain data with glTF's meaning. pose_model (pose.hpp) plays them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <glm/gtc/quaternion.hpp>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#pragma GCC visibility push(default)
namespace tessera {

enum class Interpolation : std::uint8_t {
    step,          ///< Holds each key until the next.
    linear,        ///< For rotations, at constant speed along the shorter arc.
    cubic_spline,  ///< Each key is three values: the slope coming in, the value, the slope going out.
};

/// A value that changes with time. Before the first key and after the last, it holds still.
struct Keyframes {
    /// Seconds, never decreasing; at least one.
    std::vector<float> times;
    /// The keys in order. One value is x, y, z; or a quaternion's x, y, z, w; or a weight per morph target.
    std::vector<float> values;
    Interpolation interpolation = Interpolation::linear;

    /// How many numbers make one value.
    [[nodiscard]] std::size_t width() const;
};

/// What a Channel drives. The properties of a light or a camera are in the units of Light and Camera, and do
/// nothing to a node without one.
enum class NodeProperty : std::uint8_t {
    translation,
    rotation,
    scale,
    morph_weights,
    morph_weight,  ///< That of Channel::morph_target alone.
    visible,       ///< Zero hides the node.
    light_color,
    light_intensity,
    light_range,
    light_inner_angle,
    light_outer_angle,
    camera_fov_y,
    camera_aspect,
    camera_height,  ///< Of an orthographic lens, as is the width.
    camera_width,
    camera_near,
    camera_far,
};

/// Drives one property of one node.
struct Channel {
    /// An index into Model::nodes.
    std::size_t node = 0;
    NodeProperty property = NodeProperty::translation;
    std::shared_ptr<const Keyframes> keys;
    std::size_t morph_target = 0;
};

/// What a MaterialChannel does to its field. The last three are for maps.
enum class FieldChange : std::uint8_t {
    value,   ///< Replaces a number or a colour.
    factor,  ///< Multiplies one by a number, after the channels before it.
    uv_offset,
    uv_scale,
    uv_rotate,
};

/// Drives one field of one material. The result is held to the field's rule.
struct MaterialChannel {
    /// An index into Model::materials.
    std::size_t material = 0;
    /// As in scene files: a key of Material, such as "albedo", or of its shading model.
    std::string key;
    std::shared_ptr<const Keyframes> keys;
    FieldChange change = FieldChange::value;
};

/// One motion, such as a walk. What it does not drive stays at rest.
struct Clip {
    std::string name;
    std::vector<Channel> channels;
    std::vector<MaterialChannel> material_channels{};

    /// The time of its last key, in seconds. To loop the clip, play it at std::fmod(time, duration()).
    [[nodiscard]] float duration() const;
};

struct Joint {
    /// An index into Model::nodes.
    std::size_t node = 0;
    /// From the mesh's space to the joint's, as they stood when the two were bound.
    glm::mat4 inverse_bind{1};
};

/// A skeleton.
struct Skin {
    std::vector<Joint> joints;
};

/// The pull of four joints on one vertex. The weights of all of a vertex's joints add up to 1.
struct JointWeights {
    /// Indices into Skin::joints.
    std::array<std::uint16_t, 4> joints{};
    glm::vec4 weights{0};
};

/// What a weight of 1 adds to each vertex. Each array is either empty or as long as the mesh's positions.
struct MorphTarget {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec3> normals;
    /// w is 0, since handedness cannot change.
    std::vector<glm::vec4> tangents;
    std::vector<glm::vec2> uvs;
    std::vector<glm::vec4> colors;
    /// Such as "smile", if the file gives one.
    std::string name{};
};

/// Writes the value at `time` to `value`: the blend of two keys, component by component.
/// Throws Error unless the keys hold values of that size.
void sample_keyframes(const Keyframes& keys, float time, std::span<float> value);
/// The same for rotations; the result has unit length.
glm::quat sample_rotation(const Keyframes& keys, float time);

}  // namespace tessera
#pragma GCC visibility pop
