#include "io/obj/mtl_parser.hpp"

#include <cmath>
#include <span>
#include <tuple>
#include <utility>

#include "io/limits.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace tessera {
namespace {

template <class Value>
using MtlKey = std::pair<std::string_view, Value MtlEntry::*>;

constexpr MtlKey<std::optional<glm::vec3>> color_keys[] = {
    {"kd", &MtlEntry::diffuse}, {"ks", &MtlEntry::specular}, {"ke", &MtlEntry::emission}};

constexpr MtlKey<std::optional<float>> scalar_keys[] = {
    {"ns", &MtlEntry::shininess},     {"illum", &MtlEntry::illumination},
    {"d", &MtlEntry::dissolve},       {"tr", &MtlEntry::transparency},
    {"pr", &MtlEntry::roughness},     {"pm", &MtlEntry::metallic},
    {"pc", &MtlEntry::clearcoat},     {"pcr", &MtlEntry::clearcoat_roughness},
    {"aniso", &MtlEntry::anisotropy}, {"anisor", &MtlEntry::anisotropy_turns}};

constexpr MtlKey<MtlMap> map_keys[] = {
    {"map_kd", &MtlEntry::diffuse_map},       {"map_ks", &MtlEntry::specular_map},
    {"map_ke", &MtlEntry::emission_map},      {"map_d", &MtlEntry::dissolve_map},
    {"map_opacity", &MtlEntry::dissolve_map}, {"bump", &MtlEntry::bump_map},
    {"map_bump", &MtlEntry::bump_map},        {"norm", &MtlEntry::normal_map},
    {"map_norm", &MtlEntry::normal_map},      {"map_kn", &MtlEntry::normal_map},
    {"map_normal", &MtlEntry::normal_map},    {"map_pr", &MtlEntry::roughness_map},
    {"map_pm", &MtlEntry::metallic_map},      {"map_ns", &MtlEntry::shininess_map}};

/// Takes numbers from the front of `text` while there are some and `values` has room. Returns how many.
std::size_t take_numbers(std::string_view& text, std::span<float> values) {
    std::size_t count = 0;
    for (std::string_view rest = text; count < values.size(); text = rest) {
        std::string_view word = take_word(rest);
        word = word.substr(0, word.find('#'));
        if (word.ends_with(',')) word.remove_suffix(1);
        const std::optional<double> value = parse_number(word);
        if (!value || !(std::abs(*value) < 1e30)) break;
        values[count++] = float(*value);
    }
    return count;
}

/// Takes one option, such as "-s 2 2 1", from the front of `text`, if it begins with one.
bool take_map_option(std::string_view& text, MtlMap& map) {
    std::string_view rest = text;
    const std::string option = lowercase(take_word(rest));
    float values[3] = {};
    if (option == "-s" || option == "-o" || option == "-t" || option == "-mm") {
        if (option == "-s") std::fill_n(values, 3, 1.0f);
        if (option == "-mm") values[1] = 1;
        take_numbers(rest, values);
        if (option == "-s") map.placement.scale = {values[0], values[1]};
        if (option == "-o") map.placement.offset = {values[0], values[1]};
        if (option == "-mm") std::tie(map.base, map.gain) = std::pair(values[0], values[1]);
    } else if (option == "-bm") {
        take_numbers(rest, {&map.bump_scale, 1});
    } else if (option == "-clamp") {
        map.placement.clamp = is_keyword(take_word(rest), "on");
    } else if (option == "-imfchan") {
        const std::string_view channel = take_word(rest);
        map.channel = channel.empty() ? '\0' : to_lower(channel[0]);
    } else if (option == "-blendu" || option == "-blendv" || option == "-boost" || option == "-cc" ||
               option == "-texres" || option == "-type" || option == "-colorspace") {
        take_word(rest);
    } else {
        return false;
    }
    text = rest;
    return true;
}

MtlMap parse_map(std::string_view text) {
    MtlMap map;
    // A hash starts a comment only after the file's extension. Before that, it is part of the name.
    if (const std::string_view bare = without_comment(text); bare.find('.') != std::string_view::npos)
        text = bare;
    const char* name_begin = nullptr;
    const char* name_end = nullptr;
    // Options may stand on either side of the name, which may have spaces.
    while (!(text = trimmed(text)).empty()) {
        if (take_map_option(text, map)) continue;
        if (name_begin == nullptr && text.starts_with('#') && without_comment(text).empty()) break;
        if (name_begin == nullptr) name_begin = text.data();
        take_word(text);
        name_end = text.data();
    }
    map.file = without_quotes({name_begin, std::size_t(name_end - name_begin)});
    return map;
}

bool names_a_map(std::string_view keyword) {
    const auto matches = [&](std::string_view key) { return is_keyword(keyword, key); };
    return is_keyword(keyword.substr(0, 4), "map_") || matches("bump") || matches("norm") ||
           matches("disp") || matches("decal") || matches("refl");
}

/// False if the value cannot be read. Keys that Tessera has no use for are passed over.
bool apply_statement(MtlEntry& entry, std::string_view keyword, std::string_view value) {
    for (const auto& [key, member] : color_keys) {
        if (!is_keyword(keyword, key)) continue;
        float rgb[3] = {};
        const std::size_t count = take_numbers(value, rgb);
        const bool is_grey = count == 1 && without_comment(value).empty();
        if (count != 3 && !is_grey) return false;
        entry.*member = glm::max(is_grey ? glm::vec3(rgb[0]) : glm::vec3(rgb[0], rgb[1], rgb[2]), 0.0f);
    }
    for (const auto& [key, member] : scalar_keys) {
        if (!is_keyword(keyword, key)) continue;
        if (value.starts_with("-halo")) take_word(value);
        float number = 0;
        if (take_numbers(value, {&number, 1}) == 0) return false;
        entry.*member = number;
    }
    for (const auto& [key, member] : map_keys) {
        if (is_keyword(keyword, key)) entry.*member = parse_map(value);
    }
    if (names_a_map(keyword)) entry.image_files.push_back(parse_map(value).file);
    return true;
}

/// The next line, with any that it wraps on to.
std::string take_statement(std::string_view& text) {
    std::string statement;
    while (true) {
        const std::string_view line = trimmed(without_utf8_mark(take_line(text)));
        statement += line;
        // Exporters write a bare folder, backslash and all, for a map that has no image.
        const bool names_a_folder =
            line.size() > 1 && !is_blank(line[line.size() - 2]) && is_keyword(line.substr(0, 4), "map_");
        if (!line.ends_with('\\') || names_a_folder || line.find('#') != std::string_view::npos)
            return statement;
        statement.back() = ' ';
    }
}

}  // namespace

std::vector<MtlEntry> parse_mtl(std::string_view text, const std::filesystem::path& file,
                                LoadContext& context) {
    std::vector<MtlEntry> entries;
    bool warned = false;
    for (std::string_view rest = text; !rest.empty();) {
        const char* const place = rest.data();
        const std::string statement = take_statement(rest);
        std::string_view value = statement;
        const std::string_view keyword = take_word(value);
        value = trimmed(value);
        if (is_keyword(keyword, "newmtl")) {
            check_limit(entries.size() + 1, limits::materials, "materials");
            entries.push_back({std::string(value), file.parent_path()});
            entries.back().is_from_blender = text.starts_with("# Blender");
        } else if (!entries.empty() && !apply_statement(entries.back(), keyword, value) &&
                   !std::exchange(warned, true)) {
            context.warn(in_quotes(file.filename().string()) + ", line " +
                         std::to_string(line_at(text, place)) + ": cannot read the value in " +
                         in_quotes(statement));
        }
    }
    return entries;
}

std::string_view without_comment(std::string_view name) {
    for (std::size_t at = name.find('#'); at != std::string_view::npos; at = name.find('#', at + 1)) {
        const bool has_more = at + 1 < name.size();
        const bool is_comment = at == 0 ? !has_more || is_blank(name[1])
                                        : is_blank(name[at - 1]) && !(has_more && is_digit(name[at + 1]));
        if (is_comment) return trimmed(name.substr(0, at));
    }
    return trimmed(name);
}

std::string_view without_quotes(std::string_view name) {
    const bool is_quoted =
        name.size() >= 2 && name.front() == name.back() && (name[0] == '"' || name[0] == '\'');
    return is_quoted ? name.substr(1, name.size() - 2) : name;
}

}  // namespace tessera
