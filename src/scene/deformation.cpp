#include "scene/deformation.hpp"

#include <algorithm>
#include <string>

#include <glm/common.hpp>

#include <tessera/error.hpp>

#include "scene/lanes/morphing.hpp"
#include "stack_memory.hpp"

namespace tessera {
namespace {

void check_per_vertex(std::size_t count, const Mesh& mesh, const char* what) {
    if (count == mesh.vertex_count()) return;
    throw Error("a part with " + std::to_string(mesh.vertex_count()) + " vertices has " +
                std::to_string(count) + " " + what);
}

/// What a part's morph targets add to one of its mesh's arrays.
template <class T>
class Morph {
public:
    Morph(std::span<const T> rest, const Part& part, std::vector<T> MorphTarget::*attribute,
          std::span<const float> weights)
        : rest_(rest) {
        for (std::size_t i = 0; i < std::min(weights.size(), part.morph_targets.size()); ++i) {
            const std::vector<T>& deltas = part.morph_targets[i].*attribute;
            if (weights[i] == 0 || deltas.empty() || rest.empty()) continue;
            check_per_vertex(deltas.size(), part.mesh, "deltas in a morph target");
            terms_.push_back({reinterpret_cast<const float*>(deltas.data()), weights[i]});
        }
    }

    /// Whether the array will differ from the mesh's own.
    [[nodiscard]] bool changes(bool skinned = false) const {
        return !terms_.empty() || (skinned && !rest_.empty());
    }

    /// The morphed values. They are written to `room` only if there is something to add.
    std::span<const T> apply(std::span<T> room) const {  // NOLINT(modernize-use-nodiscard)
        if (terms_.empty()) return rest_;
        add_weighted_deltas({reinterpret_cast<const float*>(rest_.data()), rest_.size() * T::length()},
                            terms_, reinterpret_cast<float*>(room.data()));
        return room;
    }

private:
    std::span<const T> rest_;
    StackMemory<2048> memory_;
    std::pmr::vector<WeightedDeltas> terms_{&memory_};
};

}  // namespace

void deform(const Part& part, std::span<const float> morph_weights, JointPalette palette, Mesh& deformed) {
    const Mesh& mesh = part.mesh;
    const Morph positions(mesh.positions(), part, &MorphTarget::positions, morph_weights);
    // Generated normals follow the positions by themselves.
    const Morph normals(mesh.normals_are_generated() ? std::span<const glm::vec3>() : mesh.normals(), part,
                        &MorphTarget::normals, morph_weights);
    const Morph tangents(mesh.tangents(), part, &MorphTarget::tangents, morph_weights);
    const Morph uvs(mesh.uvs(), part, &MorphTarget::uvs, morph_weights);
    const Morph colors(mesh.colors(), part, &MorphTarget::colors, morph_weights);
    const bool skinned = !palette.empty();
    for (const std::vector<JointWeights>& set : part.joint_weights) {
        if (skinned) check_per_vertex(set.size(), mesh, "joint weights");
    }

    const VertexChoice changed{positions.changes(skinned), normals.changes(skinned), uvs.changes(),
                               tangents.changes(skinned), colors.changes()};
    deformed.assign_deformed(mesh, changed, [&](const VertexArrays& out) {
        const VerticesAtRest morphed{positions.apply(out.positions), normals.apply(out.normals),
                                     tangents.apply(out.tangents)};
        if (skinned) skin_vertices(morphed, part.joint_weights, palette, out);
        uvs.apply(out.uvs);
        colors.apply(out.colors);
        for (glm::vec4& color : out.colors) color = glm::clamp(color, 0.0f, 1.0f);
    });
}

}  // namespace tessera
