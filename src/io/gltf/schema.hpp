// The part of glTF's JSON that Tessera reads, as a table that document.cpp holds a file to.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tessera::gltf {

enum class ValueKind : std::uint8_t {
    object,
    index,    ///< Of an item in one of the file's top-level lists.
    integer,  ///< From 0 to what an int holds.
    size,     ///< The same, but large enough for any offset in a file.
    number,   ///< Fits a float.
    text,
    flag,
    anything,  ///< An application's own data, which is kept as it is.
};

enum class ValueShape : std::uint8_t { single, list, dictionary, list_of_dictionaries };

/// What one key of a JSON object must hold.
struct Rule {
    std::string_view key;
    ValueKind kind = ValueKind::object;
    ValueShape shape = ValueShape::single;
    bool required = false;
    /// For a list, its only valid length; 0 for any.
    std::size_t length = 0;
    /// For an index, the list it points into.
    std::string_view target;
    /// For text that is one of a few words: those, with spaces between.
    std::string_view choices;
    /// For an object.
    const Rule* members = nullptr;
    std::size_t member_count = 0;
};

/// The rule for a whole file.
Rule file_rule();

bool is_supported_extension(std::string_view name);

}  // namespace tessera::gltf
