#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <type_traits>

#include <tessera/fields.hpp>

namespace tessera::scene_format {

/// What a key holds, from which the Python package writes its type stubs.
struct ValueType {
    enum class Kind : std::uint8_t { other, boolean, integer, number, text, vector };

    Kind kind = Kind::other;
    bool may_be_absent = true;
    Rule rule;
};

template <class T>
inline constexpr bool is_optional = false;
template <class T>
inline constexpr bool is_optional<std::optional<T>> = true;

template <class Value>
constexpr ValueType value_type_of(const Rule& rule) {
    using enum ValueType::Kind;
    if constexpr (is_optional<Value>) {
        return {value_type_of<typename Value::value_type>(rule).kind, true, rule};
    } else {
        constexpr bool is_vector = requires(Value value) { value.x; };
        constexpr bool is_text = std::is_enum_v<Value> || std::is_same_v<Value, std::string>;
        constexpr auto kind = std::is_same_v<Value, bool>       ? boolean
                              : std::is_integral_v<Value>       ? integer
                              : std::is_floating_point_v<Value> ? number
                              : is_text                         ? text
                              : is_vector                       ? vector
                                                                : other;
        return {kind, false, rule};
    }
}

}  // namespace tessera::scene_format
