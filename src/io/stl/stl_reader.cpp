#include "io/stl/stl_reader.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "geometry/large_arrays.hpp"
#include "io/bytes.hpp"
#include "io/chunk_reader.hpp"
#include "io/limits.hpp"
#include "io/numbers.hpp"
#include "io/polygons/model_building.hpp"
#include "io/polygons/welding.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace tessera {
namespace {

// A title and a count; then for each facet a normal, three corners and two attribute bytes.
constexpr std::size_t stl_title_bytes = 80;
constexpr std::size_t stl_header_bytes = 84;
constexpr std::size_t stl_facet_bytes = 50;
/// Vertices are shared only within a chunk, so chunks are large.
constexpr std::size_t stl_chunk_bytes = 2 << 20;

std::uint64_t stated_facets(std::string_view header) {
    return load_unaligned<std::uint32_t>(&header[stl_title_bytes]);
}

/// Facets whose corners index the chunk's own positions.
struct StlChunk {
    Polygons polygons;
    Welder welder;
    std::vector<glm::vec3> welded;
    /// Binary: each facet's attribute bytes, and whether any is set.
    std::vector<std::uint16_t> attributes;
    bool has_attributes = false;
    /// Text: whether the last `solid` or `endsolid` was the former.
    std::optional<bool> ends_in_solid;

    void move_to_end_of(Polygons& all) {
        const auto first = std::uint32_t(all.position_count());
        for (std::uint32_t& corner : polygons.corners) corner += first;
        all.append(polygons);
    }
};

/// The attribute bytes may hold five bits a channel, in one of three conventions:
///
///     program      title                   lowest bits   top bit of a coloured facet
///     VisCAM       anything                blue          set
///     Materialise  COLOR= and a default    red           clear
///     MeshLab      COLOR= and a dummy      red           set
std::vector<Rgba8> facet_colors(std::string_view header, std::span<const std::uint16_t> attributes,
                                std::size_t count) {
    const std::size_t tag = header.substr(0, stl_title_bytes - 4).find("COLOR=");
    const bool is_meshlab = header.starts_with("COLOR=\x7f\x7f\x7f MATERIAL=");
    const bool is_materialise = tag != std::string_view::npos && !is_meshlab;
    const Rgba8 plain =
        is_materialise ? Rgba8(glm::u8vec3(load_unaligned<Rgba8>(&header[tag + 6])), 255) : uncolored_face;
    std::vector<Rgba8> colors(is_materialise ? count : 0, plain);
    for (std::size_t facet = 0; facet < attributes.size(); ++facet) {
        const int bits = attributes[facet];
        if ((bits >= 0x8000) == is_materialise) continue;
        const glm::ivec3 color = (glm::ivec3(bits & 31, bits >> 5 & 31, bits >> 10 & 31) * 255 + 15) / 31;
        colors.resize(count, plain);
        colors[facet] =
            is_materialise || is_meshlab ? Rgba8(color, 255) : Rgba8(color.b, color.g, color.r, 255);
    }
    return colors;
}

std::size_t count_facets(std::string_view header, std::uint64_t file_size, LoadContext& context) {
    if (file_size < stl_header_bytes) throw Error("is truncated: it ends inside the STL header");
    const std::size_t present = (file_size - stl_header_bytes) / stl_facet_bytes;
    const std::size_t stated = stated_facets(header);
    // Programs that stream their output never come back to fill in the count.
    if (stated == 0 || stated == present) return present;
    const std::string mismatch = "its header promises " + std::to_string(stated) +
                                 " triangles and it holds " + std::to_string(present);
    if (holds_whole_facets(file_size)) {
        context.warn(mismatch + ", which are all drawn");
        return present;
    }
    if (stated > present) throw Error("is truncated, or not STL: " + mismatch);
    context.warn("ignored what follows the " + std::to_string(stated) +
                 " triangles that its header promises");
    return stated;
}

void parse_binary_facets(std::string_view bytes, StlChunk& chunk) {
    const std::size_t count = bytes.size() / stl_facet_bytes;
    // Left at its largest between chunks, since growing it again would fill it with zeros.
    chunk.welded.resize(std::max(chunk.welded.size(), 3 * count));
    chunk.polygons.corners.resize(3 * count);
    chunk.attributes.resize(count);
    chunk.welder.reset();
    std::uint32_t vertices = 0;
    int any_attribute = 0;
    for (std::size_t facet = 0; facet < count; ++facet) {
        for (std::size_t i = 0; i < 3; ++i) {
            const auto point =
                load_unaligned<glm::vec3>(&bytes[facet * stl_facet_bytes + (i + 1) * sizeof(glm::vec3)]);
            chunk.polygons.corners[3 * facet + i] = chunk.welder.add(point, chunk.welded.data(), vertices);
        }
        chunk.attributes[facet] = load_unaligned<std::uint16_t>(&bytes[(facet + 1) * stl_facet_bytes - 2]);
        any_attribute |= chunk.attributes[facet];
    }
    chunk.polygons.positions.assign(chunk.welded.data(), chunk.welded.data() + vertices);
    chunk.has_attributes = any_attribute != 0;
}

Polygons parse_binary_stl(const InputFile& file, std::string_view header, LoadContext& context) {
    const std::size_t count = count_facets(header, file.size(), context);
    check_limit(count, limits::elements, "faces");
    Polygons polygons;
    reserve_large(polygons.corners, 3 * count);
    // A closed surface has half as many vertices as triangles.
    reserve_large(polygons.positions, count * 3 / 4);
    std::vector<std::uint16_t> attributes;
    std::size_t facets_left = count;
    ChunkReader(file, stl_header_bytes, stl_chunk_bytes, context)
        .read<StlChunk>(
            [&](const ChunkReader::Window& window, StlChunk&) -> ChunkReader::Length {
                const std::size_t facets = std::min(facets_left, window.bytes.size() / stl_facet_bytes);
                if (facets == 0) return std::nullopt;
                facets_left -= facets;
                return facets * stl_facet_bytes;
            },
            parse_binary_facets,
            [&](StlChunk& chunk) {
                if (chunk.has_attributes) {
                    attributes.resize(count);
                    std::ranges::copy(chunk.attributes, &attributes[polygons.face_count()]);
                }
                chunk.move_to_end_of(polygons);
            });
    polygons.face_colors = facet_colors(header, attributes, count);
    return polygons;
}

/// Cuts after the last `endfacet` that begins a line, which cannot be part of a solid's name.
std::size_t length_of_whole_facets(const ChunkReader::Window& window) {
    if (window.reaches_end) return window.bytes.size();
    constexpr std::string_view keyword = "endfacet";
    for (std::string_view text = window.bytes; !text.empty();) {
        const std::size_t start = text.find_last_of("\r\n") + 1;
        std::string_view line = text.substr(start);
        if (const std::string_view word = take_word(line); is_keyword(word, keyword))
            return std::size_t(word.data() + word.size() - window.bytes.data());
        text = text.substr(0, start == 0 ? 0 : start - 1);
    }
    return 0;
}

void parse_text_facets(std::string_view text, StlChunk& chunk) {
    Polygons& polygons = chunk.polygons;
    polygons.clear();
    chunk.welder.reset();
    chunk.ends_in_solid.reset();
    std::uint32_t vertices = 0;
    std::size_t faces = 0;
    std::size_t open_corners = 0;
    std::string_view rest = text;
    const auto take_coordinate = [&] {
        if (double number = 0; take_plain_number(rest, number)) return number;
        const std::string_view word = take_word(rest);
        if (word.empty()) throw Error("is truncated: it ends inside a facet");
        return require_number(word);
    };
    for (std::string_view word; !(word = take_word(rest)).empty();) {
        if (is_keyword(word, "vertex")) {
            const glm::dvec3 point{take_coordinate(), take_coordinate(), take_coordinate()};
            polygons.precise_positions.resize(vertices + 1);
            polygons.corners.push_back(chunk.welder.add(point, polygons.precise_positions.data(), vertices));
            ++open_corners;
        } else if (is_keyword(word, "endloop") || is_keyword(word, "endfacet") || is_keyword(word, "end")) {
            if (open_corners > 0) polygons.end_face(faces++, std::exchange(open_corners, 0));
            if (is_keyword(word, "end") && is_keyword(take_word(rest), "solid")) chunk.ends_in_solid = false;
        } else if (is_keyword(word, "solid") || is_keyword(word, "endsolid")) {
            chunk.ends_in_solid = is_keyword(word, "solid");
            // The name may be any word, even "vertex"; but a few programs write a solid on one line.
            constexpr std::size_t longest_name = 256;
            std::string_view start = rest.substr(0, longest_name);
            const std::string name = lowercase(take_line(start));
            if (name.find("facet normal") == std::string::npos) rest.remove_prefix(name.size());
        }
    }
    if (open_corners > 0) throw Error("is truncated: it ends inside a facet");
    polygons.precise_positions.resize(vertices);
}

Polygons parse_text_stl(const InputFile& file, LoadContext& context) {
    Polygons polygons;
    bool in_solid = false;
    ChunkReader(file, text_start(file), stl_chunk_bytes, context)
        .read<StlChunk>(
            [](const ChunkReader::Window& window, StlChunk&) { return length_of_whole_facets(window); },
            parse_text_facets,
            [&](StlChunk& chunk) {
                in_solid = chunk.ends_in_solid.value_or(in_solid);
                chunk.move_to_end_of(polygons);
            });
    if (in_solid) context.warn("has no `endsolid`, and may be truncated");
    return polygons;
}

}  // namespace

bool holds_whole_facets(std::uint64_t file_size) {
    return file_size > stl_header_bytes && (file_size - stl_header_bytes) % stl_facet_bytes == 0;
}

/// Many binary files begin with "solid" as text ones do, so that word decides nothing.
bool is_binary_stl(std::string_view start, std::uint64_t file_size) {
    const bool is_whole = holds_whole_facets(file_size);
    if (is_whole && file_size == stl_header_bytes + stated_facets(start) * stl_facet_bytes) return true;
    if (is_utf16(start)) return false;
    // Any count below 2^24 has a zero byte, and so has nearly every facet.
    return start.substr(0, stl_header_bytes + (is_whole ? stl_facet_bytes : 0)).find('\0') !=
           std::string_view::npos;
}

Model read_stl(InputFile file, LoadContext& context) {
    std::string buffer;
    const std::string_view start = file.read(0, stl_header_bytes + stl_facet_bytes, buffer);
    Polygons polygons = is_binary_stl(start, file.size()) ? parse_binary_stl(file, start, context)
                                                          : parse_text_stl(as_utf8(std::move(file)), context);
    if (polygons.corners.empty()) throw Error("holds nothing to draw: it has no STL facets");
    const Material material = plain_material(polygons);
    polygons.runs.push_back({.end = polygons.face_count(), .has_face_colors = polygons.has_colors()});
    return build_model({.polygons = std::move(polygons),
                        .load_materials = [&] { return std::vector{material}; },
                        .faceted = Faceted::yes},
                       context);
}

}  // namespace tessera
