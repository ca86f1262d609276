// The structs and enums that a scene file holds.
#pragma once

#include <tessera/scene/ids.hpp>
#include <tessera/scene/scene.hpp>

#include "io/scene/values.hpp"

namespace tessera::scene_format {

/// The newest version of the format. Adding keys does not change it.
inline constexpr int format_version = 1;

// scene_keys.cpp
const Table<Scene>& keys_of(Tag<Scene>);
Names<Quality> names_of(Tag<Quality>);
Names<ToneMapping> names_of(Tag<ToneMapping>);

// object_keys.cpp
const Table<Object>& keys_of(Tag<Object>);
const Table<ObjectInstance>& keys_of(Tag<ObjectInstance>);
const Table<NodePose>& keys_of(Tag<NodePose>);
Names<Cull> names_of(Tag<Cull>);
Names<UpAxis> names_of(Tag<UpAxis>);

// camera_keys.cpp
const Table<Camera>& keys_of(Tag<Camera>);
const Table<Intrinsics>& keys_of(Tag<Intrinsics>);
const Table<Distortion>& keys_of(Tag<Distortion>);
Names<Side> names_of(Tag<Side>);
/// Also OpenCV's 3 x 3 camera matrix.
void read(const JsonValue& value, Intrinsics& out);
/// Throws Error unless its keys go together.
/// This is apart from the table, since settings give them one by one.
void check_camera(const Camera& camera);
/// A camera's pose under each of the keys that can give one.
Members write_poses(const Camera& camera);

// light_keys.cpp
const Table<Light>& keys_of(Tag<Light>);
const Table<LinearFalloff>& keys_of(Tag<LinearFalloff>);
const Table<PowerFalloff>& keys_of(Tag<PowerFalloff>);
const Table<CosineCone>& keys_of(Tag<CosineCone>);
const Table<AngleCone>& keys_of(Tag<AngleCone>);
Names<LightType> names_of(Tag<LightType>);
Names<LightSpace> names_of(Tag<LightSpace>);
void read(const JsonValue& value, Attenuation& out);
std::string write(const Attenuation& value, const Destination& destination);

// effect_keys.cpp
const Table<WorldBounds>& keys_of(Tag<WorldBounds>);
const Table<Environment>& keys_of(Tag<Environment>);
const Table<Probe>& keys_of(Tag<Probe>);
/// Also just its image, or "none".
void read(const JsonValue& value, Environment& out);

// material_keys.cpp
/// Material's keys, and those of every model's parameters.
void read(const JsonValue& value, MaterialOverride& out);
std::string write(const MaterialOverride& value, const Destination& destination);
/// A model's name, or an object with its "name" and its parameters.
void read(const JsonValue& value, ShadingModel& out);
std::string write(const ShadingModel& value, const Destination& destination);
Names<AlphaMode> names_of(Tag<AlphaMode>);

// texture_keys.cpp
const Table<UvTransform>& keys_of(Tag<UvTransform>);
const Table<Sampler>& keys_of(Tag<Sampler>);
Names<Filter> names_of(Tag<Filter>);
Names<MipFilter> names_of(Tag<MipFilter>);
Names<Wrap> names_of(Tag<Wrap>);
/// A path, an object with a path and settings, or null for no texture.
void read(const JsonValue& value, TextureMap& out);
std::string write(const TextureMap& value, const Destination& destination);

/// Settings that may also be given as true, which keeps any that there are, or as false.
template <class T>
concept Switch = std::same_as<T, ShadowSettings> || std::same_as<T, Ground> || std::same_as<T, Ssao> ||
    std::same_as<T, BakedAo> || std::same_as<T, Bloom>;

template <Switch Settings>
void read(const JsonValue& value, std::optional<Settings>& out) {
    if (value.is_null() || (value.is_true_or_false() && !value.boolean())) return out.reset();
    Settings& settings = out ? *out : out.emplace();
    if (!value.is_true_or_false()) read(value, settings);
}

}  // namespace tessera::scene_format
