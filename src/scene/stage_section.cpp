// A section plane cuts the staged meshes themselves, so every pass and every ray sees the same cut.
#include <array>
#include <cmath>
#include <map>
#include <string>

#include <tessera/error.hpp>
#include <tessera/scene/stage.hpp>

#include "loops.hpp"

namespace tessera {
namespace {

/// In the stage's space, and positive where things are cut away.
glm::dvec4 equation_of(const SectionPlane& section, const Stage& stage) {
    check_fields(section, "the section");
    if (section.normal == glm::vec3(0)) throw Error(SectionPlane::normal_rule);
    const glm::dvec3 normal = section.normal;
    const glm::dvec3 point = section.point.value_or(stage.origin()) - stage.origin();
    return {normal, -glm::dot(normal, point)};
}

enum class BoxSide : std::uint8_t { kept, crossed, cut_away };

BoxSide side_of(const Bounds& box, const glm::dvec4& plane) {
    glm::dvec3 lowest = box.min, highest = box.max;
    for (int axis = 0; axis < 3; ++axis) {
        if (plane[axis] < 0) std::swap(lowest[axis], highest[axis]);
    }
    if (glm::dot(plane, glm::dvec4(highest, 1)) <= 0) return BoxSide::kept;
    // A placement that is not finite lands here, and would not have been drawn.
    return glm::dot(plane, glm::dvec4(lowest, 1)) <= 0 ? BoxSide::crossed : BoxSide::cut_away;
}

/// Mesh::cut does not know that baked occlusion can be blended.
void blend_baked_occlusion(const Mesh& whole, Mesh& cut) {
    const std::span<const BakedOcclusion> baked = whole.attribute<BakedOcclusion>();
    if (baked.empty()) return;
    std::vector<BakedOcclusion> blended;
    for (const auto& [from, to, share] : cut.attribute<CutVertex>())
        blended.push_back({baked[from].visibility + (baked[to].visibility - baked[from].visibility) * share});
    cut.set_attribute(std::move(blended));
}

/// The cuts to make. Copies of a mesh that the plane meets alike, as it does a row of chairs, share one.
class CutList {
public:
    /// Returns the index that the cut will have.
    std::size_t add(const Mesh& mesh, const glm::dvec4& plane) {
        const auto [entry, is_new] =
            indices_.try_emplace({&mesh, {plane.x, plane.y, plane.z, plane.w}}, cuts_.size());
        if (!is_new) return entry->second;
        cuts_.emplace_back(&mesh, plane);
        primitives_ += mesh.primitive_count();
        if (primitives_ > Stage::max_cut_primitives) {
            throw Error(ErrorKind::limit, "the meshes that the section crosses are past the limit of " +
                                              std::to_string(Stage::max_cut_primitives) + " primitives");
        }
        return entry->second;
    }

    [[nodiscard]] std::vector<std::unique_ptr<Mesh>> make() const {
        std::vector<std::unique_ptr<Mesh>> meshes(cuts_.size());
        loops::parallel_for(std::size_t{0}, cuts_.size(), [&](std::size_t i) {
            const auto& [whole, plane] = cuts_[i];
            meshes[i] = std::make_unique<Mesh>(whole->cut(plane));
            blend_baked_occlusion(*whole, *meshes[i]);
        });
        return meshes;
    }

private:
    std::map<std::pair<const Mesh*, std::array<double, 4>>, std::size_t> indices_;
    std::vector<std::pair<const Mesh*, glm::dvec4>> cuts_;
    std::size_t primitives_ = 0;
};

/// One of a batch's placements that the section does not remove.
struct RemainingPlacement {
    /// An index into the cuts; none where the mesh stays whole.
    std::optional<std::size_t> cut;
    Placement placement;
    glm::vec4 tint;
};

}  // namespace

/// Each batch becomes one of the copies that stay whole, and one for each way in which others are cut.
void Stage::cut_batches(const SectionPlane& section) {
    const glm::dvec4 plane = equation_of(section, *this);
    CutList cuts;
    std::vector<std::optional<std::size_t>> cut_of_batch;
    std::vector<RemainingPlacement> remaining;
    for (const StagedBatch& batch : std::exchange(batches_, {})) {
        const bool is_tinted = !batch.tints.empty();
        remaining.clear();
        for (std::size_t i = 0; i < batch.placements.size(); ++i) {
            const glm::dvec4 in_mesh = plane * glm::dmat4(batch.placements[i].transform);
            const BoxSide side = side_of(batch.mesh->bounds(), in_mesh);
            if (side == BoxSide::cut_away) continue;
            remaining.push_back(
                {std::nullopt, batch.placements[i], is_tinted ? batch.tints[i] : glm::vec4(1)});
            if (side == BoxSide::crossed) remaining.back().cut = cuts.add(*batch.mesh, in_mesh);
        }
        std::ranges::stable_sort(remaining, {}, &RemainingPlacement::cut);

        // They are written over the batch's own placements, of which there are at least as many.
        Placement* const placements = placements_.data() + (batch.placements.data() - placements_.data());
        glm::vec4* const tints = is_tinted ? tints_.data() + (batch.tints.data() - tints_.data()) : nullptr;
        for (std::size_t first = 0, i = 0; i < remaining.size(); ++i) {
            placements[i] = remaining[i].placement;
            if (is_tinted) tints[i] = remaining[i].tint;
            if (i + 1 < remaining.size() && remaining[i + 1].cut == remaining[i].cut) continue;
            StagedBatch& part = batches_.emplace_back(batch);
            part.placements = batch.placements.subspan(first, i + 1 - first);
            if (is_tinted) part.tints = batch.tints.subspan(first, i + 1 - first);
            cut_of_batch.push_back(remaining[i].cut);
            first = i + 1;
        }
    }
    cut_meshes_ = cuts.make();
    for (std::size_t i = 0; i < batches_.size(); ++i) {
        if (const std::optional<std::size_t> cut = cut_of_batch[i])
            batches_[i].mesh = cut_meshes_[*cut].get();
    }
    std::erase_if(batches_, [](const StagedBatch& batch) { return batch.mesh->bounds().empty(); });
}

}  // namespace tessera
