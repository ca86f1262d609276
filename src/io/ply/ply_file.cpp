#include "io/ply/ply_file.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>

#include "io/limits.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace tessera {
namespace {

static_assert(std::endian::native == std::endian::little);

struct PlyTypeInfo {
    std::string_view name;
    std::string_view sized_name;
    std::size_t bytes;
};

/// In the order of PlyType.
constexpr std::array<PlyTypeInfo, 10> ply_types{{{"char", "int8", 1},
                                                 {"uchar", "uint8", 1},
                                                 {"short", "int16", 2},
                                                 {"ushort", "uint16", 2},
                                                 {"int", "int32", 4},
                                                 {"uint", "uint32", 4},
                                                 {"long", "int64", 8},
                                                 {"ulong", "uint64", 8},
                                                 {"float", "float32", 4},
                                                 {"double", "float64", 8}}};

PlyType ply_type_named(std::string_view name) {
    for (std::size_t i = 0; i < ply_types.size(); ++i) {
        if (is_keyword(name, ply_types[i].name) || is_keyword(name, ply_types[i].sized_name))
            return PlyType(i);
    }
    throw Error("the PLY header has the unknown type " + in_quotes(name));
}

template <class T>
double take_binary(std::string_view& bytes, bool swapped) {
    if (bytes.size() < sizeof(T))
        throw Error("is truncated: it ends before the last element that its header promises");
    std::array<char, sizeof(T)> raw{};
    std::memcpy(raw.data(), bytes.data(), sizeof(T));
    bytes.remove_prefix(sizeof(T));
    if (swapped) std::reverse(raw.begin(), raw.end());
    return double(std::bit_cast<T>(raw));
}

bool is_count(double value) { return value >= 0 && value < 0x1p53 && value == std::floor(value); }

}  // namespace

std::optional<std::size_t> PlyElement::find(std::initializer_list<std::string_view> names, bool list) const {
    for (std::size_t i = 0; i < properties.size(); ++i) {
        const bool is_named = std::find(names.begin(), names.end(), properties[i].name) != names.end();
        if (is_named && properties[i].length_type.has_value() == list) return i;
    }
    return std::nullopt;
}

PlyFile::PlyFile(std::string_view file) : file_(file), rest_(file) {
    if (!is_keyword(take_word(rest_), "ply"))
        throw Error("is not a PLY file: it does not begin with \"ply\"");
    // Binary rows may begin with a line feed, which only the first line can tell from half of a CRLF.
    const bool ends_lines_with_cr = rest_.starts_with('\r') && !rest_.starts_with("\r\n");
    while (true) {
        if (rest_.empty()) throw Error("is truncated: the PLY header has no end_header");
        line_ = take_line(rest_);
        const std::string_view keyword = take_word(line_);
        if (is_keyword(keyword, "end_header")) break;
        declare(lowercase(keyword), line_);
    }
    if (ends_lines_with_cr && rest_.data()[-1] == '\n') rest_ = {rest_.data() - 1, rest_.size() + 1};
    if (!encoding_) throw Error("the PLY header has no format line");
    check_length();
}

/// Lines that are not declarations are passed over, since some exporters write comments without the keyword.
void PlyFile::declare(std::string_view keyword, std::string_view words) {
    const std::string first = lowercase(take_word(words));
    if (keyword == "format") {
        if (first == "ascii") encoding_ = Encoding::text;
        if (first == "binary_little_endian") encoding_ = Encoding::little_endian;
        if (first == "binary_big_endian") encoding_ = Encoding::big_endian;
        if (!encoding_) throw Error("the PLY header has the unknown format " + in_quotes(first));
    } else if (keyword == "element") {
        const double count = parse_number(take_word(words)).value_or(-1);
        if (!is_count(count))
            throw Error("the PLY header has no valid count for the element " + in_quotes(first));
        check_limit(std::uint64_t(count), limits::elements, "rows of " + in_quotes(first));
        check_limit(elements_.size() + 1, limits::ply_declarations, "PLY elements");
        elements_.push_back({first, std::size_t(count), {}});
    } else if (keyword == "property") {
        if (elements_.empty()) throw Error("the PLY header has a property before any element");
        check_limit(elements_.back().properties.size() + 1, limits::ply_declarations, "PLY properties");
        PlyProperty& property = elements_.back().properties.emplace_back();
        if (first == "list") property.length_type = ply_type_named(take_word(words));
        property.type = ply_type_named(first == "list" ? take_word(words) : first);
        property.name = lowercase(take_word(words));
    } else if (keyword == "comment" && first == "texturefile") {
        check_limit(texture_files_.size() + 1, limits::ply_declarations, "PLY textures");
        texture_files_.emplace_back(trimmed(words));
    }
}

void PlyFile::check_length() const {
    std::uint64_t least = 0;
    for (const PlyElement& element : elements_) {
        for (const PlyProperty& property : element.properties) {
            const std::size_t bytes =
                ply_types[std::size_t(property.length_type.value_or(property.type))].bytes;
            least += element.count * (encoding_ == Encoding::text ? 1 : bytes);
        }
    }
    if (least <= rest_.size()) return;
    throw Error("is truncated: its header promises at least " + std::to_string(least) +
                " bytes of data and it holds " + std::to_string(rest_.size()));
}

const PlyRow& PlyFile::next_row(const PlyElement& element) {
    const bool is_text = encoding_ == Encoding::text;
    for (line_ = {}; is_text && line_.empty(); line_ = trimmed(take_line(rest_))) {
        if (rest_.empty())
            throw Error("is truncated: it ends before the last " + in_quotes(element.name) +
                        " that its header promises");
    }
    row_.scalars.resize(element.properties.size());
    row_.lists.resize(element.properties.size());
    for (std::size_t i = 0; i < element.properties.size(); ++i) {
        const PlyProperty& property = element.properties[i];
        if (!property.length_type) {
            row_.scalars[i] = next_value(property.type);
            continue;
        }
        // A list that was declared but never written is empty.
        const double length = is_text && line_.empty() ? 0 : next_value(*property.length_type);
        if (!is_count(length)) fail("a list has an invalid length");
        check_limit(std::uint64_t(length), limits::corners, "items in a list");
        std::vector<double>& list = row_.lists[i];
        list.clear();
        while (list.size() < std::size_t(length)) list.push_back(next_value(property.type));
    }
    if (!line_.empty() && !trimmed(line_).starts_with('#'))
        fail("there are more values than the header declares for " + in_quotes(element.name));
    return row_;
}

double PlyFile::next_value(PlyType type) {
    if (encoding_ == Encoding::text) return next_text_value();
    const bool swapped = encoding_ == Encoding::big_endian;
    switch (type) {
        case PlyType::int8: return take_binary<std::int8_t>(rest_, swapped);
        case PlyType::uint8: return take_binary<std::uint8_t>(rest_, swapped);
        case PlyType::int16: return take_binary<std::int16_t>(rest_, swapped);
        case PlyType::uint16: return take_binary<std::uint16_t>(rest_, swapped);
        case PlyType::int32: return take_binary<std::int32_t>(rest_, swapped);
        case PlyType::uint32: return take_binary<std::uint32_t>(rest_, swapped);
        case PlyType::int64: return take_binary<std::int64_t>(rest_, swapped);
        case PlyType::uint64: return take_binary<std::uint64_t>(rest_, swapped);
        case PlyType::float32: return take_binary<float>(rest_, swapped);
        case PlyType::float64: break;
    }
    return take_binary<double>(rest_, swapped);
}

double PlyFile::next_text_value() {
    const std::string_view word = take_word(line_);
    if (const std::optional<double> number = parse_number(word)) return *number;
    fail(word.empty() ? "the line is short of the values that the header declares"
                      : in_quotes(word) + " is not a number");
}

void PlyFile::fail(const std::string& cause) const {
    if (encoding_ != Encoding::text) throw Error(cause);
    throw Error("line " + std::to_string(line_at(file_, line_.data())) + ": " + cause);
}

}  // namespace tessera
