#include "io/obj/obj_chunk.hpp"

#include <algorithm>
#include <cmath>

#include "io/chunk_reader.hpp"
#include "io/numbers.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace tessera {
namespace {

/// Statements that do not change the picture.
constexpr std::array<std::string_view, 14> silent_statements{
    "mg",     "vp",       "vw",       "t",          "lod",       "bevel", "usemap",
    "maplib", "c_interp", "d_interp", "shadow_obj", "trace_obj", "ctech", "stech"};
constexpr std::array<std::string_view, 6> free_form_statements{"cstype", "deg",  "curv",
                                                               "curv2",  "surf", "parm"};
constexpr std::pair<std::string_view, ObjStatement::Kind> named_statements[] = {
    {"usemtl", ObjStatement::Kind::material},
    {"s", ObjStatement::Kind::smoothing},
    {"g", ObjStatement::Kind::group},
    {"o", ObjStatement::Kind::object},
    {"mtllib", ObjStatement::Kind::library}};

constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }

/// False if it has more digits than an int is sure to hold.
[[gnu::always_inline]] inline bool take_index(std::string_view& text, int& value) {
    constexpr std::size_t most_digits = 9;
    const bool is_negative = !text.empty() && text[0] == '-';
    if (is_negative || (!text.empty() && text[0] == '+')) text.remove_prefix(1);
    std::size_t digits = 0;
    unsigned magnitude = 0;
    for (; digits < text.size() && is_digit(text[digits]); ++digits)
        magnitude = magnitude * 10 + unsigned(text[digits] - '0');
    text.remove_prefix(digits);
    value = int(is_negative ? -magnitude : magnitude);
    return digits <= most_digits;
}

/// Reads the words of one statement after another. A backslash at the end of a line is a blank.
class ObjScanner {
public:
    explicit ObjScanner(std::string_view text) : rest_(text) {}

    [[nodiscard]] const char* place() const { return rest_.data(); }

    /// Skips what is left of the line, and returns the next statement's first word; empty at the end.
    std::string_view next_keyword() {
        if (!std::exchange(at_start_, false)) take_line(rest_);
        for (; !rest_.empty(); take_line(rest_)) {
            // Files that were joined end to end have a mark at each seam.
            rest_ = without_utf8_mark(rest_);
            if (has_word()) return word();
        }
        return {};
    }

    /// Moves to the statement's next word, if there is one before a comment.
    bool has_word() {
        while (!rest_.empty()) {
            const char c = rest_[0];
            if (is_line_end(c) || c == '#') return false;
            if (is_blank(c)) {
                rest_.remove_prefix(1);
            } else if (at_wrap()) {
                take_line(rest_);
            } else {
                return true;
            }
        }
        return false;
    }

    double number() {
        if (double value = 0; take_plain_number(rest_, value)) return value;
        const std::string_view start = rest_;
        std::string_view written = word();
        // A hash after the point is part of 1.#INF; any other begins a comment.
        if (const std::size_t hash = written.find('#');
            hash != std::string_view::npos && written[hash - 1] != '.' && written[hash - 1] != ',') {
            written = written.substr(0, hash);
            rest_ = start.substr(hash);
        }
        if (written.size() > 1 && written.ends_with(',')) written.remove_suffix(1);
        return require_number(written);
    }

    /// position, position/uv, position//normal or position/uv/normal. What is left out is 0.
    std::array<int, 3> corner() {
        const std::string_view start = rest_;
        std::string_view text = start;
        std::array<int, 3> indices{};
        bool valid = take_index(text, indices[0]) && text.size() < start.size() && is_digit(text.data()[-1]);
        for (int i = 1; i < 3 && !text.empty() && text[0] == '/'; ++i) {
            text.remove_prefix(1);
            valid &= take_index(text, indices[i]);
        }
        rest_ = text;
        if (valid && (text.empty() || is_blank(text[0]) || text[0] == '#' || at_wrap())) return indices;
        rest_ = start;
        throw LineError(start.data(), in_quotes(word()) + " is not a valid vertex index");
    }

    /// All that is left of the statement. It keeps any comment, since names may hold a hash.
    std::string argument() {
        std::string text;
        // A comment may end in a Windows folder name.
        for (bool in_comment = false; !rest_.empty() && !is_line_end(rest_[0]);) {
            in_comment |= rest_[0] == '#';
            if (!in_comment && at_wrap()) {
                take_line(rest_);
                text += ' ';
            } else {
                text += rest_[0];
                rest_.remove_prefix(1);
            }
        }
        return std::string(trimmed(text));
    }

private:
    [[nodiscard]] bool at_wrap() const {
        if (rest_[0] != '\\') return false;
        const auto* const next = std::find_if(rest_.begin() + 1, rest_.end(),
                                              [](char c) { return is_line_end(c) || !is_blank(c); });
        return next == rest_.end() || is_line_end(*next);
    }

    std::string_view word() {
        const char* const begin = place();
        while (!rest_.empty() && !is_blank(rest_[0]) && !at_wrap()) rest_.remove_prefix(1);
        return {begin, std::size_t(place() - begin)};
    }

    std::string_view rest_;
    bool at_start_ = true;
};

class ObjParser {
public:
    ObjParser(std::string_view text, ObjChunk& chunk)
        : scanner_(text), start_(text.data()), chunk_(chunk), polygons_(chunk.polygons) {}

    [[gnu::flatten]] void run() {
        for (std::string_view keyword; !(keyword = scanner_.next_keyword()).empty();) {
            if (is_keyword(keyword, "v")) {
                position();
            } else if (is_keyword(keyword, "f")) {
                face(Topology::triangles);
            } else if (is_keyword(keyword, "vt")) {
                numbers(1);
                polygons_.uvs.push_back(flipped_uv(numbers_[0], numbers_[1]));
            } else if (is_keyword(keyword, "vn")) {
                numbers(3);
                polygons_.normals.emplace_back(numbers_[0], numbers_[1], numbers_[2]);
            } else if (is_keyword(keyword, "l") || is_keyword(keyword, "p")) {
                face(is_keyword(keyword, "l") ? Topology::lines : Topology::points);
            } else {
                other(keyword);
            }
        }
    }

private:
    /// Reads the statement's numbers into numbers_, and returns how many there were.
    std::size_t numbers(std::size_t needed) {
        numbers_[1] = 0;
        std::size_t count = 0;
        for (; scanner_.has_word(); ++count)
            numbers_[std::min(count, numbers_.size() - 1)] = scanner_.number();
        if (count >= needed) return count;
        throw LineError(scanner_.place(), "a vertex has " + std::to_string(count) + " of its " +
                                              std::to_string(needed) +
                                              " coordinates; the file may be truncated");
    }

    void position() {
        // A fourth number alone is a weight for curves.
        if (numbers(3) >= 6) {
            polygons_.colors.resize(polygons_.precise_positions.size(), glm::vec4(-1));
            polygons_.colors.emplace_back(written_channel(numbers_[3]), written_channel(numbers_[4]),
                                          written_channel(numbers_[5]), 1);
        }
        polygons_.precise_positions.emplace_back(numbers_[0], numbers_[1], numbers_[2]);
    }

    void face(Topology topology) {
        if (!scanner_.has_word()) return;
        if (faces_ == 0 || topology != topology_)
            chunk_.statements.push_back({ObjStatement::Kind::topology, faces_, {}, topology});
        topology_ = topology;
        const std::size_t first = polygons_.corners.size();
        do {
            const std::array<int, 3> written = scanner_.corner();
            if (written[0] == 0)
                throw LineError(scanner_.place(), "vertex index 0 is out of range: indices start at 1");
            const std::size_t corner = polygons_.corners.size();
            polygons_.corners.push_back(
                locate(written[0], corner, polygons_.precise_positions.size(), chunk_.references[0]));
            if (written[1] != 0)
                add_optional(polygons_.corner_uvs, corner,
                             locate(written[1], corner, polygons_.uvs.size(), chunk_.references[1]));
            if (written[2] != 0)
                add_optional(polygons_.corner_normals, corner,
                             locate(written[2], corner, polygons_.normals.size(), chunk_.references[2]));
        } while (scanner_.has_word());
        polygons_.end_face(faces_++, polygons_.corners.size() - first);
    }

    static void add_optional(std::vector<std::uint32_t>& indices, std::size_t corner, std::uint32_t index) {
        if (indices.size() != corner) indices.resize(corner, Polygons::absent);
        indices.push_back(index);
    }

    /// Positive indices count from 1, and negative ones back from the latest value.
    std::uint32_t locate(int written, std::size_t corner, std::size_t values_before,
                         ObjReferences& references) {
        const auto offset = std::size_t(scanner_.place() - start_);
        if (written > 0) {
            if (written > references.highest.written) references.highest = {written, 0, offset};
            return std::uint32_t(written - 1);
        }
        const ObjIndex index{written, values_before, offset};
        if (index.reach() > references.farthest_back.reach()) references.farthest_back = index;
        references.relative_corners.push_back(std::uint32_t(corner));
        return std::uint32_t(-index.reach());
    }

    [[gnu::noinline]] void other(std::string_view written) {
        const std::string keyword = lowercase(written);
        std::string argument = scanner_.argument();
        for (const auto& [name, kind] : named_statements) {
            if (keyword == name) return chunk_.statements.push_back({kind, faces_, argument});
        }
        if (!chunk_.warning.empty() || std::ranges::count(silent_statements, keyword) > 0) return;
        chunk_.warning = std::ranges::count(free_form_statements, keyword) > 0
                             ? "free-form curves and surfaces are not drawn; export them as polygons"
                             : "ignored the statement " + in_quotes(keyword);
        chunk_.warning_offset = std::size_t(written.data() - start_);
    }

    ObjScanner scanner_;
    const char* start_;
    ObjChunk& chunk_;
    Polygons& polygons_;
    /// A position and its colour; the last takes whatever follows.
    std::array<double, 7> numbers_{};
    std::size_t faces_ = 0;
    Topology topology_ = Topology::triangles;
};

}  // namespace

std::size_t length_of_whole_statements(std::string_view text) {
    for (std::size_t end = text.find_last_of("\r\n"); end != std::string_view::npos;
         end = text.find_last_of("\r\n")) {
        text = text.substr(0, end);
        while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
        if (!text.ends_with('\\')) return end + 1;
    }
    return 0;
}

void parse_obj_chunk(std::string_view text, ObjChunk& chunk) {
    chunk.polygons.clear();
    chunk.references = {};
    chunk.statements.clear();
    chunk.warning.clear();
    ObjParser(text, chunk).run();
}

}  // namespace tessera
