#include "io/ply/ply_reader.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "geometry/large_arrays.hpp"
#include "io/checks.hpp"
#include "io/limits.hpp"
#include "io/model_image.hpp"
#include "io/ply/ply_colors.hpp"
#include "io/polygons/model_building.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace tessera {
namespace {

struct PlyChunk {
    PlyRows rows;
    /// Its runs count faces from the chunk's first, and its corners' UVs from its own first.
    Polygons polygons;
    /// The colours of faces or edges, as they are written.
    std::vector<glm::vec4> colors;
    std::vector<Rgba8> byte_colors;
};

std::size_t index_list_of(const PlyElement& element) {
    if (const std::optional<std::size_t> list = element.find({"vertex_indices", "vertex_index"}, true))
        return *list;
    throw Error("its element " + in_quotes(element.name) + " has no list named vertex_indices");
}

std::vector<double> values_of(const PlyColumn& column) {
    std::vector<double> values(column.size());
    PlyVectors<1>::read_component(column, values.data(), 1);
    return values;
}

/// Makes `end` the end of the last run, which is a new one unless the last is drawn alike.
void extend_runs(std::vector<FaceRun>& runs, const FaceRun& like, std::size_t end) {
    if (runs.empty() || runs.back().topology != like.topology || runs.back().material != like.material ||
        runs.back().has_face_colors != like.has_face_colors) {
        const std::size_t begin = runs.empty() ? 0 : runs.back().end;
        runs.emplace_back(like).begin = begin;
    }
    runs.back().end = end;
}

class PlyGeometry {
public:
    PlyGeometry(const InputFile& file, const PlyHeader& header, LoadContext& context)
        : header_(header), reader_(file, header.end, chunk_bytes, context), context_(context) {
        const auto vertices = std::ranges::find(header.elements, "vertex", &PlyElement::name);
        if (vertices == header.elements.end() || vertices->count == 0)
            throw Error("holds nothing to draw: it has no vertices");
        if (vertices->find({"packed_position"}))
            throw Error(
                "holds compressed Gaussian splats, which Tessera does not read; save them as plain PLY");
        vertex_count_ = vertices->count;
        vertices_have_colors_ = bool(PlyColors(*vertices, header.encoding));
        for (const PlyElement& element : header.elements) {
            if (&element == &*vertices) {
                read_vertices(element);
            } else if (element.count == 0 || element.properties.empty()) {
                continue;
            } else if (element.name == "face") {
                read_faces(element);
            } else if (element.name == "tristrips") {
                read_strips(element);
            } else {
                read_edges_if_any(element);
            }
        }
        if (polygons.runs.empty()) drop_faint_splats();
        // Faces may come before vertices, so only now is it known what those have.
        if (polygons.corner_uvs.empty())
            polygons.uvs = std::move(vertex_uvs_);
        else if (!vertex_uvs_.empty())
            fall_back_on_vertex_uvs();
    }

    Polygons polygons;
    bool is_see_through = false;

private:
    static constexpr std::size_t chunk_bytes = 1 << 17;

    /// Calls parse(chunk) for each chunk of the element's rows, and join(chunk) before its polygons are
    /// added.
    template <class Parse, class Join>
    void read_rows(const PlyElement& element, const Parse& parse, const Join& join) {
        std::size_t rows_left = element.count;
        reader_.read<PlyChunk>(
            [&](const ChunkReader::Window& window, PlyChunk& chunk) -> ChunkReader::Length {
                if (rows_left == 0) return std::nullopt;
                const std::size_t length = chunk.rows.cut(window, element, header_.encoding, rows_left);
                rows_left -= chunk.rows.count();
                return length;
            },
            [&](std::string_view bytes, PlyChunk& chunk) {
                chunk.rows.decode(bytes);
                chunk.polygons.clear();
                parse(chunk);
            },
            [&](PlyChunk& chunk) {
                if (chunk.rows.has_spare_values())
                    context_.warn("ignored values beyond those that the header declares for " +
                                  in_quotes(element.name));
                join(chunk);
                for (const FaceRun& run : chunk.polygons.runs)
                    extend_runs(polygons.runs, run, polygons.face_count() + run.end);
                polygons.append(chunk.polygons);
            });
    }

    void read_vertices(const PlyElement& element) {
        const PlyVectors<3> position({element.find({"x"}), element.find({"y"}), element.find({"z"})});
        const PlyVectors<3> normal({element.find({"nx", "normal_x"}), element.find({"ny", "normal_y"}),
                                    element.find({"nz", "normal_z"})});
        const PlyVectors<2> uv({element.find({"s", "u", "texture_u", "texture_s"}),
                                element.find({"t", "v", "texture_v", "texture_t"})});
        if (!position) throw Error("its vertices have no x, y and z properties");
        const PlyColors colors(element, header_.encoding);
        // Text may hold more digits than its declared type.
        const bool are_floats =
            position.are_all(PlyType::float32, element) && header_.encoding != PlyEncoding::text;

        const std::size_t room = with_room_for_splits(element.count);
        are_floats ? reserve_large(polygons.positions, room)
                   : reserve_large(polygons.precise_positions, room);
        if (normal) reserve_large(polygons.normals, room);
        if (colors)
            colors.are_bytes() ? reserve_large(polygons.byte_colors, room)
                               : reserve_large(polygons.colors, room);
        const auto parse = [&](PlyChunk& chunk) {
            Polygons& own = chunk.polygons;
            are_floats ? position.read(chunk.rows, own.positions)
                       : position.read(chunk.rows, own.precise_positions);
            if (normal) normal.read(chunk.rows, own.normals);
            if (uv) uv.read(chunk.rows, own.uvs);
            for (glm::vec2& value : own.uvs) value = flipped_uv(value.x, value.y);
            colors.read(chunk.rows, own.colors, own.byte_colors);
        };
        read_rows(element, parse, [&](PlyChunk& chunk) {
            append_large(vertex_uvs_, chunk.polygons.uvs);
            chunk.polygons.uvs.clear();
        });
        if (colors.is_splat()) {
            for (const glm::vec4& color : polygons.colors) faint_splats_.push_back(is_faint_splat(color.a));
        }
        is_see_through |= colors.finish(polygons.colors, polygons.byte_colors, false);
    }

    void read_faces(const PlyElement& element) {
        const std::size_t indices = index_list_of(element);
        const std::optional<std::size_t> uvs = element.find({"texcoord"}, true);
        const std::optional<std::size_t> texture = element.find({"texnumber"});
        reserve_large(polygons.corners, polygons.corners.size() + 3 * element.count);
        // Where a scan has both, faces hold only the mean of their vertices' colours.
        read_colored_rows(element, !vertices_have_colors_, [&](PlyChunk& chunk) {
            const PlyColumn& lists = chunk.rows[indices];
            Polygons& own = chunk.polygons;
            own.corners.resize(lists.size());
            read_indices(lists, own.corners.data(), 1);
            if (!lists.has_only_length(3)) {
                for (std::size_t row = 0; row < chunk.rows.count(); ++row)
                    own.end_face(row, lists.length(row));
            }
            if (uvs) read_corner_uvs(chunk.rows[*uvs], own);
            if (!texture) return own.runs.push_back({.end = chunk.rows.count()});
            chunk.rows[*texture].for_each([&](std::size_t row, auto written) {
                const auto number = double(written);
                const bool exists = number > 0 && number < double(header_.texture_files.size());
                extend_runs(own.runs, {.material = exists ? std::size_t(number) : 0}, row + 1);
            });
        });
    }

    static void read_corner_uvs(const PlyColumn& lists, Polygons& own) {
        const std::vector<double> values = values_of(lists);
        for (std::size_t row = 0, first = 0; row < own.face_count(); first += lists.length(row++)) {
            const Face face = own.face(row);
            if (lists.length(row) != 2 * face.size()) continue;
            own.corner_uvs.resize(face.begin, Polygons::absent);
            for (std::size_t i = 0; i < face.size(); ++i) {
                own.corner_uvs.push_back(std::uint32_t(own.uvs.size()));
                own.uvs.push_back(flipped_uv(values[first + 2 * i], values[first + 2 * i + 1]));
            }
        }
    }

    /// An index of -1 begins a new strip.
    void read_strips(const PlyElement& element) {
        const std::size_t indices = index_list_of(element);
        read_colored_rows(element, false, [&](PlyChunk& chunk) {
            const PlyColumn& lists = chunk.rows[indices];
            const std::vector<double> strips = values_of(lists);
            for (std::size_t row = 0, first = 0; row < chunk.rows.count(); first += lists.length(row++)) {
                for (std::size_t k = first, length = 0; k < first + lists.length(row); ++k) {
                    length = strips[k] == -1 ? 0 : length + 1;
                    if (length < 3) continue;
                    const std::size_t odd = (length - 3) % 2;
                    for (const std::size_t corner : {k - 2 + odd, k - 1 - odd, k})
                        chunk.polygons.corners.push_back(checked_index(strips[corner]));
                }
            }
            if (!chunk.polygons.corners.empty())
                chunk.polygons.runs.push_back({.end = chunk.polygons.face_count()});
        });
    }

    void read_edges_if_any(const PlyElement& element) {
        const std::optional<std::size_t> from = element.find({"vertex1"});
        const std::optional<std::size_t> to = element.find({"vertex2"});
        read_colored_rows(element, from && to, [&](PlyChunk& chunk) {
            if (!from || !to) return;
            Polygons& own = chunk.polygons;
            own.corners.resize(2 * chunk.rows.count());
            read_indices(chunk.rows[*from], own.corners.data(), 2);
            read_indices(chunk.rows[*to], own.corners.data() + 1, 2);
            for (std::size_t row = 0; row < chunk.rows.count(); ++row) own.end_face(row, 2);
            own.runs.push_back({.end = chunk.rows.count(), .topology = Topology::lines});
        });
    }

    /// For rows that `parse` makes into faces: one each, if their colours are wanted.
    void read_colored_rows(const PlyElement& element, bool wants_colors,
                           const std::function<void(PlyChunk&)>& parse) {
        const PlyColors colors(element, header_.encoding);
        wants_colors &= bool(colors);
        const std::size_t first_face = polygons.face_count();
        std::vector<glm::vec4> floats;
        std::vector<Rgba8> bytes;
        read_rows(
            element,
            [&](PlyChunk& chunk) {
                parse(chunk);
                if (wants_colors) colors.read(chunk.rows, chunk.colors, chunk.byte_colors);
            },
            [&](PlyChunk& chunk) {
                append_large(floats, chunk.colors);
                append_large(bytes, chunk.byte_colors);
                for (FaceRun& run : chunk.polygons.runs) run.has_face_colors = wants_colors;
                for (std::uint32_t& uv : chunk.polygons.corner_uvs)
                    uv += uv == Polygons::absent ? 0 : std::uint32_t(polygons.uvs.size());
            });
        if (!wants_colors) return;
        is_see_through |= colors.finish(floats, bytes, true);
        polygons.face_colors.resize(first_face, uncolored_face);
        append_large(polygons.face_colors, bytes);
    }

    void read_indices(const PlyColumn& column, std::uint32_t* first, std::size_t stride) const {
        column.for_each([=, this](std::size_t i, auto index) { first[i * stride] = checked_index(index); });
    }

    template <class Number>
    [[nodiscard]] std::uint32_t checked_index(Number index) const {
        if constexpr (std::is_integral_v<Number>) {
            if (std::cmp_greater_equal(index, 0) && std::cmp_less(index, vertex_count_))
                return std::uint32_t(index);
        } else {
            if (index >= 0 && double(index) < double(vertex_count_)) return std::uint32_t(index);
        }
        refuse_index(double(index));
    }

    [[noreturn]] void refuse_index(double index) const {
        const std::string shown =
            std::abs(index) < 0x1p62 ? std::to_string(std::int64_t(index)) : std::to_string(index);
        throw Error(index_out_of_range("vertex", shown, vertex_count_));
    }

    void fall_back_on_vertex_uvs() {
        for (std::size_t corner = 0; corner < polygons.corners.size(); ++corner) {
            if (polygons.corner_uvs[corner] == Polygons::absent)
                polygons.corner_uvs[corner] = std::uint32_t(polygons.uvs.size()) + polygons.corners[corner];
        }
        append_large(polygons.uvs, vertex_uvs_);
    }

    /// Unless all are faint, as they are when training begins.
    void drop_faint_splats() {
        if (std::find(faint_splats_.begin(), faint_splats_.end(), false) == faint_splats_.end()) return;
        const auto drop_from = [&](auto& values) {
            std::size_t kept = 0;
            for (std::size_t i = 0; i < values.size(); ++i) {
                if (!faint_splats_[i]) values[kept++] = values[i];
            }
            values.resize(kept);
        };
        [&](auto&... arrays) { (drop_from(arrays), ...); }(polygons.positions, polygons.precise_positions,
                                                           polygons.normals, polygons.byte_colors,
                                                           vertex_uvs_);
    }

    const PlyHeader& header_;
    ChunkReader reader_;
    LoadContext& context_;
    std::size_t vertex_count_ = 0;
    bool vertices_have_colors_ = false;
    std::vector<glm::vec2> vertex_uvs_;
    std::vector<bool> faint_splats_;
};

/// One for each texture, and at least one.
std::vector<Material> ply_materials(const PlyHeader& header, const PlyGeometry& geometry,
                                    LoadContext& context) {
    Material plain = plain_material(geometry.polygons);
    if (geometry.is_see_through) plain.alpha = AlphaMode::blend;
    std::vector<Material> materials(std::max<std::size_t>(header.texture_files.size(), 1), plain);
    if (geometry.polygons.uvs.empty()) return materials;

    const auto textures = load_color_textures(header.texture_files, context);
    for (std::size_t index = 0; index < textures.size(); ++index) {
        materials[index].albedo_map.texture = textures[index];
        if (textures[index]) materials[index].albedo = glm::vec3(1);
    }
    return materials;
}

}  // namespace

Model read_ply(InputFile file, LoadContext& context) {
    file = as_utf8(std::move(file));
    const PlyHeader header = read_ply_header(file);
    PlyGeometry geometry(file, header, context);
    std::vector<Material> materials = ply_materials(header, geometry, context);
    Polygons& polygons = geometry.polygons;
    // Where a scan has both, they hold the same colours, and their product would be too dark.
    if (materials[0].albedo_map) {
        release(polygons.colors);
        release(polygons.byte_colors);
        release(polygons.face_colors);
        for (FaceRun& run : polygons.runs) run.has_face_colors = false;
    }
    return build_model({std::move(polygons), [&] { return std::move(materials); }}, context);
}

}  // namespace tessera
