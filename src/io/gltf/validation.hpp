// tinygltf checks no reference, takes a value of the wrong type as absent, recurses into "extras" without
// limit and opens files by itself. So it is given only JSON that has been through here.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/gltf/budget.hpp"
#include "io/load_context.hpp"

namespace tessera::gltf {

struct BufferEntry {
    std::string uri;
    std::size_t length = 0;
};

struct ImageEntry {
    std::string name;
    std::string uri;
    std::optional<int> view;
};

struct ValidJson {
    /// Only the keys of schema.cpp, each of the right type, with every index in range. No buffers or images.
    std::string text;
    std::vector<BufferEntry> buffers;
    std::vector<ImageEntry> images;
};

/// In ValidJson::text a primitive's indices are the attribute of this name, since tinygltf 2.7 refuses
/// indices without a buffer view, which Draco and sparse accessors have.
inline constexpr const char* indices_attribute = "indices";

/// Throws Error for bad JSON, another version of glTF, or a required extension that Tessera lacks.
ValidJson validate_json(std::string_view text, Budget& budget, LoadContext& context);

}  // namespace tessera::gltf
