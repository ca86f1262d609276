#include "io/obj/obj_chunk.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <optional>

#include <tessera/error.hpp>

#include "io/text.hpp"
#include "io/text_file.hpp"

namespace tessera {
namespace {

/// Statements that do not change the picture.
constexpr std::array<std::string_view, 16> silent_statements{
    "o",      "g",      "mg",       "vp",       "vw",         "t",         "lod",   "bevel",
    "usemap", "maplib", "c_interp", "d_interp", "shadow_obj", "trace_obj", "ctech", "stech"};
constexpr std::array<std::string_view, 6> free_form_statements{"cstype", "deg",  "curv",
                                                               "curv2",  "surf", "parm"};

/// The first CR or LF, or `end`.
char* find_line_end(char* at, char* end) {
    // In windows, so that a file with only one kind of line end is not searched to its end for the other.
    constexpr std::ptrdiff_t window = 256;
    while (at != end) {
        char* const stop = at + std::min(window, end - at);
        auto* const feed = static_cast<char*>(std::memchr(at, '\n', std::size_t(stop - at)));
        auto* const carriage =
            static_cast<char*>(std::memchr(at, '\r', std::size_t((feed != nullptr ? feed : stop) - at)));
        if (carriage != nullptr) return carriage;
        if (feed != nullptr) return feed;
        at = stop;
    }
    return end;
}

char* next_line(char* line_end, const char* end) {
    if (line_end != end && *line_end == '\r') ++line_end;
    if (line_end != end && *line_end == '\n') ++line_end;
    return line_end;
}

/// The backslash that carries a line on to the next, or null.
char* find_wrap(const char* begin, char* line_end) {
    while (line_end != begin && is_blank(line_end[-1])) --line_end;
    return line_end != begin && line_end[-1] == '\\' ? line_end - 1 : nullptr;
}

/// One statement's words, mended as they are read. Faults throw Error.
class ObjLine {
public:
    ObjLine(char* begin, char* end) : at_(begin), end_(end) {}

    /// Moves to the next word, if there is one before a comment.
    bool has_word() {
        for (; at_ != end_ && is_blank(*at_); ++at_) *at_ = ' ';
        if (at_ != end_ && *at_ == '#') blank_to(end_);
        return at_ != end_;
    }

    /// In lower case.
    std::span<char> keyword() {
        // Files that were joined end to end have a mark at each seam.
        if (rest().starts_with(utf8_mark)) blank_to(at_ + utf8_mark.size());
        for (; at_ != end_ && is_blank(*at_); ++at_) *at_ = ' ';
        char* const begin = at_;
        for (; at_ != end_ && !is_blank(*at_); ++at_) *at_ = to_lower(*at_);
        return {begin, at_};
    }

    [[nodiscard]] std::string_view rest() const { return {at_, std::size_t(end_ - at_)}; }

    /// One that is not finite is rewritten as 0, since tinyobjloader has no word for it, and clears `finite`.
    std::string_view number(bool& finite) {
        char* const begin = at_;
        skip_sign();
        std::ptrdiff_t digits = skip_digits();
        if (skip('.')) digits += skip_digits();
        if (digits == 0 || !at_word_end()) mend_number(begin, finite);
        return {begin, std::size_t(at_ - begin)};
    }

    /// position, position/uv, position//normal or position/uv/normal.
    void corner() {
        char* const begin = at_;
        bool valid = skip_index() > 0;
        for (int slash = 0; slash < 2 && skip('/'); ++slash) valid &= skip_index() >= 0;
        if (valid && (at_word_end() || *at_ == '#')) {
            // After "1//", tinyobjloader would read on into the next corner.
            for (char* last = at_ - 1; !is_digit(*last); --last) *last = ' ';
            return;
        }
        at_ = begin;
        std::string_view words = rest();
        throw Error(in_quotes(take_word(words)) + " is not a valid vertex index");
    }

private:
    void mend_number(char* begin, bool& finite) {
        while (!at_word_end()) ++at_;
        char* end = std::find(begin, at_, '#');
        // A hash after the point is part of 1.#INF; any other begins a comment.
        if (end != at_ && (end[-1] == '.' || end[-1] == ',')) end = at_;
        at_ = end;
        if (end - begin > 1 && end[-1] == ',') *--end = ' ';
        const std::string_view word(begin, std::size_t(end - begin));
        const std::optional<double> value = parse_number(word);
        if (!value) throw Error(in_quotes(word) + " is not a number");
        std::replace(begin, end, ',', '.');
        finite &= std::isfinite(*value);
        // Zero is rewritten too: it may have an exponent that would overflow tinyobjloader's.
        if (!std::isfinite(*value) || *value == 0) {
            std::fill(begin, end, ' ');
            *begin = '0';
        }
    }

    /// The number of digits, or -1 for more than an int can hold.
    std::ptrdiff_t skip_index() {
        constexpr std::ptrdiff_t most_digits = 9;
        skip_sign();
        const std::ptrdiff_t digits = skip_digits();
        return digits <= most_digits ? digits : -1;
    }

    std::ptrdiff_t skip_digits() {
        char* const begin = at_;
        char* stop = begin;
        while (stop != end_ && is_digit(*stop)) ++stop;
        at_ = stop;
        return stop - begin;
    }

    void skip_sign() {
        if (!skip('-')) skip('+');
    }

    bool skip(char wanted) {
        if (at_ == end_ || *at_ != wanted) return false;
        ++at_;
        return true;
    }

    [[nodiscard]] bool at_word_end() const { return at_ == end_ || is_blank(*at_); }

    void blank_to(char* stop) {
        std::fill(at_, stop, ' ');
        at_ = stop;
    }

    char* at_;
    char* end_;
};

class ObjNormalizer {
public:
    explicit ObjNormalizer(ObjChunk& chunk) : chunk_(chunk), counts_(chunk.counts) {}

    void statement(ObjLine line) {
        const std::span<char> letters = line.keyword();
        const std::string_view keyword(letters.data(), letters.size());
        if (keyword.empty() || keyword[0] == '#') return;
        if (keyword == "v") {
            position(line);
        } else if (keyword == "vt") {
            numbers(line, 1);
            ++counts_.uvs;
        } else if (keyword == "vn") {
            if (!numbers(line, 3).finite) chunk_.non_finite_normals.push_back(counts_.normals);
            ++counts_.normals;
        } else if ((keyword == "f" || keyword == "l" || keyword == "p") && line.has_word()) {
            face(line, keyword == "f"   ? Topology::triangles
                       : keyword == "l" ? Topology::lines
                                        : Topology::points);
            letters[0] = 'f';
        } else {
            other(keyword, trimmed(line.rest()));
            letters[0] = '#';
        }
    }

private:
    struct Numbers {
        std::array<std::string_view, 6> words;
        std::size_t count = 0;
        /// Whether the first three are.
        bool finite = true;
    };

    static Numbers numbers(ObjLine& line, std::size_t needed) {
        Numbers found;
        for (bool finite = true; line.has_word(); ++found.count) {
            const std::string_view word = line.number(finite);
            if (found.count < found.words.size()) found.words[found.count] = word;
            if (found.count < 3) found.finite = finite;
        }
        if (found.count >= needed) return found;
        throw Error("a vertex has " + std::to_string(found.count) + " of its " + std::to_string(needed) +
                    " coordinates; the file may be truncated");
    }

    void position(ObjLine& line) {
        const Numbers found = numbers(line, 3);
        if (!found.finite) chunk_.non_finite_positions.push_back(counts_.positions);
        // A fourth number alone is a weight for curves.
        if (found.count >= 6) {
            chunk_.colors.resize(counts_.positions + 1, glm::vec3(-1));
            for (int i = 0; i < 3; ++i) {
                const double value = parse_number(trimmed(found.words[3 + i])).value_or(0);
                chunk_.colors.back()[i] = float(std::clamp(value, 0.0, 255.0));
            }
        }
        ++counts_.positions;
    }

    void face(ObjLine& line, Topology topology) {
        if (counts_.faces == 0 || topology != topology_)
            chunk_.switches.push_back({ObjSwitch::Kind::topology, counts_.faces, {}, topology});
        topology_ = topology;
        for (; line.has_word(); ++counts_.corners) line.corner();
        ++counts_.faces;
    }

    void other(std::string_view keyword, std::string_view argument) {
        const auto is_among = [&](const auto& list) {
            return std::find(list.begin(), list.end(), keyword) != list.end();
        };
        if (keyword == "usemtl") {
            chunk_.switches.push_back({ObjSwitch::Kind::material, counts_.faces, argument});
        } else if (keyword == "s") {
            chunk_.switches.push_back({ObjSwitch::Kind::smoothing, counts_.faces, take_word(argument)});
        } else if (keyword == "mtllib") {
            chunk_.libraries.push_back(argument);
        } else if (chunk_.warning.place == nullptr && !is_among(silent_statements)) {
            chunk_.warning = {keyword.data(),
                              is_among(free_form_statements)
                                  ? "free-form curves and surfaces are not drawn; export them as polygons"
                                  : "ignored the statement " + in_quotes(keyword)};
        }
    }

    ObjChunk& chunk_;
    ObjCounts& counts_;
    Topology topology_ = Topology::triangles;
};

}  // namespace

std::vector<ObjChunk> split_obj(std::span<char> text) {
    constexpr std::ptrdiff_t chunk_bytes = 1 << 17;
    std::vector<ObjChunk> chunks;
    char* const end = text.data() + text.size();
    for (char* begin = text.data(); begin != end;) {
        // The line that the cut falls in is skipped, since its start and so its wrap may lie before the cut.
        char* cut = next_line(find_line_end(begin + std::min(chunk_bytes, end - begin), end), end);
        for (bool wraps = true; wraps && cut != end;) {
            char* const line_end = find_line_end(cut, end);
            wraps = find_wrap(cut, line_end) != nullptr;
            cut = next_line(line_end, end);
        }
        chunks.emplace_back().text = {begin, cut};
        begin = cut;
    }
    return chunks;
}

void normalize_obj(ObjChunk& chunk) {
    ObjNormalizer normalizer(chunk);
    char* const end = chunk.text.data() + chunk.text.size();
    for (char* begin = chunk.text.data(); begin != end;) {
        char* line_end = find_line_end(begin, end);
        for (char* piece = begin; char* const wrap = find_wrap(piece, line_end);) {
            // A comment may end in a Windows folder name.
            if (std::find(piece, wrap, '#') != wrap) break;
            piece = next_line(line_end, end);
            std::fill(wrap, piece, ' ');
            chunk.joins.push_back(wrap);
            line_end = find_line_end(piece, end);
        }
        try {
            normalizer.statement({begin, line_end});
        } catch (const Error& error) {
            chunk.error = {begin, error.what()};
            return;
        }
        begin = next_line(line_end, end);
    }
}

std::string describe_fault(std::span<const ObjChunk> chunks, const ObjFault& fault) {
    const char* const begin = chunks.front().text.data();
    std::size_t line = line_at({begin, std::size_t(fault.place - begin)}, fault.place);
    for (const ObjChunk& chunk : chunks) {
        line += std::size_t(std::lower_bound(chunk.joins.begin(), chunk.joins.end(), fault.place) -
                            chunk.joins.begin());
    }
    return "line " + std::to_string(line) + ": " + fault.cause;
}

}  // namespace tessera
