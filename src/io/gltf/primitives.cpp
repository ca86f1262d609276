#include "io/gltf/primitives.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <string>
#include <utility>

#include <glm/geometric.hpp>

#include <tessera/geometry/bounds.hpp>

#include "io/gltf/draco.hpp"
#include "io/unorm.hpp"
#include "scene/mikktspace.hpp"

namespace tessera::gltf {
namespace {

bool is_direction(const glm::vec3& vector) { return std::isnormal(glm::dot(vector, vector)); }

/// Gives each vertex whose normal is zero or not finite the mean normal of the triangles around it.
void mend_normals(MeshData& mesh) {
    if (mesh.topology != Topology::triangles ||
        std::all_of(mesh.normals.begin(), mesh.normals.end(), is_direction))
        return;
    std::vector<glm::dvec3> sums(mesh.positions.size(), glm::dvec3(0));
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
        const auto corner = [&](std::size_t i) {
            return glm::dvec3(mesh.positions[mesh.indices[first + i]]);
        };
        const glm::dvec3 face = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
        for (std::size_t i = 0; i < 3; ++i) sums[mesh.indices[first + i]] += face;
    }
    for (std::size_t vertex = 0; vertex < sums.size(); ++vertex) {
        if (is_direction(mesh.normals[vertex])) continue;
        const glm::vec3 mean = glm::normalize(sums[vertex]);
        mesh.normals[vertex] = is_direction(mean) ? mean : glm::vec3(0, 1, 0);
    }
}

/// Tangents that follow from the UVs are better than broken ones.
void mend_tangents(MeshData& mesh) {
    const auto is_usable = [](const glm::vec4& tangent) { return is_direction(glm::vec3(tangent)); };
    if (!std::all_of(mesh.tangents.begin(), mesh.tangents.end(), is_usable)) mesh.tangents.clear();
    for (glm::vec4& tangent : mesh.tangents) tangent.w = tangent.w < 0 ? -1 : 1;
}

/// Weights are quantized or carelessly summed, and any error moves a vertex in proportion to its distance
/// from the origin. A vertex with no weight at all follows its first joint.
void normalize_weights(std::vector<std::vector<JointWeights>>& sets) {
    for (std::size_t vertex = 0; !sets.empty() && vertex < sets.front().size(); ++vertex) {
        float sum = 0;
        for (std::vector<JointWeights>& set : sets) {
            glm::vec4& weights = set[vertex].weights;
            for (int i = 0; i < 4; ++i)
                sum += weights[i] = weights[i] > 0 && std::isfinite(weights[i]) ? weights[i] : 0;
        }
        if (sum == 0) sum = sets.front()[vertex].weights.x = 1;
        for (std::vector<JointWeights>& set : sets) {
            JointWeights& influences = set[vertex];
            influences.weights /= sum;
            // Exporters leave anything in the slots that they do not use.
            for (int i = 0; i < 4; ++i)
                influences.joints[i] = influences.weights[i] > 0 ? influences.joints[i] : std::uint16_t{0};
        }
    }
}

class PrimitiveReader {
public:
    PrimitiveReader(Value primitive, const Document& document, Accessors& accessors)
        : primitive_(primitive),
          attributes_(primitive["attributes"]),
          document_(document),
          accessors_(accessors),
          budget_(accessors.budget()),
          compression_(primitive.extension("KHR_draco_mesh_compression")) {
        if (compression_)
            draco_.emplace(accessors.buffers().view(compression_["bufferView"].integer_or(0)).bytes, budget_);
    }

    std::optional<Part> read(const PrimitiveNeeds& needs, LoadContext& context) {
        const UvSets uv_sets = needs.uv_sets;
        std::optional<Elements> positions = open(attributes_, "POSITION", 3);
        if (!positions) return std::nullopt;
        vertex_count_ = positions->count;
        check_limit(positions->count, limits::elements, "vertices in an accessor");

        const bool flat = !attributes_["NORMAL"];
        std::vector<std::uint32_t> corners = read_corners();
        const PrimitiveMode mode = draco_ ? PrimitiveMode::triangles : mode_of(primitive_);
        if ((mode == PrimitiveMode::triangles && corners.size() % 3 != 0) ||
            (mode == PrimitiveMode::lines && corners.size() % 2 != 0)) {
            context.warn("a primitive's " + std::to_string(corners.size()) +
                         " corners end in an incomplete line or triangle, which is left out");
        }
        // Three vertices for each triangle would make a heavy mesh four times its size. One that is deformed
        // gets them all the same, since a faceted mesh allocates whenever it changes.
        constexpr std::size_t heavy_corners = 3 << 16;
        const bool faceted = flat && mode == PrimitiveMode::triangles && corners.size() >= heavy_corners &&
                             !attributes_["JOINTS_0"] && !primitive_["targets"];
        Connectivity connectivity =
            connect(mode, std::move(corners), positions->count, flat && !faceted, budget_);
        if (connectivity.indices.empty()) return std::nullopt;
        selection_ = std::move(connectivity.vertices);

        MeshData data;
        data.topology = connectivity.topology;
        data.faceted = faceted;
        data.indices = std::move(connectivity.indices);
        data.positions = accessors_.read<glm::vec3>(*positions, selection_);
        positions.reset();
        data.normals = values<glm::vec3>(attributes_, "NORMAL");
        if (!flat) data.tangents = values<glm::vec4>(attributes_, "TANGENT");
        data.uvs = values<glm::vec2>(attributes_, "TEXCOORD_" + std::to_string(uv_sets[0]));
        data.second_uvs = values<glm::vec2>(attributes_, "TEXCOORD_" + std::to_string(uv_sets[1]));
        data.colors = values<glm::vec4>(attributes_, "COLOR_0", glm::vec4(1));
        for (glm::vec4& color : data.colors) color = clamp_to_unit(color);
        if (!std::all_of(data.positions.begin(), data.positions.end(), is_finite_point)) {
            context.warn("some positions are infinite or not numbers, and whatever uses them is left out");
        }
        mend_normals(data);
        mend_tangents(data);

        std::vector<MorphTarget> targets;
        for (const Value target : primitive_["targets"].items())
            targets.push_back(read_target(target, data, uv_sets));
        std::vector<std::vector<JointWeights>> joint_weights = read_joint_weights();
        std::optional<GeneratedTangents> generated;
        // Generated tangents would not follow a morph. Without any, shaders derive a frame that does.
        if (needs.tangents && targets.empty() && context.options().images != ImageDecoding::never)
            generated = add_tangents(*needs.tangents, data, joint_weights);
        return Part{.mesh = Mesh(std::move(data), context.options().mesh_use),
                    .morph_targets = std::move(targets),
                    .joint_weights = std::move(joint_weights),
                    .generated_tangents = generated};
    }

private:
    std::optional<GeneratedTangents> add_tangents(const TangentDirection& direction, MeshData& data,
                                                  std::vector<std::vector<JointWeights>>& joint_weights) {
        if (!data.tangents.empty()) return std::nullopt;
        budget_.spend(data.positions.size(), sizeof(glm::vec4));
        const std::optional<CopiedVertices> copied = generate_tangents(data, direction);
        if (!copied) return std::nullopt;
        constexpr std::size_t bytes_per_vertex = 64;
        budget_.spend(copied->size(), bytes_per_vertex + joint_weights.size() * sizeof(JointWeights));
        for (std::vector<JointWeights>& set : joint_weights) append_copies(set, *copied);
        return GeneratedTangents{direction, copied->size()};
    }

    std::optional<Elements> open(Value attributes, const std::string& name, std::size_t components) {
        const int accessor = attributes[name].index();
        if (accessor < 0) return std::nullopt;
        if (name == "COLOR_0" && accessors_.components_of(accessor) == 3) components = 3;
        const Value id = compression_["attributes"][name];
        const Elements elements =
            draco_ && id && attributes == attributes_
                ? draco_->attribute(id.integer_or(0),
                                    document_["accessors"][accessor]["normalized"].flag_or(false))
                : accessors_.open(accessor, components, "attribute " + name);
        if (elements.components != components)
            throw Error("the Draco data of attribute " + name + " is of the wrong type");
        if (vertex_count_ && elements.count != *vertex_count_) {
            throw Error("attribute " + name + " has " + std::to_string(elements.count) + " values for " +
                        std::to_string(*vertex_count_) + " vertices");
        }
        return elements;
    }

    /// One for each vertex of the mesh, or none if the attribute is absent.
    template <class Vector>
    std::vector<Vector> values(Value attributes, const std::string& name, const Vector& fill = Vector(0)) {
        const std::optional<Elements> elements = open(attributes, name, Vector::length());
        return elements ? accessors_.read<Vector>(*elements, selection_, fill) : std::vector<Vector>();
    }

    std::vector<std::uint32_t> read_corners() {
        if (draco_) return draco_->indices();
        if (!primitive_["indices"]) {
            std::vector<std::uint32_t> corners = budget_.allocate<std::uint32_t>(vertex_count_.value_or(0));
            std::iota(corners.begin(), corners.end(), 0);
            return corners;
        }
        const Elements elements = accessors_.open(primitive_["indices"].index(), 1, "an index");
        std::vector<std::uint32_t> corners = budget_.allocate<std::uint32_t>(elements.count);
        unpack_integers(elements, {}, corners.data(), 1);
        return corners;
    }

    MorphTarget read_target(Value target, const MeshData& base, UvSets uv_sets) {
        MorphTarget deltas;
        deltas.positions = values<glm::vec3>(target, "POSITION");
        if (!base.normals.empty()) deltas.normals = values<glm::vec3>(target, "NORMAL");
        if (!base.tangents.empty()) {
            if (const auto tangents = open(target, "TANGENT", 3))
                deltas.tangents = accessors_.read<glm::vec4>(*tangents, selection_);
        }
        if (!base.uvs.empty())
            deltas.uvs = values<glm::vec2>(target, "TEXCOORD_" + std::to_string(uv_sets[0]));
        if (!base.colors.empty()) deltas.colors = values<glm::vec4>(target, "COLOR_0");
        return deltas;
    }

    std::vector<std::vector<JointWeights>> read_joint_weights() {
        std::vector<std::vector<JointWeights>> sets;
        while (const auto joints = open(attributes_, "JOINTS_" + std::to_string(sets.size()), 4)) {
            const std::string weights_name = "WEIGHTS_" + std::to_string(sets.size());
            if (!attributes_[weights_name])
                throw Error("attribute " + weights_name + " is missing beside its joints");
            const std::vector<glm::vec4> weights = values<glm::vec4>(attributes_, weights_name);
            std::vector<std::uint32_t> indices(weights.size() * 4);
            unpack_integers(*joints, selection_, indices.data(), 4);

            std::vector<JointWeights>& set =
                sets.emplace_back(budget_.allocate<JointWeights>(weights.size()));
            for (std::size_t i = 0; i < indices.size(); ++i) {
                set[i / 4].joints[i % 4] = std::uint16_t(
                    std::min<std::uint32_t>(indices[i], std::numeric_limits<std::uint16_t>::max()));
                set[i / 4].weights = weights[i / 4];
            }
        }
        normalize_weights(sets);
        return sets;
    }

    Value primitive_;
    Value attributes_;
    const Document& document_;
    Accessors& accessors_;
    Budget& budget_;
    Value compression_;
    std::optional<DracoMesh> draco_;
    /// In the file, before any are selected.
    std::optional<std::size_t> vertex_count_;
    std::vector<std::uint32_t> selection_;
};

}  // namespace

PrimitiveMode mode_of(Value primitive) {
    return PrimitiveMode(primitive["mode"].integer_or(int(PrimitiveMode::triangles)));
}

std::optional<Part> read_primitive(Value primitive, const PrimitiveNeeds& needs, const Document& document,
                                   Accessors& accessors, LoadContext& context) {
    return PrimitiveReader(primitive, document, accessors).read(needs, context);
}

}  // namespace tessera::gltf
