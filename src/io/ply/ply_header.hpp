// A PLY file is a header that declares tables, then their rows as text or binary.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/input_file.hpp"

namespace tessera {

enum class PlyType : std::uint8_t {
    int8,
    uint8,
    int16,
    uint16,
    int32,
    uint32,
    int64,
    uint64,
    float32,
    float64
};
enum class PlyEncoding : std::uint8_t { text, little_endian, big_endian };

/// Returns use(T()), for the T that `type` stands for.
template <class Use>
auto with_ply_type(PlyType type, const Use& use) {
    switch (type) {
        // NOLINTBEGIN(bugprone-branch-clone): the types differ
        case PlyType::int8: return use(std::int8_t());
        case PlyType::uint8: return use(std::uint8_t());
        case PlyType::int16: return use(std::int16_t());
        case PlyType::uint16: return use(std::uint16_t());
        case PlyType::int32: return use(std::int32_t());
        case PlyType::uint32: return use(std::uint32_t());
        case PlyType::int64: return use(std::int64_t());
        case PlyType::uint64: return use(std::uint64_t());
        case PlyType::float32: return use(float());
        case PlyType::float64:
            break;
            // NOLINTEND(bugprone-branch-clone)
    }
    return use(double());
}

inline std::size_t size_of(PlyType type) {
    return with_ply_type(type, [](auto value) { return sizeof value; });
}

struct PlyProperty {
    /// In lower case.
    std::string name;
    PlyType type = PlyType::float32;
    /// Set if the property is a list.
    std::optional<PlyType> length_type;
};

struct PlyElement {
    /// In lower case.
    std::string name;
    std::size_t count = 0;
    std::vector<PlyProperty> properties;

    /// The first scalar, or list, that has one of the names.
    [[nodiscard]] std::optional<std::size_t> find(std::initializer_list<std::string_view> names,
                                                  bool list = false) const;
};

struct PlyHeader {
    PlyEncoding encoding = PlyEncoding::text;
    std::vector<PlyElement> elements;
    /// From MeshLab's "comment TextureFile" lines.
    std::vector<std::string> texture_files;
    /// Where in the file the rows begin.
    std::uint64_t end = 0;
};

/// Also checks that the file is long enough for the rows that it declares. Throws Error.
PlyHeader read_ply_header(const InputFile& file);

}  // namespace tessera
