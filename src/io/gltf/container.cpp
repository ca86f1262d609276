#include "io/gltf/container.hpp"

#include <cstdint>
#include <string>

#include <tessera/error.hpp>

#include "io/bytes.hpp"

namespace tessera::gltf {
namespace {

/// The file begins with a signature, a version and its length; a chunk with its length and its type.
constexpr std::uint64_t file_header_size = 12;
constexpr std::uint64_t chunk_header_size = 8;

void check_room(std::uint64_t count, std::uint64_t left, const char* what) {
    if (count <= left) return;
    throw Error("the GLB file is truncated: " + std::string(what) + " has a length of " +
                std::to_string(count) + " bytes, and " + std::to_string(left) + " are left");
}

}  // namespace

Container open_container(const InputFile& file) {
    using namespace std::string_view_literals;
    const FilePiece whole(file);
    std::string buffer;
    const std::string_view header = file.read(0, file_header_size, buffer);
    if (!header.starts_with("glTF")) return {whole, {}};

    check_room(file_header_size, header.size(), "the header");
    if (const std::uint32_t version = load_unaligned<std::uint32_t>(&header[4]); version != 2) {
        throw Error("is GLB version " + std::to_string(version) + "; Tessera reads version 2");
    }
    const std::uint64_t end = load_unaligned<std::uint32_t>(&header[8]);
    check_room(end, file.size(), "the whole file");
    check_room(file_header_size + chunk_header_size, end, "the header");

    // The binary chunk must be the second, but a few of unknown types may come before it.
    constexpr int most_chunks = 1024;
    std::optional<FilePiece> json;
    std::uint64_t at = file_header_size;
    for (int i = 0; i < most_chunks && at + chunk_header_size <= end; ++i) {
        const std::string_view chunk = file.read(at, chunk_header_size, buffer);
        const std::uint64_t length = load_unaligned<std::uint32_t>(&chunk[0]);
        at += chunk_header_size;
        check_room(length, end - at, "a chunk");
        if (!json && !chunk.ends_with("JSON")) break;
        if (!json) json = whole.part(at, length);
        if (chunk.ends_with("BIN\0"sv)) return {*json, whole.part(at, length)};
        at += length;
    }
    if (!json) throw Error("the GLB file's first chunk is not JSON");
    return {*json, {}};
}

}  // namespace tessera::gltf
