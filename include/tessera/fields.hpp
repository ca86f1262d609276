// A struct lists its settings once, in a static fields(), and scene files, the viewer's panel and validation
// all follow that list:
//
//     static constexpr auto fields() {
//         return std::tuple(field("sigma", &OrenNayar::sigma, rule::zero_to_one));
//     }
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>

#include <tessera/error.hpp>
#include <tessera/image/image.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// What a field asks of its value. It holds for every number or texture inside that value.
struct Rule {
    double low = -std::numeric_limits<float>::max();
    double high = std::numeric_limits<float>::max();
    bool excludes_low = false;
    /// A file may then give one number for a grey, and the panel shows a colour picker.
    bool is_color = false;
    /// What the bytes of an 8-bit image mean.
    PixelFormat texture_format = PixelFormat::srgb8;
    /// The ends of the panel's slider, where the useful values are fewer than the valid ones.
    float slider_low = 0;
    float slider_high = 0;

    [[nodiscard]] constexpr Rule with_slider(float from, float to) const {
        return {low, high, excludes_low, is_color, texture_format, from, to};
    }
    /// False for NaN.
    [[nodiscard]] constexpr bool allows(double number) const {
        return (excludes_low ? number > low : number >= low) && number <= high;
    }
    /// Such as "from 0 to 1".
    [[nodiscard]] std::string range_in_words() const;
};

namespace rule {

inline constexpr Rule finite{};
inline constexpr Rule non_negative{.low = 0};
inline constexpr Rule positive{.low = 0, .excludes_low = true};
/// A distance that may have no end.
inline constexpr Rule reach{.low = 0, .high = std::numeric_limits<double>::infinity(), .excludes_low = true};
inline constexpr Rule zero_to_one{.low = 0, .high = 1};
inline constexpr Rule color{.low = 0, .is_color = true};
/// A texture of numbers, which are not decoded from sRGB.
inline constexpr Rule data_texture{.texture_format = PixelFormat::rgba8};

}  // namespace rule

struct FieldInfo {
    /// Its key in scene files.
    std::string_view key;
    Rule rule;
    /// What the panel calls it; by default, its key.
    std::string_view label;
};

template <class Struct, class Value>
struct Field : FieldInfo {
    Value Struct::*member;
};

template <class Struct, class Value>
constexpr Field<Struct, Value> field(std::string_view key, Value Struct::*member, const Rule& rule = {},
                                     std::string_view label = {}) {
    return {{key, rule, label}, member};
}

template <class T>
concept HasFields = requires {
    T::fields();
};

namespace detail {

template <class Struct>
inline constexpr auto fields_of = Struct::fields();

}  // namespace detail

/// Calls visit(field) for each of a struct's fields, in order. One without fields() has none.
template <class Struct, class Visit>
[[gnu::always_inline]] constexpr void for_each_field([[maybe_unused]] Visit visit) {
    if constexpr (HasFields<Struct>)
        std::apply([&](const auto&... each) { (visit(each), ...); }, detail::fields_of<Struct>);
}

/// The field of a member. Throws Error if the struct's fields() leaves it out.
template <class Struct, class Value>
Field<Struct, Value> field_of(Value Struct::*member) {
    std::optional<Field<Struct, Value>> found;
    for_each_field<Struct>([&]<class Other>(const Field<Struct, Other>& field) {
        if constexpr (std::is_same_v<Other, Value>) {
            if (field.member == member) found = field;
        }
    });
    if (!found) throw Error("that member is not among its struct's fields()");
    return *found;
}

template <class Struct>
void check_fields(const Struct& values);

namespace detail {

[[noreturn]] void throw_broken_rule(std::string_view key, const Rule& rule, double number);

template <class Value>
void check_value(const FieldInfo& field, const Value& value) {
    if constexpr (std::is_arithmetic_v<Value>) {
        if (!field.rule.allows(double(value))) [[unlikely]]
            throw_broken_rule(field.key, field.rule, double(value));
    } else if constexpr (requires { value.x; }) {
        for (int i = 0; i < Value::length(); ++i) check_value(field, value[i]);
    } else if constexpr (requires { value.has_value(); }) {
        if (value) check_value(field, *value);
    } else if constexpr (HasFields<Value>) {
        check_fields(value);
    }
}

}  // namespace detail

/// Throws Error, naming the key, if a number breaks its field's rule.
template <class Struct>
[[gnu::flatten]] void check_fields(const Struct& values) {
    for_each_field<Struct>([&](const auto& field) { detail::check_value(field, values.*field.member); });
}

/// The same, with a message that starts with `owner`.
template <class Struct>
void check_fields(const Struct& values, const char* owner) try {
    check_fields(values);
} catch (const Error& error) {
    throw error.within(owner);
}

}  // namespace tessera
#pragma GCC visibility pop
