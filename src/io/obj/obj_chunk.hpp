// The normalising step: OBJ text as people save it, to the plain lines that tinyobjloader reads rightly.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <glm/vec3.hpp>

#include <tessera/geometry/mesh.hpp>

namespace tessera {

struct ObjCounts {
    std::size_t positions = 0;
    std::size_t uvs = 0;
    std::size_t normals = 0;
    /// Lines and sets of points count as faces.
    std::size_t faces = 0;
    std::size_t corners = 0;
};

/// A statement that applies to the faces after it.
struct ObjSwitch {
    enum class Kind : std::uint8_t { material, smoothing, topology };

    Kind kind;
    /// How many of the chunk's faces come before it.
    std::size_t face;
    std::string_view argument;
    Topology topology = Topology::triangles;
};

/// What is wrong with the line that `place` is in.
struct ObjFault {
    const char* place = nullptr;
    std::string cause;
};

/// Whole statements that one thread reads. Indices count from the chunk's start; views point into its text.
struct ObjChunk {
    std::span<char> text;
    ObjCounts counts;
    /// The sum over all earlier chunks.
    ObjCounts before;

    // What tinyobjloader's callbacks do not report.
    std::vector<ObjSwitch> switches;
    std::vector<std::string_view> libraries;
    /// Up to the last position that has one; negative for those that have none.
    std::vector<glm::vec3> colors;
    std::vector<std::size_t> non_finite_positions;
    std::vector<std::size_t> non_finite_normals;

    /// Where wrapped lines were joined, so that messages can still count lines.
    std::vector<const char*> joins;
    /// The first fault that stops the load, and the first that does not.
    ObjFault error;
    ObjFault warning;
};

/// Cuts between statements, at places that depend only on the text.
std::vector<ObjChunk> split_obj(std::span<char> text);

/// Checks and mends the chunk's text in place, and fills in all but `before`. Afterwards each line is a
/// comment or a well-formed `v`, `vt`, `vn` or `f`. Stops at the first error.
void normalize_obj(ObjChunk& chunk);

/// "line 12: " and the cause.
std::string describe_fault(std::span<const ObjChunk> chunks, const ObjFault& fault);

}  // namespace tessera
