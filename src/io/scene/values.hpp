// How each type of value is spelled in a scene file.
#pragma once

#include <concepts>
#include <filesystem>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <glm/mat4x4.hpp>

#include <tessera/error.hpp>

#include "io/scene/colors.hpp"
#include "io/scene/key_table.hpp"

namespace tessera::scene_format {

void read(const JsonValue& value, bool& out);
void read(const JsonValue& value, float& out);
void read(const JsonValue& value, double& out);
void read(const JsonValue& value, std::string& out);
/// Three or four rows of four, or 16 numbers column by column as in glTF. It must be affine.
void read(const JsonValue& value, glm::dmat4& out);

std::string write(bool value, const Destination&);
std::string write(float value, const Destination&);
std::string write(double value, const Destination&);
std::string write(const std::string& value, const Destination&);
std::string write(const glm::dmat4& value, const Destination&);
/// Relative to the destination.
std::string write(const std::filesystem::path& file, const Destination& destination);

template <std::integral Integer>
void read(const JsonValue& value, Integer& out) {
    using Limits = std::numeric_limits<Integer>;
    constexpr double largest_exact = 0x1p53;
    out = Integer(value.whole_number(double(Limits::min()), std::min(double(Limits::max()), largest_exact)));
}
template <std::integral Integer>
std::string write(Integer value, const Destination&) {
    return std::to_string(value);
}

template <glm::length_t size, class Number>
void read(const JsonValue& value, glm::vec<size, Number>& out) {
    if constexpr (size == 3) {
        // Lights and glowing surfaces may well be a few times as bright as white.
        constexpr float brightest_likely = 16;
        if (value.rule().is_color)
            return void(out = read_color(value, /*takes_alpha=*/false, brightest_likely));
    }
    value.expect_numbers(size);
    for (int i = 0; i < size; ++i) read(value.element(i), out[i]);
}
template <glm::length_t size, class Number>
std::string write(const glm::vec<size, Number>& value, const Destination& destination) {
    std::vector<std::string> elements(size);
    for (int i = 0; i < size; ++i) elements[i] = write(value[i], destination);
    return json_list(elements);
}

/// One number stands for all three, as in a uniform scale.
template <class Number = float>
glm::vec<3, Number> read_one_or_three(const JsonValue& value) {
    if (!value.is_list()) return glm::vec<3, Number>(Number(value.number()));
    glm::vec<3, Number> three{};
    read(value, three);
    return three;
}

/// null stands for the default.
template <class T>
void read(const JsonValue& value, std::optional<T>& out) {
    if (value.is_null()) return out.reset();
    read(value, out ? *out : out.emplace());
}
template <class T>
std::string write(const std::optional<T>& value, const Destination& destination) {
    return value ? write(*value, destination) : "null";
}

template <class T>
void read(const JsonValue& value, std::vector<T>& out) {
    if (value.is_setting() && value.is_object()) {
        std::vector<std::string> names(out.size());
        if constexpr (requires { name_of(out[0]); }) {
            for (std::size_t i = 0; i < out.size(); ++i) names[i] = name_of(out[i]);
        }
        return value.for_each_edit(names, [&](const JsonValue& edit, std::size_t i) { read(edit, out[i]); });
    }
    out.clear();
    for (std::size_t i = 0; i < value.list_size(); ++i) read(value.element(i), out.emplace_back());
}
template <class T>
std::string write(const std::vector<T>& values, const Destination& destination) {
    std::vector<std::string> elements;
    elements.reserve(values.size());
    for (const T& value : values) elements.push_back(write(value, destination));
    return json_list(elements);
}

template <class T, class Less>
void read(const JsonValue& value, std::map<std::string, T, Less>& out) {
    value.for_each_member([&](const JsonValue& member) { read(member, out[std::string(member.key())]); });
}
template <class T, class Less>
std::string write(const std::map<std::string, T, Less>& values, const Destination& destination) {
    Members members;
    for (const auto& [name, value] : values) members.push_back(json_member(name, write(value, destination)));
    return json_object(members);
}

template <class T>
concept Named = requires {
    names_of(Tag<T>{});
};

template <Named Enum>
void read(const JsonValue& value, Enum& out) {
    const Names<Enum> names = names_of(Tag<Enum>{});
    KeyNames words;
    for (const auto& name : names) words.push_back(name.first);
    out = names[value.choice(words)].second;
}
template <Named Enum>
std::string write(Enum value, const Destination&) {
    for (const auto& name : names_of(Tag<Enum>{})) {
        if (name.second == value) return json_string(name.first);
    }
    throw Error("a value has no name in scene files");
}

template <class T>
concept Tabled = requires {
    keys_of(Tag<T>{});
};

template <Tabled T>
void read(const JsonValue& value, T& out) {
    read_keys(value, keys_of(Tag<T>{}), out);
}
template <Tabled T>
std::string write(const T& value, const Destination& destination) {
    return json_object(write_keys(value, keys_of(Tag<T>{}), destination));
}

}  // namespace tessera::scene_format
