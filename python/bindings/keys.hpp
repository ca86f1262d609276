// Keywords and attributes are the keys of scene files. A Python value becomes JSON and is read by the same
// tables as a file, so it has the same spelling, rules and messages.
#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <nanobind/stl/string.h>
#include <nlohmann/json.hpp>

#include "bindings.hpp"
#include "io/scene/images_in_memory.hpp"
#include "io/scene/scene_keys.hpp"
#include "texture.hpp"

namespace tessera::python {

/// The images among some Python values, which their JSON names.
class NamedImages final : public scene_format::ImagesInMemory {
public:
    std::string add(PyTexture image);
    [[nodiscard]] const PyTexture* find(std::string_view name) const;
    [[nodiscard]] bool empty() const { return images_.empty(); }

    bool find(std::string_view name, PixelFormat format, TextureMap& out) const override;
    bool find(std::string_view name, Environment& out) const override;
    std::string name(const TextureMap& map) override;
    std::string name(const Environment& environment) override;

private:
    std::vector<PyTexture> images_;
};

nb::dict copy_of_mapping(nb::handle mapping);
/// Python's function(**mapping). nanobind's own ** crashes on a mapping that is not a dict.
nb::object call_with_keys(nb::handle function, nb::handle mapping);

/// Whether an array that is given to this key is a picture, and not a vector or a matrix.
bool takes_image(std::string_view key);

/// From None, numbers, text, paths, arrays, sequences, mappings, cameras, lights and materials; and with
/// `images`, from textures and pictures. Raises TypeError for anything else.
nlohmann::json json_of(nb::handle value, NamedImages* images = nullptr);

/// Read-only values cannot be changed in the belief that the scene would follow.
enum class Frozen : bool { no, yes };
/// The keys that `write` gives, as a dict.
nb::dict written_keys(const std::function<std::string(const scene_format::Destination&)>& write,
                      Frozen frozen, bool with_defaults = false);

/// Calls `read` on the keys, and again once any files that they name have loaded.
void read_given_keys(const nb::dict& keys, const std::function<void(const scene_format::JsonValue&)>& read);

/// A copy with those keys changed, and all else kept.
template <class T>
T with_keys(T value, const nb::dict& keys) {
    if (keys.size() == 0) return value;
    T changed;
    read_given_keys(keys,
                    [&](const scene_format::JsonValue& json) { scene_format::read(json, changed = value); });
    return changed;
}

/// Null if T has no such key.
template <class T>
const scene_format::Key<T>* line_of(std::string_view key) {
    for (const scene_format::Key<T>& line : scene_format::keys_of(scene_format::Tag<T>())) {
        if (std::ranges::count(line.names, key) > 0) return &line;
    }
    return nullptr;
}

/// Removes those of T's keys whose value is None, and returns their names.
template <class T>
std::vector<std::string> take_keys_set_to_none(nb::dict& keys) {
    std::vector<std::string> names;
    for (const auto [key, value] : keys) {
        if (!value.is_none()) continue;
        const auto name = nb::cast<std::string>(key);
        if (line_of<T>(name) != nullptr) names.push_back(name);
    }
    for (const std::string& name : names) nb::del(keys[name.c_str()]);
    return names;
}

/// The value of a key in T's table, or None.
template <class T>
nb::object value_of_key(const T& value, const char* key) {
    const auto write = [&](const scene_format::Destination& destination) {
        scene_format::Members members;
        line_of<T>(key)->write(value, destination, members);
        return scene_format::json_object(members);
    };
    return written_keys(write, Frozen::yes, /*with_defaults=*/true).attr("get")(key);
}

/// Gives the key its default, where it has one of its own.
template <class T>
bool reset_key(T& value, const char* key) {
    const auto& reset = line_of<T>(key)->reset;
    if (reset) reset(value);
    return bool(reset);
}

/// The keys that differ from their defaults.
template <class T>
nb::dict keys_in(const T& value) {
    return written_keys([&](const auto& destination) { return scene_format::write(value, destination); },
                        Frozen::no);
}

/// Removes a key that is handled apart from the tables. The result is not valid if it was absent.
nb::object take_key(nb::dict& keys, const char* key);

/// Such as "Camera(fov_y=30)".
nb::str repr_with_keys(const char* type, const nb::dict& keys);

}  // namespace tessera::python
