#include "io/ply/ply_header.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "io/limits.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace tessera {
namespace {

/// In the order of PlyType.
constexpr std::array<std::array<std::string_view, 2>, 10> ply_type_names{{{"char", "int8"},
                                                                          {"uchar", "uint8"},
                                                                          {"short", "int16"},
                                                                          {"ushort", "uint16"},
                                                                          {"int", "int32"},
                                                                          {"uint", "uint32"},
                                                                          {"long", "int64"},
                                                                          {"ulong", "uint64"},
                                                                          {"float", "float32"},
                                                                          {"double", "float64"}}};

PlyType ply_type_named(std::string_view name) {
    for (std::size_t i = 0; i < ply_type_names.size(); ++i) {
        if (std::ranges::count(ply_type_names[i], lowercase(name)) > 0) return PlyType(i);
    }
    throw Error("the PLY header has the unknown type " + in_quotes(name));
}

PlyEncoding ply_encoding_named(std::string_view name) {
    if (name == "ascii") return PlyEncoding::text;
    if (name == "binary_little_endian") return PlyEncoding::little_endian;
    if (name == "binary_big_endian") return PlyEncoding::big_endian;
    throw Error("the PLY header has the unknown format " + in_quotes(name));
}

/// Lines that are not declarations are passed over, since some exporters write comments without the keyword.
void declare(PlyHeader& header, std::string_view keyword, std::string_view words) {
    std::vector<PlyElement>& elements = header.elements;
    const std::string first = lowercase(take_word(words));
    if (keyword == "format") {
        header.encoding = ply_encoding_named(first);
    } else if (keyword == "element") {
        const double count = parse_number(take_word(words)).value_or(-1);
        if (!is_count(count))
            throw Error("the PLY header has no valid count for the element " + in_quotes(first));
        check_limit(std::uint64_t(count), limits::elements, "rows of " + in_quotes(first));
        check_limit(elements.size() + 1, limits::ply_declarations, "PLY elements");
        elements.push_back({first, std::size_t(count), {}});
    } else if (keyword == "property") {
        if (elements.empty()) throw Error("the PLY header has a property before any element");
        check_limit(elements.back().properties.size() + 1, limits::ply_declarations, "PLY properties");
        PlyProperty& property = elements.back().properties.emplace_back();
        if (first == "list") property.length_type = ply_type_named(take_word(words));
        property.type = ply_type_named(first == "list" ? take_word(words) : first);
        property.name = lowercase(take_word(words));
    } else if (keyword == "comment" && first == "texturefile") {
        check_limit(header.texture_files.size() + 1, limits::ply_declarations, "PLY textures");
        header.texture_files.emplace_back(trimmed(words));
    }
}

/// Nothing if `start` does not hold all of it.
std::optional<PlyHeader> parse_ply_header(std::string_view start, bool is_whole_file) {
    std::string_view rest = without_utf8_mark(start);
    if (!is_keyword(take_word(rest), "ply")) throw Error("is not a PLY file: it does not begin with \"ply\"");
    // If lines end in CR alone, a line feed after end_header is the first byte of the binary rows, and not
    // half
    // of a CRLF. The first line shows which kind of ending the file has.
    const bool ends_lines_with_cr = rest.starts_with('\r') && !rest.starts_with("\r\n");
    PlyHeader header;
    bool has_format = false;
    while (true) {
        if (rest.empty()) return std::nullopt;
        std::string_view line = take_line(rest);
        if (rest.empty() && !is_whole_file) return std::nullopt;
        // Such a declaration would pass for a comment, and the rows would then be misread.
        const bool has_no_break_space = line.find("\xC2\xA0") != std::string_view::npos;
        const std::string keyword = lowercase(take_word(line));
        if (has_no_break_space && (keyword.starts_with("element") || keyword.starts_with("property")))
            throw Error("line " + std::to_string(line_at(start, line.data())) +
                        ": the PLY header has a no-break space; make it a plain one");
        if (keyword == "end_header") break;
        has_format |= keyword == "format";
        declare(header, keyword, line);
    }
    if (!has_format) throw Error("the PLY header has no format line");
    header.end = start.size() - rest.size() - (ends_lines_with_cr && rest.data()[-1] == '\n' ? 1 : 0);
    return header;
}

void check_ply_length(const PlyHeader& header, std::uint64_t present) {
    std::uint64_t least = 0;
    for (const PlyElement& element : header.elements) {
        for (const PlyProperty& property : element.properties) {
            least += element.count * (header.encoding == PlyEncoding::text
                                          ? 1
                                          : size_of(property.length_type.value_or(property.type)));
        }
    }
    if (least <= present) return;
    throw Error("is truncated: its header promises at least " + std::to_string(least) +
                " bytes of data and it holds " + std::to_string(present));
}

}  // namespace

std::optional<std::size_t> PlyElement::find(std::initializer_list<std::string_view> names, bool list) const {
    for (std::size_t i = 0; i < properties.size(); ++i) {
        const bool is_named = std::find(names.begin(), names.end(), properties[i].name) != names.end();
        if (is_named && properties[i].length_type.has_value() == list) return i;
    }
    return std::nullopt;
}

PlyHeader read_ply_header(const InputFile& file) {
    std::string buffer;
    for (std::size_t length = 1 << 12;; length *= 4) {
        const bool is_whole_file = length >= file.size();
        if (std::optional<PlyHeader> header = parse_ply_header(file.read(0, length, buffer), is_whole_file)) {
            check_ply_length(*header, file.size() - header->end);
            return std::move(*header);
        }
        if (is_whole_file) throw Error("is truncated: the PLY header has no end_header");
        check_limit(length + 1, limits::ply_header_bytes, "bytes of PLY header");
    }
}

}  // namespace tessera
