#include "io/off/off_reader.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include "io/chunk_reader.hpp"
#include "io/limits.hpp"
#include "io/numbers.hpp"
#include "io/polygons/model_building.hpp"
#include "io/text_file.hpp"

namespace tessera {
namespace {

struct OffKeyword {
    bool has_uvs = false;
    bool has_colors = false;
    bool has_normals = false;
    /// 4OFF and nOFF.
    bool has_other_dimensions = false;
};

struct OffHeader {
    OffKeyword keyword;
    std::size_t vertices = 0;
    std::size_t faces = 0;
    /// Where the vertices begin in the file.
    std::uint64_t end = 0;
};

void skip_off_comments(std::string_view& text) {
    while (!text.empty() && (is_blank(text.front()) || text.front() == '#')) {
        if (text.front() == '#') {
            take_line(text);
        } else {
            text.remove_prefix(1);
        }
    }
}

/// Removes [ST][C][N][4][n]OFF. No space need follow it: ModelNet's files begin with "OFF490 518 0".
std::optional<OffKeyword> take_off_keyword(std::string_view& text) {
    std::string_view rest = text;
    const auto take = [&](std::string_view letters) {
        const bool is_there = rest.starts_with(letters);
        if (is_there) rest.remove_prefix(letters.size());
        return is_there;
    };
    OffKeyword keyword{take("ST"), take("C"), take("N")};
    keyword.has_colors |= take("C");
    keyword.has_other_dimensions = take("4");
    keyword.has_other_dimensions |= take("n");
    if (!take("OFF") || !(rest.empty() || is_blank(rest[0]) || is_digit(rest[0]))) return std::nullopt;
    text = rest;
    return keyword;
}

OffHeader read_off_header(const InputFile& file) {
    constexpr std::size_t longest_header = 1 << 16;
    std::string buffer;
    const std::size_t start = text_start(file);
    const std::string_view whole = file.read(start, longest_header, buffer);
    std::string_view text = whole;
    skip_off_comments(text);
    OffHeader header{take_off_keyword(text).value_or(OffKeyword())};
    if (header.keyword.has_other_dimensions)
        throw Error("is a 4OFF or nOFF file; only three dimensions are read");
    skip_off_comments(text);
    if (text.starts_with("BINARY")) throw Error("is a binary OFF file; only text is read");

    std::string_view counts = take_line(text);
    const auto take_count = [&](std::string_view what) {
        const std::optional<double> count = parse_number(take_word(counts));
        if (!count || !is_count(*count))
            throw Error("its OFF header gives no number of " + std::string(what));
        check_limit(std::uint64_t(*count), limits::elements, what);
        return std::size_t(*count);
    };
    header.vertices = take_count("vertices");
    header.faces = take_count("faces");
    header.end = start + whole.size() - text.size();
    return header;
}

/// The numbers on some lines of the file.
struct OffChunk {
    std::uint64_t offset = 0;
    std::vector<double> numbers;
    struct Line {
        /// In `numbers`.
        std::size_t end;
        /// In the chunk's bytes.
        std::size_t start;
    };
    /// Only those that hold numbers.
    std::vector<Line> lines;
};

void parse_off_chunk(std::string_view bytes, OffChunk& chunk) {
    chunk.numbers.clear();
    chunk.lines.clear();
    for (std::string_view text = bytes; !text.empty();) {
        const std::size_t start = bytes.size() - text.size();
        const std::size_t before = chunk.numbers.size();
        for (std::string_view line = take_line(text); !line.empty();) {
            if (double plain = 0; take_plain_number(line, plain)) {
                chunk.numbers.push_back(plain);
                continue;
            }
            line = line.substr(0, line.find('#'));
            const std::string_view word = take_word(line);
            if (word.empty()) break;
            chunk.numbers.push_back(require_number(word));
        }
        if (chunk.numbers.size() > before) chunk.lines.push_back({chunk.numbers.size(), start});
    }
}

/// Colours run to 1 or to 255, and only the whole file tells which.
class OffColors {
public:
    /// `numbers` are what is left of a line. Fewer than three are no colour, or an index into a palette.
    void set(std::size_t index, std::span<const double> numbers) {
        if (numbers.size() < 3) return;
        colors_.resize(index, glm::vec3(-1));

        colors_.emplace_back(written_channel(numbers[0]), written_channel(numbers[1]),
                             written_channel(numbers[2]));
    }

    [[nodiscard]] std::vector<Rgba8> as_bytes(std::size_t count) const {
        if (colors_.empty()) return {};
        float brightest = 0;
        for (const glm::vec3& color : colors_) brightest = std::max({brightest, color.r, color.g, color.b});
        const float scale = 255 / white_level(brightest);
        std::vector<Rgba8> bytes(count, uncolored_face);
        for (std::size_t i = 0; i < colors_.size(); ++i) {
            if (colors_[i].r >= 0) bytes[i] = Rgba8(glm::min(colors_[i] * scale + 0.5f, 255.0f), 255);
        }
        return bytes;
    }

private:
    /// Negative where a line gave none.
    std::vector<glm::vec3> colors_;
};

class OffGeometry {
public:
    explicit OffGeometry(const OffHeader& header) : header_(header) {}

    /// Lines past the header's counts list edges, which are not drawn.
    void add_line(std::span<const double> numbers) {
        if (polygons_.precise_positions.size() < header_.vertices) {
            add_vertex(numbers);
        } else if (faces_ < header_.faces) {
            add_face(numbers);
        }
    }

    Polygons finish() && {
        const std::size_t vertices = polygons_.precise_positions.size();
        if (vertices < header_.vertices || faces_ < header_.faces) {
            throw Error("is truncated: it ends after " + std::to_string(vertices) + " of its " +
                        std::to_string(header_.vertices) + " vertices and " + std::to_string(faces_) +
                        " of its " + std::to_string(header_.faces) + " faces");
        }
        if (vertices == 0) throw Error("holds nothing to draw: it is empty of vertices");
        polygons_.byte_colors = vertex_colors_.as_bytes(vertices);
        polygons_.face_colors = face_colors_.as_bytes(faces_);
        for (FaceRun& run : polygons_.runs) run.has_face_colors = !polygons_.face_colors.empty();
        return std::move(polygons_);
    }

private:
    void add_vertex(std::span<const double> numbers) {
        const OffKeyword& keyword = header_.keyword;
        const std::size_t needed = 3 + (keyword.has_normals ? 3 : 0) + (keyword.has_uvs ? 2 : 0);
        if (numbers.size() < needed)
            throw Error("a vertex is short of numbers: it needs " + std::to_string(needed));
        const std::size_t index = polygons_.precise_positions.size();
        polygons_.precise_positions.emplace_back(numbers[0], numbers[1], numbers[2]);
        if (keyword.has_normals)
            polygons_.normals.push_back(direction_of({numbers[3], numbers[4], numbers[5]}));
        if (keyword.has_uvs) polygons_.uvs.push_back(flipped_uv(numbers.end()[-2], numbers.back()));
        if (keyword.has_colors)
            vertex_colors_.set(index, numbers.subspan(keyword.has_normals ? 6 : 3, numbers.size() - needed));
    }

    void add_face(std::span<const double> numbers) {
        if (!is_count(numbers[0]) || numbers[0] >= double(numbers.size()))
            throw Error("a face is short of vertex indices, or does not begin with their number");
        const auto size = std::size_t(numbers[0]);
        check_limit(size, limits::polygon_corners, "corners of one face");
        check_limit(polygons_.corners.size() + size, limits::corners, "corners of faces");
        for (const double index : numbers.subspan(1, size)) {
            if (!is_count(index) || index >= double(header_.vertices))
                throw Error("a vertex index is out of range: there are " + std::to_string(header_.vertices));
            polygons_.corners.push_back(std::uint32_t(index));
        }
        polygons_.end_face(faces_, size);
        face_colors_.set(faces_, numbers.subspan(1 + size));
        polygons_.add_to_runs(faces_++, size, 0);
    }

    const OffHeader& header_;
    Polygons polygons_;
    std::size_t faces_ = 0;
    OffColors vertex_colors_;
    OffColors face_colors_;
};

}  // namespace

bool is_off_text(std::string_view start) {
    skip_off_comments(start);
    return take_off_keyword(start).has_value();
}

Model read_off(InputFile file, LoadContext& context) {
    file = as_utf8(std::move(file));
    const OffHeader header = read_off_header(file);
    OffGeometry geometry(header);
    constexpr std::size_t chunk_bytes = 1 << 17;
    ChunkReader reader(file, header.end, chunk_bytes, context);
    reader.read<OffChunk>(
        [&](const ChunkReader::Window& window, OffChunk& chunk) {
            chunk.offset = reader.offset();
            // With no line's end this is npos + 1, and 0 asks for more.
            return window.reaches_end ? window.bytes.size() : window.bytes.find_last_of("\r\n") + 1;
        },
        parse_off_chunk,
        [&](const OffChunk& chunk) {
            std::size_t begin = 0;
            for (const OffChunk::Line& line : chunk.lines) {
                try {
                    geometry.add_line(std::span(chunk.numbers).subspan(begin, line.end - begin));
                } catch (const Error& error) {
                    throw Error(error.kind(), at_line(file, chunk.offset + line.start, error.what()));
                }
                begin = line.end;
            }
        });
    Polygons polygons = std::move(geometry).finish();
    const Material plain = plain_material(polygons);
    return build_model({std::move(polygons), [&] { return std::vector{plain}; }}, context);
}

}  // namespace tessera
