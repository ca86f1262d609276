// OBJ text, as people save it, to numbers and statements: one piece of a file at a time.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/polygons/polygons.hpp"

namespace tessera {

/// A statement other than a vertex or a face.
struct ObjStatement {
    enum class Kind : std::uint8_t { library, material, smoothing, object, group, topology };

    Kind kind;
    /// How many of the chunk's faces come before it.
    std::size_t face;
    std::string argument;
    Topology topology = Topology::triangles;
};

/// One index of a corner, kept for the message should it be out of range. Offsets count from the chunk's
/// start.
struct ObjIndex {
    int written = 0;
    /// For a negative index, how many of the chunk's values come before it.
    std::size_t values_before = 0;
    std::size_t offset = 0;

    /// How many values a negative index needs from earlier chunks.
    [[nodiscard]] std::int64_t reach() const { return -written - std::int64_t(values_before); }
};

/// A chunk's references to one of the file's lists: positions, UVs or normals.
struct ObjReferences {
    /// The corners whose indices were negative, and so far count from the chunk's first value.
    std::vector<std::uint32_t> relative_corners;
    /// The indices that reach farthest forward and back.
    ObjIndex highest, farthest_back;
};

struct ObjChunk {
    /// A position with no colour, among others that have one, has a negative one.
    Polygons polygons;
    std::array<ObjReferences, 3> references;
    std::vector<ObjStatement> statements;
    /// About the first statement that was not understood; empty if all were.
    std::string warning;
    std::size_t warning_offset = 0;
    /// Of the chunk in its file.
    std::uint64_t offset = 0;
};

/// How much of `text` is whole statements, given that more follows.
std::size_t length_of_whole_statements(std::string_view text);

/// Fills in all but the offset. Throws LineError.
void parse_obj_chunk(std::string_view text, ObjChunk& chunk);

}  // namespace tessera
