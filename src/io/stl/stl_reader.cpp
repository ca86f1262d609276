#include "io/stl/stl_reader.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <optional>
#include <utility>

#include "io/files.hpp"
#include "io/limits.hpp"
#include "io/parallel.hpp"
#include "io/polygons/polygons.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace tessera {
namespace {

static_assert(std::endian::native == std::endian::little);

// A title and a count; then for each facet a normal, three corners and two spare bytes.
constexpr std::size_t stl_title_bytes = 80;
constexpr std::size_t stl_header_bytes = 84;
constexpr std::size_t stl_facet_bytes = 50;

template <class T>
T stl_value(std::string_view file, std::size_t offset) {
    T value;
    std::memcpy(&value, file.data() + offset, sizeof value);
    return value;
}

std::uint64_t stated_facets(std::string_view file) { return stl_value<std::uint32_t>(file, stl_title_bytes); }

/// The spare bytes may hold five bits a channel. Materialise's files, which say COLOR= in the title, put red
/// lowest and clear the top bit to use it. VisCAM's put blue lowest and set the top bit.
std::vector<glm::vec4> read_facet_colors(std::string_view file, std::size_t count) {
    const std::size_t tag = file.substr(0, stl_title_bytes).find("COLOR=");
    const bool is_materialise = tag != std::string_view::npos;
    const glm::vec4 base = is_materialise ? glm::vec4(glm::vec3(stl_value<Rgba8>(file, tag + 6)) / 255.0f, 1)
                                          : glm::vec4(0.9f, 0.9f, 0.9f, 1);
    const auto spare = [&](std::size_t facet) {
        return stl_value<std::uint16_t>(file, stl_header_bytes + (facet + 1) * stl_facet_bytes - 2);
    };
    std::vector<glm::vec4> colors;
    if (is_materialise) colors.assign(count, base);
    bool all_blank = true;
    for (std::size_t facet = 0; facet < count && all_blank; ++facet) all_blank = spare(facet) == 0;
    for (std::size_t facet = 0; facet < count && !all_blank; ++facet) {
        const int bits = spare(facet);
        if ((bits >= 0x8000) == is_materialise) continue;
        const glm::vec3 color = glm::vec3(bits & 31, bits >> 5 & 31, bits >> 10 & 31) / 31.0f;
        colors.resize(count, base);
        colors[facet] = is_materialise ? glm::vec4(color, 1) : glm::vec4(color.b, color.g, color.r, 1);
    }
    return colors;
}

Polygons parse_binary_stl(std::string_view file, LoadContext& context) {
    if (file.size() < stl_header_bytes) throw Error("is truncated: it ends inside the STL header");
    const std::size_t present = (file.size() - stl_header_bytes) / stl_facet_bytes;
    std::size_t count = stated_facets(file);
    if (count > present) {
        throw Error("is truncated, or not STL: its header promises " + std::to_string(count) +
                    " triangles and it holds " + std::to_string(present));
    }
    // Programs that stream their output never come back to fill in the count.
    if (count == 0) count = present;
    if (count < present)
        context.warn("ignored what follows the " + std::to_string(count) +
                     " triangles that its header promises");
    check_limit(3 * count, limits::elements, "vertices");

    Polygons polygons;
    polygons.positions.resize(3 * count);
    polygons.corners.resize(3 * count);
    polygons.face_starts.resize(count + 1);
    run_ranges(count, [&](std::size_t begin, std::size_t end) {
        for (std::size_t facet = begin; facet < end; ++facet) {
            for (std::size_t i = 0; i < 3; ++i) {
                const std::size_t offset =
                    stl_header_bytes + facet * stl_facet_bytes + (i + 1) * sizeof(glm::vec3);
                polygons.positions[3 * facet + i] = stl_value<glm::vec3>(file, offset);
                polygons.corners[3 * facet + i].position = std::uint32_t(3 * facet + i);
            }
            polygons.face_starts[facet + 1] = std::uint32_t(3 * (facet + 1));
        }
    });
    polygons.face_colors = read_facet_colors(file, count);
    return polygons;
}

Polygons parse_text_stl(std::string_view text, LoadContext& context) {
    Polygons polygons;
    bool in_solid = false;
    std::string_view rest = text;
    for (std::string_view word; !(word = take_word(rest)).empty();) {
        if (is_keyword(word, "vertex")) {
            check_limit(polygons.positions.size() + 1, limits::elements, "vertices");
            polygons.corners.push_back({std::uint32_t(polygons.positions.size())});
            glm::dvec3& position = polygons.positions.emplace_back();
            for (int axis = 0; axis < 3; ++axis) {
                word = take_word(rest);
                const std::optional<double> number = parse_number(word);
                if (word.empty()) break;
                if (!number)
                    throw Error("line " + std::to_string(line_at(text, word.data())) + ": " +
                                in_quotes(word) + " is not a number");
                position[axis] = *number;
            }
        } else if (is_keyword(word, "endloop") || is_keyword(word, "endfacet") || is_keyword(word, "end")) {
            if (polygons.corners.size() > polygons.face_starts.back()) polygons.end_face();
            if (is_keyword(word, "end")) in_solid &= !is_keyword(take_word(rest), "solid");
        } else if (is_keyword(word, "solid") || is_keyword(word, "endsolid")) {
            in_solid = is_keyword(word, "solid");
            // The name may be any word, even "vertex"; but a few programs write a solid on one line.
            constexpr std::size_t longest_name = 256;
            std::string_view start = rest.substr(0, longest_name);
            const std::string name = lowercase(take_line(start));
            if (name.find("facet normal") == std::string::npos) rest.remove_prefix(name.size());
        }
    }
    if (polygons.corners.size() > polygons.face_starts.back())
        throw Error("is truncated: it ends inside a facet");
    if (polygons.corners.empty()) throw Error("holds nothing to draw: it has no STL facets");
    if (in_solid) context.warn("has no `endsolid`, and may be truncated");
    return polygons;
}

Polygons parse_stl(std::vector<std::byte> bytes, LoadContext& context) {
    if (is_binary_stl(as_text(bytes), bytes.size())) return parse_binary_stl(as_text(bytes), context);
    return parse_text_stl(decode_text(bytes), context);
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

Model read_stl(std::vector<std::byte> bytes, LoadContext& context) {
    Polygons polygons = parse_stl(std::move(bytes), context);
    context.progress(0.4f);
    polygons.runs.push_back({0, polygons.face_count(), Topology::triangles, 0, FaceRun::flat});
    Material material;
    if (!polygons.face_colors.empty()) material.albedo = glm::vec3(1);
    Model model = build_model(std::move(polygons), context);
    model.materials.push_back(std::move(material));
    return model;
}

}  // namespace tessera
