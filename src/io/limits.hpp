// The most that a file may ask for. Each is checked before the memory is allocated.
// docs/models.md lists them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <tessera/error.hpp>
#include <tessera/geometry/mesh.hpp>

namespace tessera {

namespace limits {

inline constexpr std::uint64_t file_bytes = std::uint64_t{1} << 33;
/// Vertices, and primitives, in one model.
inline constexpr std::size_t elements = max_mesh_elements;
/// Of all faces together, and of one.
inline constexpr std::size_t corners = 4 * elements;
inline constexpr std::size_t polygon_corners = std::size_t{1} << 16;
inline constexpr std::size_t materials = std::size_t{1} << 17;
inline constexpr std::size_t material_libraries = std::size_t{1} << 12;
/// Elements and textures in a PLY header, and properties in one element.
inline constexpr std::size_t ply_declarations = 1024;
inline constexpr std::size_t ply_header_bytes = std::size_t{1} << 24;
inline constexpr std::size_t nodes = std::size_t{1} << 22;
/// Drawn copies of parts in one model or scene.
inline constexpr std::size_t instances = std::size_t{1} << 22;
/// Summed over the images of one model: as much as 128 images of 4096 x 4096.
inline constexpr std::uint64_t texels = std::uint64_t{1} << 31;

}  // namespace limits

/// For throwing only: ask Error::kind() what was caught.
class LimitError : public Error {
public:
    explicit LimitError(const std::string& message) : Error(ErrorKind::limit, message) {}
};

/// Whether the error ends a load even where other faults, such as a damaged texture, only warn.
inline bool stops_loading(const Error& error) {
    return error.kind() == ErrorKind::limit || error.kind() == ErrorKind::memory;
}

/// `what` is a plural noun, such as "vertices".
inline void check_limit(std::uint64_t count, std::uint64_t limit, std::string_view what) {
    if (count <= limit) return;
    throw LimitError(std::to_string(count) + " " + std::string(what) + " are over the limit of " +
                     std::to_string(limit));
}

}  // namespace tessera
