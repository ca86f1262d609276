// One table of keys describes each struct of a scene, for reading and for writing.
//
// A struct's fields() (tessera/fields.hpp) is that table, unless its keys depend on each other; then it has a
// keys_of(), declared in scene_keys.hpp like an enum's names_of(). Any other type needs a read() and a
// write(), as in values.hpp.
#pragma once

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "io/scene/json_text.hpp"
#include "io/scene/json_value.hpp"
#include "io/scene/value_type.hpp"

namespace tessera::scene_format {

class ImagesInMemory;

/// Where a file is being written; its paths are relative to this folder.
struct Destination {
    std::filesystem::path folder;
    /// If set, it names every image, and no path is written.
    ImagesInMemory* images = nullptr;
    /// Whether keys that have their default values are written too.
    bool with_defaults = false;
};

/// An object's `"key": value` texts.
using Members = std::vector<std::string>;
using KeyNames = std::vector<std::string_view>;

/// One line of a table: usually one key, or a few that share a value. Lines are read in order.
template <class T>
struct Key {
    KeyNames names;
    /// Gets the whole object, whether or not it has these keys.
    std::function<void(const JsonValue& object, T& out)> read;
    std::function<void(const T& in, const Destination& destination, Members& out)> write;
    /// Empty unless the key has a default of its own to go back to.
    std::function<void(T& out)> reset{};
    ValueType type{};

    /// Cannot be given along with any of `others`.
    [[nodiscard]] Key excluding(const KeyNames& others) const {
        return when_given([others](const JsonValue& object, const JsonValue& value, const T&) {
            object.exclude(value.key(), others);
        });
    }

    /// Belongs only where `applies`, going by the lines above. `kinds` names those, as in "spot lights".
    [[nodiscard]] Key only_for(const char* kinds, bool (*applies)(const T&)) const {
        Key result = when_given([=](const JsonValue&, const JsonValue& value, const T& so_far) {
            if (!applies(so_far)) value.fail(std::string("this key is only for ") + kinds);
        });
        result.write = [applies, inner = write](const T& in, const Destination& destination, Members& out) {
            if (applies(in)) inner(in, destination, out);
        };
        result.type.may_be_absent = true;
        return result;
    }

private:
    using Guard = std::function<void(const JsonValue& object, const JsonValue& value, const T& so_far)>;

    [[nodiscard]] Key when_given(const Guard& guard) const {
        const auto guarded_read = [guard, inner = *this](const JsonValue& object, T& out) {
            for (const std::string_view name : inner.names) {
                if (const auto value = object.find(name)) guard(object, *value, out);
            }
            inner.read(object, out);
        };
        return {names, guarded_read, write, reset, type};
    }
};

template <class T>
using Table = std::vector<Key<T>>;

template <class Enum>
using Names = std::vector<std::pair<std::string_view, Enum>>;

/// Picks the keys_of() or names_of() of a type.
template <class T>
struct Tag {};

/// A key whose value is reached through two functions. `get` returns null to leave the key out of a file.
template <class T, class Value>
Key<T> key(std::string_view name, std::function<const Value*(const T&)> get, std::function<Value&(T&)> set,
           const Rule& rule = {}) {
    return {{name},
            [=](const JsonValue& object, T& out) {
                if (const auto value = object.find(name, rule)) read(*value, set(out));
            },
            [=](const T& in, const Destination& destination, Members& out) {
                if (const Value* value = get(in))
                    out.push_back(json_member(name, write(*value, destination)));
            },
            nullptr,
            value_type_of<std::optional<Value>>(rule)};
}

template <class T>
const T& defaults_of() {
    static const T defaults{};
    return defaults;
}

template <class Value>
bool is_left_out(const Value& value, const Value& default_value, const Destination& destination) {
    // Some optional values cannot be compared, but their default is to be absent.
    if constexpr (is_optional<Value>) {
        return !value.has_value();
    } else {
        bool can_be_written = true;
        if constexpr (std::is_floating_point_v<Value>) can_be_written = std::isfinite(value);
        return value == default_value && !(destination.with_defaults && can_be_written);
    }
}

/// A key for a member. It is written where it differs from the struct's default.
template <class T, class Value>
Key<T> key(std::string_view name, Value T::*member, const Rule& rule = {}) {
    return {{name},
            [=](const JsonValue& object, T& out) {
                if (const auto value = object.find(name, rule)) read(*value, out.*member);
            },
            [=](const T& in, const Destination& destination, Members& out) {
                if (!is_left_out(in.*member, defaults_of<T>().*member, destination))
                    out.push_back(json_member(name, write(in.*member, destination)));
            },
            [member](T& out) { out.*member = defaults_of<T>().*member; },
            value_type_of<Value>(rule)};
}

/// A key for a member that its struct's fields() describes.
template <class T, class Value>
Key<T> key(Value T::*member) {
    const Field<T, Value> field = field_of(member);
    return key(field.key, member, field.rule);
}

/// A key for each of a struct's fields().
template <class T>
Table<T> keys_of_fields() {
    Table<T> table;
    for_each_field<T>([&](const auto& field) { table.push_back(key(field.key, field.member, field.rule)); });
    return table;
}

/// A key for a member that has no default.
template <class T, class Value>
Key<T> required_key(std::string_view name, Value T::*member, const Rule& rule = {}) {
    return {{name},
            [=](const JsonValue& object, T& out) {
                if (!object.is_edit() || object.find(name)) read(object.require(name, rule), out.*member);
            },
            [=](const T& in, const Destination& destination, Members& out) {
                out.push_back(json_member(name, write(in.*member, destination)));
            },
            nullptr,
            value_type_of<Value>(rule)};
}

template <class T, class Value>
Key<T> required_key(Value T::*member) {
    const Field<T, Value> field = field_of(member);
    return required_key(field.key, member, field.rule);
}

/// Makes the variant hold an Alternative, and keeps the one it holds already.
template <class Alternative, class Variant>
Alternative& choose(Variant& variant) {
    if (!std::holds_alternative<Alternative>(variant)) variant = Alternative{};
    return std::get<Alternative>(variant);
}

/// A key that chooses one alternative of a variant member, and gives all of it.
template <class Alternative, class T, class Variant>
Key<T> alternative(std::string_view name, Variant T::*member) {
    return key<T, Alternative>(
        name, [member](const T& in) { return std::get_if<Alternative>(&(in.*member)); },
        [member](T& out) -> Alternative& { return choose<Alternative>(out.*member); });
}

/// A key that chooses one alternative of a variant member, and gives one member of that.
template <class T, class Variant, class Alternative, class Value>
Key<T> alternative(std::string_view name, Variant T::*member, Value Alternative::*inner,
                   const Rule& rule = {}) {
    const auto get = [=](const T& in) {
        const auto* chosen = std::get_if<Alternative>(&(in.*member));
        return chosen != nullptr ? &(chosen->*inner) : nullptr;
    };
    return key<T, Value>(
        name, get, [=](T& out) -> Value& { return choose<Alternative>(out.*member).*inner; }, rule);
}

template <class T, class Variant, class Alternative, class Value>
Key<T> alternative(Variant T::*member, Value Alternative::*inner) {
    const Field<Alternative, Value> field = field_of(inner);
    return alternative(field.key, member, inner, field.rule);
}

/// A line with no key, which refuses with `cause` what the lines above have read unless `holds`.
template <class T>
Key<T> check(const char* cause, bool (*holds)(const T&)) {
    return {{},
            [=](const JsonValue& object, const T& so_far) {
                if (!holds(so_far)) object.fail(cause);
            },
            [](const T&, const Destination&, Members&) {}};
}

/// Refuses a member's key, and suggests the nearest of `known`.
[[noreturn]] void fail_unknown_key(const JsonValue& member, const KeyNames& known);

/// `others` are further keys that the object may have, which the caller reads.
template <class T>
void read_keys(const JsonValue& object, const Table<T>& table, T& out, const KeyNames& others = {}) {
    object.for_each_member([&](const JsonValue& member) {
        if (std::ranges::find(others, member.key()) != others.end()) return;
        for (const Key<T>& line : table) {
            if (std::ranges::find(line.names, member.key()) != line.names.end()) return;
        }
        KeyNames known = others;
        for (const Key<T>& line : table) known.insert(known.end(), line.names.begin(), line.names.end());
        fail_unknown_key(member, known);
    });
    for (const Key<T>& line : table) line.read(object, out);
}

template <HasFields T>
const Table<T>& keys_of(Tag<T> /*type*/) {
    static const Table<T> table = keys_of_fields<T>();
    return table;
}

template <class T>
Members write_keys(const T& in, const Table<T>& table, const Destination& destination) {
    Members members;
    for (const Key<T>& line : table) line.write(in, destination, members);
    return members;
}

}  // namespace tessera::scene_format
