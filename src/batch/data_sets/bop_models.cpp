// The models that BOP's poses refer to: a PLY file for each category, in millimetres, and models_info.json.
#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <tessera/geometry/transform.hpp>
#include <tessera/scene/stage.hpp>

#include "batch/data_sets/formats.hpp"
#include "io/files.hpp"
#include "io/scene/json_file.hpp"
#include "io/scene/json_text.hpp"

namespace tessera {
namespace {

using scene_format::json_member;
using scene_format::json_number;

/// The triangles of a category's object, posed as in `frame` but not placed.
MeshData bop_mesh(const Category& category, const Scene& frame, double mm_per_unit) {
    Scene alone{.objects = {category.object}, .time = frame.time};
    Object& object = alone.objects[0];
    object.transform = make_transform(glm::dvec3(0), glm::vec3(0), category.scale * mm_per_unit);
    object.instances.reset();
    object.visible = true;
    Stage stage;
    stage.set(alone, glm::dvec3(0));

    MeshData all;
    for (const StagedBatch& batch : stage.batches()) {
        const Mesh& mesh = *batch.mesh;
        if (mesh.topology() != Topology::triangles) continue;
        for (const Placement& placement : batch.placements) {
            const glm::mat3 turn = glm::transpose(glm::inverse(glm::mat3(placement.transform)));
            const bool is_mirrored = glm::determinant(turn) < 0;
            // The submeshes of a mesh share its vertices, so only those in use are copied.
            constexpr std::uint32_t unused = UINT32_MAX;
            std::vector<std::uint32_t> copies(mesh.vertex_count(), unused);
            for (std::size_t first = 0; first < mesh.indices().size(); first += 3) {
                const std::span<const std::uint32_t> corners = mesh.indices().subspan(first, 3);
                if (!std::ranges::all_of(
                        corners, [&](std::uint32_t i) { return is_finite_point(mesh.positions()[i]); }))
                    continue;
                for (const std::uint32_t vertex :
                     {corners[0], corners[is_mirrored ? 2 : 1], corners[is_mirrored ? 1 : 2]}) {
                    if (copies[vertex] == unused) {
                        copies[vertex] = std::uint32_t(all.positions.size());
                        all.positions.emplace_back(placement.transform *
                                                   glm::vec4(mesh.positions()[vertex], 1));
                        const glm::vec3 normal = glm::normalize(turn * mesh.normals()[vertex]);
                        all.normals.push_back(is_finite_point(normal) ? normal : glm::vec3(0));
                    }
                    all.indices.push_back(copies[vertex]);
                }
            }
        }
    }
    if (all.indices.empty())
        throw Error("\"" + category.name + "\" has no triangles, which a BOP model needs");
    return all;
}

std::vector<std::byte> encode_bop_ply(const MeshData& mesh) {
    std::string header =
        "ply\nformat binary_little_endian 1.0\ncomment Written by Tessera, in millimetres\nelement vertex " +
        std::to_string(mesh.positions.size()) + '\n';
    for (const char* property : {"x", "y", "z", "nx", "ny", "nz"})
        header.append("property float ").append(property).push_back('\n');
    header += "element face " + std::to_string(mesh.indices.size() / 3) +
              "\nproperty list uchar int vertex_indices\nend_header\n";

    std::vector<std::byte> file = bytes_of_text(header);
    const auto append = [&](const auto* values, std::size_t count) {
        const std::span<const std::byte> bytes = std::as_bytes(std::span(values, count));
        file.insert(file.end(), bytes.begin(), bytes.end());
    };
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
        append(&mesh.positions[i], 1);
        append(&mesh.normals[i], 1);
    }
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
        file.push_back(std::byte{3});
        append(&mesh.indices[first], 3);
    }
    return file;
}

/// The greatest distance between two points. Pairs of boxes in a k-d tree are skipped if they cannot beat the
/// best so far.
class DiameterSearch {
public:
    explicit DiameterSearch(std::vector<glm::vec3> points) : points_(std::move(points)) {
        add_node(points_);
        search(nodes_[0], nodes_[0]);
    }

    [[nodiscard]] double diameter() const { return std::sqrt(best_squared_); }
    [[nodiscard]] const Bounds& bounds() const { return nodes_[0].box; }

private:
    struct Node {
        std::span<glm::vec3> points;
        Bounds box;
        /// 0 in a leaf.
        std::size_t left = 0, right = 0;
    };

    std::size_t add_node(std::span<glm::vec3> points) {
        Node node{points};
        for (const glm::vec3& point : points) node.box.add(point);
        const std::size_t index = nodes_.size();
        nodes_.push_back(node);
        if (points.size() <= 8) return index;
        const glm::vec3 size = node.box.size();
        const int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
        const std::size_t half = points.size() / 2;
        std::nth_element(points.begin(), points.begin() + std::ptrdiff_t(half), points.end(),
                         [&](const glm::vec3& a, const glm::vec3& b) { return a[axis] < b[axis]; });
        node.left = add_node(points.first(half));
        node.right = add_node(points.subspan(half));
        nodes_[index] = node;
        return index;
    }

    static double most_squared(const WorldBounds& a, const WorldBounds& b) {
        const glm::dvec3 span = glm::max(a.max - b.min, b.max - a.min);
        return glm::dot(span, span);
    }

    void search(const Node& a, const Node& b) {
        if (most_squared(a.box, b.box) <= best_squared_) return;
        if (a.points.size() < b.points.size()) return search(b, a);
        if (a.left != 0) {
            const bool left_is_farther =
                most_squared(nodes_[a.left].box, b.box) > most_squared(nodes_[a.right].box, b.box);
            search(nodes_[left_is_farther ? a.left : a.right], b);
            return search(nodes_[left_is_farther ? a.right : a.left], b);
        }
        for (const glm::dvec3 first : a.points) {
            for (const glm::dvec3 second : b.points)
                best_squared_ = std::max(best_squared_, glm::dot(first - second, first - second));
        }
    }

    std::vector<glm::vec3> points_;
    std::vector<Node> nodes_;
    double best_squared_ = 0;
};

std::string bop_model_info(const MeshData& mesh) {
    const DiameterSearch search(mesh.positions);
    const glm::vec3 min = search.bounds().min, size = search.bounds().size();
    return line_object({json_member("diameter", json_number(search.diameter())),
                        json_member("min_x", json_number(min.x)), json_member("min_y", json_number(min.y)),
                        json_member("min_z", json_number(min.z)), json_member("size_x", json_number(size.x)),
                        json_member("size_y", json_number(size.y)),
                        json_member("size_z", json_number(size.z))});
}

std::filesystem::path model_file_beside(const std::filesystem::path& info, std::size_t category) {
    return info.parent_path() / ("obj_" + six_digits(category) + ".ply");
}

}  // namespace

void add_bop_model_files(const Batch& batch, OutputFiles& outputs) {
    const DataSet& options = batch.data_set;
    if (options.bop_models.empty()) return;
    const auto encode_info = [&options](const FrameContent& content) {
        std::string entries;
        for (const auto& [id, category] : content.categories)
            append_line(
                entries,
                json_member(std::to_string(id),
                            bop_model_info(bop_mesh(category, *content.frame.scene, options.mm_per_unit))));
        return bytes_of_text('{' + entries + "\n}\n");
    };
    const auto encode_models = [&options](const FrameContent& content, const std::filesystem::path& info) {
        std::vector<NamedBytes> files;
        for (const auto& [id, category] : content.categories)
            files.push_back({model_file_beside(info, id),
                             encode_bop_ply(bop_mesh(category, *content.frame.scene, options.mm_per_unit))});
        return files;
    };
    const auto listed_in = [](const std::filesystem::path& info) {
        std::vector<std::filesystem::path> files;
        scene_format::read_json_file(info, [&](const scene_format::JsonValue& root) {
            root.for_each_member([&](const auto& entry) {
                files.push_back(model_file_beside(info, std::stoul(std::string(entry.key()))));
            });
        });
        return files;
    };
    outputs.files.push_back({.pattern = NamePattern(options.bop_models + "/models_info.json"),
                             .kind = OutputKind::bop_models,
                             .encode = encode_info,
                             .once_per_input = true,
                             .companions = Companions{OutputKind::bop_model, encode_models, listed_in}});
}

}  // namespace tessera
