#include "io/ply/ply_reader.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "io/limits.hpp"
#include "io/model_image.hpp"
#include "io/parallel.hpp"
#include "io/ply/ply_file.hpp"
#include "io/polygons/polygons.hpp"
#include "io/text.hpp"
#include "io/text_file.hpp"

namespace tessera {
namespace {

/// Properties that make up one vector, if an element has them all.
template <int size>
class PlyColumns {
public:
    explicit PlyColumns(const std::array<std::optional<std::size_t>, size>& found) {
        for (std::size_t i = 0; i < found.size(); ++i) {
            present_ &= found[i].has_value();
            columns_[i] = found[i].value_or(0);
        }
    }

    explicit operator bool() const { return present_; }
    [[nodiscard]] std::size_t first() const { return columns_[0]; }

    [[nodiscard]] glm::vec<size, double> read(const PlyRow& row) const {
        glm::vec<size, double> value;
        for (int i = 0; i < size; ++i) value[i] = row.scalars[columns_[i]];
        return value;
    }

private:
    std::array<std::size_t, size> columns_{};
    bool present_ = true;
};

/// Collects the colours of an element's rows, if it has any.
class PlyColors {
public:
    explicit PlyColors(const PlyElement& element)
        : rgb_({element.find({"red", "diffuse_red", "r"}), element.find({"green", "diffuse_green", "g"}),
                element.find({"blue", "diffuse_blue", "b"})}),
          splat_({element.find({"f_dc_0"}), element.find({"f_dc_1"}), element.find({"f_dc_2"})}),
          alpha_(element.find({"alpha", "diffuse_alpha", "a"})),
          type_(rgb_ ? element.properties[rgb_.first()].type : PlyType::float32) {}

    void add(const PlyRow& row) {
        constexpr double constant_harmonic = 0.28209479177387814;  // 1 / sqrt(4 pi)
        if (rgb_) {
            colors_.emplace_back(rgb_.read(row), alpha_ ? row.scalars[*alpha_] : 0);
        } else if (splat_) {
            colors_.emplace_back(glm::clamp(0.5 + splat_.read(row) * constant_harmonic, 0.0, 1.0), 0);
        }
    }

    /// From 0 to 1. Floats and wide integers often hold bytes, so the values help to decide the range.
    std::vector<glm::vec4> take() {
        glm::vec4 most(0);
        for (const glm::vec4& color : colors_) most = glm::max(most, color);
        const auto full_scale = [&](float brightest) {
            const bool is_float = type_ == PlyType::float32 || type_ == PlyType::float64;
            return brightest > 256 ? 65535.0f : is_float && brightest <= 2 ? 1.0f : 255.0f;
        };
        const glm::vec4 scale(glm::vec3(full_scale(std::max({most.r, most.g, most.b}))), full_scale(most.a));
        for (glm::vec4& color : colors_) {
            color /= scale;
            // An alpha of 0 throughout was never filled in.
            if (most.a == 0) color.a = 1;
        }
        return std::move(colors_);
    }

private:
    PlyColumns<3> rgb_;
    /// The base colour of a Gaussian splat, which is drawn as a point.
    PlyColumns<3> splat_;
    std::optional<std::size_t> alpha_;
    PlyType type_;
    std::vector<glm::vec4> colors_;
};

class PlyGeometry {
public:
    explicit PlyGeometry(PlyFile& file) : file_(file) {
        const std::span<const PlyElement> elements = file.elements();
        const auto vertices = std::find_if(elements.begin(), elements.end(),
                                           [](const PlyElement& e) { return e.name == "vertex"; });
        if (vertices == elements.end() || vertices->count == 0)
            throw Error("holds nothing to draw: it has no vertices");
        vertex_count_ = vertices->count;
        for (const PlyElement& element : elements) {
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
    }

    Polygons take() {
        if (polygons_.runs.empty()) polygons_.add_point_cloud();
        if (!polygons_.face_colors.empty())
            polygons_.face_colors.resize(polygons_.face_count(), glm::vec4(1));
        // Faces may come before vertices, so only now is it known what those have.
        for (PolygonCorner& corner : polygons_.corners) {
            if (!polygons_.normals.empty()) corner.normal = corner.position;
            if (first_vertex_uv_ && corner.uv == PolygonCorner::absent)
                corner.uv = *first_vertex_uv_ + corner.position;
        }
        return std::move(polygons_);
    }

private:
    void read_vertices(const PlyElement& element) {
        const PlyColumns<3> position({element.find({"x"}), element.find({"y"}), element.find({"z"})});
        const PlyColumns<3> normal({element.find({"nx", "normal_x"}), element.find({"ny", "normal_y"}),
                                    element.find({"nz", "normal_z"})});
        const PlyColumns<2> uv({element.find({"s", "u", "texture_u", "texture_s"}),
                                element.find({"t", "v", "texture_v", "texture_t"})});
        if (!position) throw Error("its vertices have no x, y and z properties");
        if (uv) first_vertex_uv_ = std::uint32_t(polygons_.uvs.size());
        PlyColors colors(element);
        polygons_.positions.reserve(element.count);
        for (std::size_t i = 0; i < element.count; ++i) {
            const PlyRow& row = file_.next_row(element);
            polygons_.positions.push_back(position.read(row));
            if (normal) polygons_.normals.emplace_back(normal.read(row));
            if (uv) polygons_.uvs.push_back(flipped_uv(uv.read(row).x, uv.read(row).y));
            colors.add(row);
        }
        polygons_.position_colors = colors.take();
        const auto is_zero = [](const glm::vec3& value) { return value == glm::vec3(0); };
        if (std::all_of(polygons_.normals.begin(), polygons_.normals.end(), is_zero))
            polygons_.normals.clear();
    }

    void read_faces(const PlyElement& element) {
        const std::size_t indices = index_list(element);
        const std::optional<std::size_t> uvs = element.find({"texcoord"}, true);
        const std::optional<std::size_t> texture = element.find({"texnumber"});
        const std::size_t first_face = polygons_.face_count();
        PlyColors colors(element);
        polygons_.corners.reserve(polygons_.corners.size() + 3 * element.count);
        for (std::size_t i = 0; i < element.count; ++i) {
            const PlyRow& row = file_.next_row(element);
            const std::vector<double>& corners = row.lists[indices];
            for (std::size_t k = 0; k < corners.size(); ++k) {
                add_corner(corners[k]);
                if (!uvs || row.lists[*uvs].size() != 2 * corners.size()) continue;
                polygons_.corners.back().uv = std::uint32_t(polygons_.uvs.size());
                polygons_.uvs.push_back(flipped_uv(row.lists[*uvs][2 * k], row.lists[*uvs][2 * k + 1]));
            }
            const double number = texture ? row.scalars[*texture] : 0;
            end_face(Topology::triangles,
                     number > 0 && number < double(file_.texture_files().size()) ? std::size_t(number) : 0);
            colors.add(row);
        }
        if (const std::vector<glm::vec4> found = colors.take(); !found.empty()) {
            polygons_.face_colors.resize(first_face, glm::vec4(1));
            polygons_.face_colors.insert(polygons_.face_colors.end(), found.begin(), found.end());
        }
    }

    /// An index of -1 begins a new strip.
    void read_strips(const PlyElement& element) {
        const std::size_t indices = index_list(element);
        for (std::size_t i = 0; i < element.count; ++i) {
            const std::vector<double>& strip = file_.next_row(element).lists[indices];
            for (std::size_t k = 0, length = 0; k < strip.size(); ++k) {
                length = strip[k] == -1 ? 0 : length + 1;
                if (length < 3) continue;
                const std::size_t odd = (length - 3) % 2;
                for (const std::size_t corner : {k - 2 + odd, k - 1 - odd, k}) add_corner(strip[corner]);
                end_face(Topology::triangles, 0);
            }
        }
    }

    void read_edges_if_any(const PlyElement& element) {
        const PlyColumns<2> ends({element.find({"vertex1"}), element.find({"vertex2"})});
        for (std::size_t i = 0; i < element.count; ++i) {
            const PlyRow& row = file_.next_row(element);
            if (!ends) continue;
            add_corner(ends.read(row).x);
            add_corner(ends.read(row).y);
            end_face(Topology::lines, 0);
        }
    }

    static std::size_t index_list(const PlyElement& element) {
        if (const std::optional<std::size_t> list = element.find({"vertex_indices", "vertex_index"}, true))
            return *list;
        throw Error("its element " + in_quotes(element.name) + " has no list named vertex_indices");
    }

    void add_corner(double index) {
        if (!(index >= 0 && index < double(vertex_count_))) refuse_index(index);
        polygons_.corners.push_back({std::uint32_t(index)});
    }

    [[noreturn]] void refuse_index(double index) const {
        const std::string shown =
            std::abs(index) < 0x1p62 ? std::to_string(std::int64_t(index)) : std::to_string(index);
        throw Error("vertex index " + shown + " is out of range: there are " + std::to_string(vertex_count_));
    }

    void end_face(Topology topology, std::size_t material) {
        check_limit(polygons_.corners.size(), limits::corners, "corners of faces");
        std::vector<FaceRun>& runs = polygons_.runs;
        if (runs.empty() || runs.back().topology != topology || runs.back().material != material) {
            runs.push_back({polygons_.face_count(), 0, topology, material});
        }
        polygons_.end_face();
        runs.back().end = polygons_.face_count();
    }

    PlyFile& file_;
    std::size_t vertex_count_ = 0;
    std::optional<std::uint32_t> first_vertex_uv_;
    Polygons polygons_;
};

/// One for each texture, and at least one.
std::vector<Material> ply_materials(const PlyFile& file, const Polygons& polygons, LoadContext& context) {
    const std::vector<glm::vec4>& colors =
        polygons.position_colors.empty() ? polygons.face_colors : polygons.position_colors;
    Material plain;
    if (!colors.empty()) plain.albedo = glm::vec3(1);
    if (std::any_of(colors.begin(), colors.end(), [](const glm::vec4& color) { return color.a < 0.99f; }))
        plain.alpha = AlphaMode::blend;
    std::vector<Material> materials(std::max<std::size_t>(file.texture_files().size(), 1), plain);
    if (polygons.uvs.empty()) return materials;

    const auto textures = load_color_textures(file.texture_files(), context);
    for (std::size_t index = 0; index < textures.size(); ++index) {
        materials[index].albedo_map.texture = textures[index];
        if (textures[index]) materials[index].albedo = glm::vec3(1);
    }
    return materials;
}

}  // namespace

Model read_ply(std::vector<std::byte> bytes, LoadContext& context) {
    PlyFile file(decode_text(bytes));
    Polygons polygons = PlyGeometry(file).take();
    context.progress(0.4f);
    std::vector<Material> materials = ply_materials(file, polygons, context);
    // Where a scan has both, they hold the same colours, and their product would be too dark.
    if (materials[0].albedo_map) {
        polygons.position_colors.clear();
        polygons.face_colors.clear();
    }
    Model model = build_model(std::move(polygons), context);
    model.materials = std::move(materials);
    return model;
}

}  // namespace tessera
