#include "io/gltf/container.hpp"

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>

#include <tessera/error.hpp>

#include "io/files.hpp"

namespace tessera::gltf {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's numbers are read in place");

using Bytes = std::span<const std::byte>;

void check_room(std::uint64_t count, std::uint64_t left, const char* what) {
    if (count <= left) return;
    throw Error("the GLB file is truncated: " + std::string(what) + " has a length of " +
                std::to_string(count) + " bytes, and " + std::to_string(left) + " are left");
}

Bytes take_bytes(Bytes& rest, std::size_t count, const char* what) {
    check_room(count, rest.size(), what);
    const Bytes taken = rest.first(count);
    rest = rest.subspan(count);
    return taken;
}

std::uint32_t take_uint32(Bytes& rest) {
    std::uint32_t value = 0;
    std::memcpy(&value, take_bytes(rest, sizeof value, "a header field").data(), sizeof value);
    return value;
}

struct Chunk {
    std::string_view type;
    Bytes data;
};

Chunk take_chunk(Bytes& rest) {
    const std::uint32_t length = take_uint32(rest);
    const std::string_view type = as_text(take_bytes(rest, 4, "a header field"));
    return {type, take_bytes(rest, length, "a chunk")};
}

}  // namespace

std::uint64_t read_glb_length(std::span<const std::byte> start, std::uint64_t file_size) {
    Bytes rest = start.subspan(4);
    if (const std::uint32_t version = take_uint32(rest); version != 2) {
        throw Error("is GLB version " + std::to_string(version) + "; Tessera reads version 2");
    }
    const std::uint32_t length = take_uint32(rest);
    check_room(length, file_size, "the whole file");
    return length;
}

Container open_container(std::span<const std::byte> file) {
    using namespace std::string_view_literals;
    constexpr std::size_t file_header_size = 12;
    constexpr std::size_t chunk_header_size = 8;
    if (!as_text(file).starts_with("glTF")) return {as_text(file), {}};

    Bytes rest = file.first(read_glb_length(file, file.size()));
    take_bytes(rest, file_header_size, "the header");

    const Chunk json = take_chunk(rest);
    if (json.type != "JSON") throw Error("the GLB file's first chunk is not JSON");
    while (rest.size() >= chunk_header_size) {
        const Chunk chunk = take_chunk(rest);
        if (chunk.type == "BIN\0"sv) return {as_text(json.data), chunk.data};
    }
    return {as_text(json.data), {}};
}

}  // namespace tessera::gltf
