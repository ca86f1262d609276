#include "scene/deformation.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include <glm/common.hpp>

#include <tessera/error.hpp>

#include "scene/lanes/morphing.hpp"

namespace tessera {
namespace {

void check_per_vertex(std::size_t count, const Mesh& mesh, const char* what) {
    if (count == mesh.vertex_count()) return;
    throw Error("a part with " + std::to_string(mesh.vertex_count()) + " vertices has " +
                std::to_string(count) + " " + what);
}

/// One attribute of a mesh: the mesh's own array, until it is changed.
template <class T>
class DeformedArray {
public:
    explicit DeformedArray(std::span<const T> rest) : values_(rest) {}

    [[nodiscard]] std::span<const T> values() const { return values_; }
    [[nodiscard]] bool changed() const { return !owned_.empty(); }

    /// Room for new values, with the spare element that 16-byte loads need.
    [[nodiscard]] std::vector<T> blank() const {
        return std::vector<T>(values_.empty() ? 0 : values_.size() + 1);
    }
    void replace(std::vector<T> filled_blank) {
        owned_ = std::move(filled_blank);
        values_ = {owned_.data(), values_.size()};
    }
    std::vector<T> take() {
        owned_.pop_back();
        return std::move(owned_);
    }

    void morph(const Part& part, std::vector<T> MorphTarget::*attribute, std::span<const float> weights) {
        std::vector<WeightedDeltas> terms;
        for (std::size_t i = 0; i < std::min(weights.size(), part.morph_targets.size()); ++i) {
            const std::vector<T>& deltas = part.morph_targets[i].*attribute;
            if (weights[i] == 0 || deltas.empty() || values_.empty()) continue;
            check_per_vertex(deltas.size(), part.mesh, "deltas in a morph target");
            terms.push_back({reinterpret_cast<const float*>(deltas.data()), weights[i]});
        }
        if (terms.empty()) return;
        std::vector<T> morphed = blank();
        add_weighted_deltas({reinterpret_cast<const float*>(values_.data()), values_.size() * T::length()},
                            terms, reinterpret_cast<float*>(morphed.data()));
        replace(std::move(morphed));
    }

private:
    std::span<const T> values_;
    std::vector<T> owned_;
};

}  // namespace

Mesh deform(const Part& part, std::span<const float> morph_weights, const JointPalette* palette) {
    Mesh mesh = part.mesh;
    DeformedArray positions(mesh.positions());
    // Generated normals follow the positions by themselves.
    DeformedArray normals(mesh.normals_are_generated() ? std::span<const glm::vec3>() : mesh.normals());
    DeformedArray tangents(mesh.tangents());
    DeformedArray uvs(mesh.uvs());
    DeformedArray colors(mesh.colors());

    positions.morph(part, &MorphTarget::positions, morph_weights);
    normals.morph(part, &MorphTarget::normals, morph_weights);
    tangents.morph(part, &MorphTarget::tangents, morph_weights);
    uvs.morph(part, &MorphTarget::uvs, morph_weights);
    colors.morph(part, &MorphTarget::colors, morph_weights);

    if (palette != nullptr) {
        for (const std::vector<JointWeights>& set : part.joint_weights)
            check_per_vertex(set.size(), mesh, "joint weights");
        std::vector<glm::vec3> new_positions = positions.blank();
        std::vector<glm::vec3> new_normals = normals.blank();
        std::vector<glm::vec4> new_tangents = tangents.blank();
        skin_vertices({positions.values(), normals.values(), tangents.values()}, part.joint_weights, *palette,
                      {new_positions.data(), new_normals.data(), new_tangents.data()});
        positions.replace(std::move(new_positions));
        normals.replace(std::move(new_normals));
        tangents.replace(std::move(new_tangents));
    }

    if (positions.changed()) mesh.set_positions(positions.take());
    if (normals.changed()) mesh.set_normals(normals.take());
    if (tangents.changed()) mesh.set_tangents(tangents.take());
    if (uvs.changed()) mesh.set_uvs(uvs.take());
    if (colors.changed()) {
        std::vector<glm::vec4> values = colors.take();
        for (glm::vec4& color : values) color = glm::clamp(color, 0.0f, 1.0f);
        mesh.set_colors(std::move(values));
    }
    return mesh;
}

}  // namespace tessera
