// The most that a file may ask for. Each is checked before the memory is allocated.
// docs/models.md lists them.
#pragma once

#include <algorithm>
#include <chrono>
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
/// In one camera file or COLMAP model.
inline constexpr std::size_t cameras = std::size_t{1} << 20;
/// Summed over the images of one model: as much as 128 images of 4096 x 4096.
inline constexpr std::uint64_t texels = std::uint64_t{1} << 31;
/// Summed over all nodes: a small file can ask for any number of copies of a large mesh.
inline constexpr std::uint64_t drawn_primitives = std::uint64_t{1} << 32;
/// Each node holds its own copy of these while a frame is drawn.
inline constexpr std::uint64_t deformed_vertices = std::uint64_t{1} << 25;

inline constexpr std::uint64_t mebibyte = 1 << 20;

/// All that is read from a gzip or ZIP file. Real models shrink to between a half and a twentieth.
constexpr std::uint64_t unpacked_bytes(std::uint64_t packed_bytes) {
    return std::min(128 * mebibyte + 100 * packed_bytes, 4096 * mebibyte);
}
inline constexpr std::size_t archive_members = std::size_t{1} << 16;
inline constexpr std::size_t archive_name_bytes = 1024;
/// How many archives one may hold, and how deep.
inline constexpr std::size_t inner_archives = 16;
inline constexpr int archive_depth = 2;
/// gzip and ZIP files around a model, one inside the other.
inline constexpr std::size_t wrappers = 4;

/// Objects, and items and components, in a 3MF file. With their meshes, twice as many may be placed.
inline constexpr std::size_t placements_in_3mf = std::size_t{1} << 17;
/// Elements within elements, and components within components.
inline constexpr std::size_t xml_depth = 256;

/// The address space and the processor time of the process in which assimp reads a file of that size.
constexpr std::uint64_t importer_bytes(std::uint64_t size) {
    return std::min(768 * mebibyte + 200 * size, 16384 * mebibyte);
}
constexpr std::chrono::seconds importer_time(std::uint64_t size) {
    return std::chrono::seconds(std::min<std::uint64_t>(3 + 3 * size / mebibyte, 600));
}
/// How many further files it may ask for.
inline constexpr std::size_t importer_requests = std::size_t{1} << 12;
/// Joints of all skins, and those that pull on one vertex. Of more than that, the strongest are kept.
inline constexpr std::size_t joints = std::size_t{1} << 16;
inline constexpr std::size_t joints_of_a_vertex = 8;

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
